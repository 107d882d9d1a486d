// Loads and runs one plugin. Whatever the plugin throws becomes a diagnostic that names it.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Diagnostic, error, type Note, type RangeOrFile } from "../../diagnostics/diagnostic.js";
import { reasonOf } from "../../diagnostics/failure.js";
import type { Recorder } from "../../files/recorder.js";
import type { PluginCode } from "./code.js";
import { GENERATION, importPlugin, type PluginModule } from "./modules.js";

export class Plugin<Main extends (...args: never[]) => unknown> {
  private constructor(
    private readonly root: string,
    readonly file: string,
    /** A hash of the plugin's files. It is empty after a failed load, whose cause may lie outside those files. */
    readonly version: string,
    private readonly main: Main | Diagnostic,
    /** The hash of each path that the plugin has read. A plugin may cache, so every result depends on them all. */
    readonly reads: PluginModule["reads"] = new Map(),
  ) {}

  /**
   * Loads a plugin, or returns one that has a `loadError`. `range` gives where bake.json names the plugin. A migration
   * may not use a thread, since it changes its argument in place.
   */
  static async load<Main extends (...args: never[]) => unknown>(
    root: string,
    file: string,
    parts: PluginCode,
    recorder: Recorder,
    range: () => RangeOrFile,
    { mayUseThread = false } = {},
  ): Promise<Plugin<Main>> {
    const failed = (why: string, hint?: Note | string) =>
      new Plugin<Main>(root, file, "", error("plugin", range(), `${file} ${why}`, hint));
    if (parts.files.length === 0) return failed("does not exist");
    try {
      const { main, reads } = await importPlugin(root, file, parts, recorder, mayUseThread);
      if (typeof main === "function") return new Plugin(root, file, parts.version, main as Main, reads);
      return failed("has no function as its default export");
    } catch (cause) {
      const reason = reasonOf(cause).replaceAll(`${root}/`, "").replaceAll(GENERATION, "");
      return failed(`cannot be loaded: ${reason}`, whereThrown(cause, root, file));
    }
  }

  /** Runs `work`, and adds every path that it reads, apart from `source`, to the plugin's `reads`. */
  recording<T>(recorder: Recorder, source: string | undefined, work: () => T): T {
    const [result, reads] = recorder.track(work);
    for (const path of reads) if (path !== source && !this.reads.has(path)) this.reads.set(path, recorder.digest(path));
    return result;
  }

  /** The error that kept the plugin from loading, if any. */
  get loadError(): Diagnostic | undefined {
    return typeof this.main === "function" ? undefined : this.main;
  }

  /** Calls the plugin and passes its result to `use`. If either throws, reports at `range` and returns undefined. */
  run<T>(
    args: Parameters<Main>,
    use: (result: ReturnType<Main>) => T,
    range: RangeOrFile,
    report: (diagnostic: Diagnostic) => void,
  ): T | undefined {
    const { main, file } = this;
    if (typeof main !== "function") return undefined;
    try {
      const result = main(...args) as ReturnType<Main>;
      if (!(result instanceof Promise)) return use(result);
      result.catch(() => {});
      throw new TypeError("it gave a promise, and plugins cannot be async");
    } catch (cause) {
      report(error("plugin", range, `${file} failed: ${reasonOf(cause)}`, whereThrown(cause, this.root, file)));
      return undefined;
    }
  }
}

export function whereThrown(cause: unknown, root: string, file: string): Note | undefined {
  const path = resolve(root, file);
  const frames = cause instanceof Error ? (cause.stack ?? "").split("\n") : [];
  const frame = frames.find((line) => line.includes(path) || line.includes(pathToFileURL(path).href));
  const [, line, column] = /:(\d+):(\d+)\)?$/.exec(frame ?? "") ?? [];
  return line ? { message: "it threw here", file, line: Number(line), column: Number(column) } : undefined;
}
