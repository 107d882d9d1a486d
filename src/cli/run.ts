// `bake run` runs scripts with no game, and `bake disasm` prints their bytecode. Both build first.
import { buildOnce } from "../bake/build.js";
import { Failure } from "../diagnostics/failure.js";
import { itemTypeOf, type Type } from "../runtime/format/bytecode/types.js";
import type { Content } from "../runtime/loader/content.js";
import type { Entity, Task } from "../runtime/vm/api.js";
import { Library } from "../runtime/vm/library.js";
import { createWorld } from "../runtime/vm/world.js";
import { disassemble } from "../script/disassemble.js";
import { type LanguageFlag, withBuild } from "./open-build.js";
import { type CommonFlags, printWaiting, reportRun } from "./report.js";
import { EXIT, paintFor, print, printDiagnostics, printError } from "./terminal.js";

export interface RunFlags extends CommonFlags, LanguageFlag {
  readonly ticks: number;
  readonly dt: number;
  readonly seed: number;
}

async function withScripts(flags: CommonFlags, use: (library: Library, content: Content) => number): Promise<number> {
  const started = performance.now();
  const built = await buildOnce({ folder: flags.folder, onWait: printWaiting });
  if (!built.ok) {
    reportRun(built, "baked", performance.now() - started, flags);
    return EXIT.contentErrors;
  }
  printDiagnostics(built.diagnostics);
  return withBuild(flags, ({ content, model }) => {
    if (!model.types.some(({ isBytecode }) => isBytecode)) throw new Failure('bake.json has no "scripts"');
    return use(new Library(content), content);
  });
}

export function run(flags: RunFlags, keys: readonly string[]): Promise<number> {
  return withScripts(flags, (library, content) => {
    for (const key of keys) library.script(key);
    let status: number = EXIT.done;
    const world = createWorld(content, {
      host: stubNatives(library),
      seed: flags.seed,
      print,
      onError({ stack = "" }) {
        printError(stack.replace(/(?<=:\d+: )/, `${paintFor("stderr")("red", "error")}: `));
        status = EXIT.contentErrors;
      },
    });
    for (const key of keys) world.spawn(key, world.entity(key) ? {} : { id: key });
    for (let tick = 0; tick < flags.ticks; tick += 1) world.update(flags.dt);
    if (keys.length + library.quests.size === 0)
      printError("no script was named, so none ran; `bake ls Script` lists them");
    return status;
  });
}

export function disasm(flags: CommonFlags, keys: readonly string[]): Promise<number> {
  return withScripts(flags, (library) => {
    const scripts = keys.length > 0 ? keys.map((key) => library.script(key)) : [...library.scripts.values()];
    print(scripts.map(({ key, stored }) => disassemble(key, stored)).join("\n\n"));
    return EXIT.done;
  });
}

/** Makes a host whose natives only log that they were used, and return the zero value of their type. */
function stubNatives({ scripts }: Library): object {
  const natives = [...scripts.values()].flatMap(({ stored }) => stored.natives);
  const log = (self: Entity, what: string) => printError(`${self.id}: native ${what}`);
  const entries = natives.map(({ name, type, isProperty }) => {
    const use = (self: Entity, what: string) => {
      log(self, what);
      return zeroValueOf(type);
    };
    const call = (self: Entity, args: object, task?: Task<unknown>) => {
      const result = use(
        self,
        `${name}(${Object.entries(args)
          .map(([each, value]) => `${each}: ${formatValue(value)}`)
          .join(", ")})`,
      );
      return task ? task.finish(result) : result;
    };
    const property = {
      get: (self: Entity) => use(self, name),
      set: (self: Entity, value: unknown) => log(self, `${name} = ${formatValue(value)}`),
    };
    return [name, isProperty ? property : call];
  });
  return Object.fromEntries(entries);
}

function zeroValueOf(type: Type): unknown {
  return itemTypeOf(type) ? [] : ({ Number: 0, Bool: false, String: "", Vec2: [0, 0], Vec3: [0, 0, 0] }[type] ?? null);
}

function formatValue(value: unknown): string {
  if (typeof value !== "object" || value === null)
    return typeof value === "string" ? JSON.stringify(value) : String(value);
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (Object.isFrozen(value)) return "{...}";
  return "id" in value ? String(value.id) : `(${Object.values(value).join(", ")})`;
}
