// A plugin's function, run so that whatever it throws is an error that names it.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Diagnostic, error, type Note, type RangeOrFile } from "../../diagnostics/diagnostic.js";
import { reasonOf } from "../../diagnostics/failure.js";
import type { Recorder } from "../../files/recorder.js";
import { GENERATION, instanceOf, type PluginModule } from "./modules.js";
import type { PluginParts } from "./parts.js";

export class Plugin<Main extends (...parts: never[]) => unknown> {
  private constructor(
    private readonly root: string,
    readonly file: string,
    /** A hash of its files; empty if it could not be loaded, since the cause may lie outside them. */
    readonly version: string,
    private readonly main: Main | Diagnostic,
    /** It may keep what it reads, so each of its results depends on all that it has read. */
    readonly reads: PluginModule["reads"] = new Map(),
  ) {}

  /** One that cannot be loaded gives the same error whenever it is run. `place` is where bake.json names it. */
  static async load<Main extends (...parts: never[]) => unknown>(
    root: string,
    file: string,
    parts: PluginParts,
    recorder: Recorder,
    place: () => RangeOrFile,
  ): Promise<Plugin<Main>> {
    const refuse = (why: string, hint?: Note | string) =>
      new Plugin<Main>(root, file, "", error("plugin", place(), `${file} ${why}`, hint));
    if (parts.files.length === 0) return refuse("does not exist");
    try {
      const { main, reads } = await instanceOf(root, file, parts, recorder);
      if (typeof main === "function") return new Plugin(root, file, parts.version, main as Main, reads);
      return refuse("has no function as its default export");
    } catch (cause) {
      const reason = reasonOf(cause).replaceAll(`${root}/`, "").replaceAll(GENERATION, "");
      return refuse(`cannot be loaded: ${reason}`, whereThrown(cause, root, file));
    }
  }

  /** Runs `work`, and counts what it reads, but for `source`, as read by the plugin. */
  recording<T>(recorder: Recorder, source: string | undefined, work: () => T): T {
    const [result, reads] = recorder.track(work);
    for (const path of reads) if (path !== source && !this.reads.has(path)) this.reads.set(path, recorder.digest(path));
    return result;
  }

  /** The error that it could not be loaded with. */
  get fault(): Diagnostic | undefined {
    return typeof this.main === "function" ? undefined : this.main;
  }

  /** Undefined, with an error at `place`, if the plugin or `use` throws. */
  run<T>(
    parts: Parameters<Main>,
    use: (result: ReturnType<Main>) => T,
    place: RangeOrFile,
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

function whereThrown(cause: unknown, root: string, file: string): Note | undefined {
  const path = resolve(root, file);
  const frames = cause instanceof Error ? (cause.stack ?? "").split("\n") : [];
  const frame = frames.find((line) => line.includes(path) || line.includes(pathToFileURL(path).href));
  const [, line, column] = /:(\d+):(\d+)\)?$/.exec(frame ?? "") ?? [];
  return line ? { message: "it threw here", file, line: Number(line), column: Number(column) } : undefined;
}
