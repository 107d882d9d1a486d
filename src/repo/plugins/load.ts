// Loads a plugin's module, and records the files that it is made of, so that editing one is a change like any other.
import { createRequire, register } from "node:module";
import { posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Diagnostic, error, type Note, type Place } from "../../diagnostics/diagnostic.js";
import { reasonOf } from "../../diagnostics/failure.js";
import { digestOf } from "../files/digest.js";
import type { Recorder } from "../files/recorder.js";
import { readOrFail } from "../project-file.js";

/** The command's launcher gives this, since cached bytecode cannot use `import()`. */
declare const importModule: ((url: string) => Promise<unknown>) | undefined;

const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const VERSION_QUERY = "?bake=";

/** Node keeps a module for good, so each version gets a URL of its own. This hands it on to the module's imports. */
const HOOK = `export async function resolve(name, context, next) {
  const found = await next(name, context);
  const version = /\\${VERSION_QUERY}\\w+$/.exec(context.parentURL ?? "")?.[0];
  return version && name.startsWith(".") ? { ...found, url: found.url + version } : found;
}`;

const loadedVersions = new Map<string, string>();
let isHooked = false;

export class Plugin<Main extends (...parts: never[]) => unknown> {
  private constructor(
    private readonly root: string,
    readonly file: string,
    /** A hash of its files. */
    readonly version: string,
    private readonly main: Main | Diagnostic,
  ) {}

  /** One that cannot be loaded gives the same error whenever it is run. `place` is where bake.json names it. */
  static async load<Main extends (...parts: never[]) => unknown>(
    root: string,
    file: string,
    { files, version }: PluginParts,
    place: () => Place,
  ): Promise<Plugin<Main>> {
    const refuse = (why: string, hint?: Note | string) =>
      new Plugin<Main>(root, file, version, error("plugin", place(), `${file} ${why}`, hint));
    if (files.length === 0) return refuse("does not exist");
    const paths = files.map((each) => resolve(root, each));
    forgetOlder(paths, version);
    const url = `${pathToFileURL(resolve(root, file))}${VERSION_QUERY}${version}`;
    try {
      const module = await (typeof importModule === "function" ? importModule(url) : import(/* @vite-ignore */ url));
      const main: unknown = (module as { default?: unknown }).default;
      if (typeof main === "function") return new Plugin(root, file, version, main as Main);
      return refuse("has no function as its default export");
    } catch (cause) {
      const reason = reasonOf(cause)
        .replaceAll(`${root}/`, "")
        .replaceAll(VERSION_QUERY + version, "");
      return refuse(`cannot be loaded: ${reason}`, whereThrown(cause, root, file));
    }
  }

  /** The error that it could not be loaded with. */
  get fault(): Diagnostic | undefined {
    return typeof this.main === "function" ? undefined : this.main;
  }

  /** Undefined, with an error at `place`, if the plugin or `use` throws. */
  run<T>(
    parts: Parameters<Main>,
    use: (result: ReturnType<Main>) => T,
    place: Place,
    report: (fault: Diagnostic) => void,
  ): T | undefined {
    const { main, file } = this;
    if (typeof main !== "function") return undefined;
    try {
      const result = main(...parts) as ReturnType<Main>;
      if (!(result instanceof Promise)) return use(result);
      result.catch(() => {});
      throw new TypeError("it gave a promise, and plugins cannot be async");
    } catch (cause) {
      report(error("plugin", place, `${file} failed: ${reasonOf(cause)}`, whereThrown(cause, this.root, file)));
      return undefined;
    }
  }
}

export interface PluginParts {
  /** The module and what it imports by relative paths, as far as they exist. */
  readonly files: readonly string[];
  readonly version: string;
}

/** A package counts by its package.json. */
export function partsOfPlugin(file: string, recorder: Recorder): PluginParts {
  const wanted = new Set([file]);
  const files: string[] = [];
  for (const path of wanted) {
    const bytes = readOrFail(recorder, path);
    if (!bytes) continue;
    files.push(path);
    if (path.endsWith(".json")) continue;
    for (const [, name = ""] of Buffer.from(bytes).toString().matchAll(IMPORT)) {
      const near = posix.join(posix.dirname(path), name);
      const inPackage = /^(@[\w.-]+\/)?[\w-][\w.-]*(?=\/|$)/.exec(name)?.[0];
      if (inPackage) wanted.add(`node_modules/${inPackage}/package.json`);
      if (!name.startsWith(".")) continue;
      for (const end of /\.([cm]?[jt]s|json)$/.test(name) ? [""] : [".js", ".json", "/index.js"])
        wanted.add(near + end);
    }
  }
  return { files, version: digestOf(JSON.stringify(files.map((path) => [path, recorder.digest(path)]))).slice(0, 16) };
}

/** The hook costs a thread, so it waits until a file is loaded for the second time. */
function forgetOlder(paths: readonly string[], version: string): void {
  const older = paths.filter((path) => (loadedVersions.get(path) ?? version) !== version);
  for (const path of paths) loadedVersions.set(path, version);
  for (const path of older) delete createRequire(path).cache[path];
  if (isHooked || older.length === 0) return;
  isHooked = true;
  register(`data:text/javascript,${encodeURIComponent(HOOK)}`);
}

function whereThrown(cause: unknown, root: string, file: string): Note | undefined {
  const path = resolve(root, file);
  const frames = cause instanceof Error ? (cause.stack ?? "").split("\n") : [];
  const frame = frames.find((line) => line.includes(path) || line.includes(pathToFileURL(path).href));
  const [, line, column] = /:(\d+):(\d+)\)?$/.exec(frame ?? "") ?? [];
  return line ? { message: "it threw here", file, line: Number(line), column: Number(column) } : undefined;
}
