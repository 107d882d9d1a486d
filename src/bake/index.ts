// The package's main entry, `gamebake`, which lets a program build or watch a project.
import { buildOnce } from "./build.js";
import { type BuildOptions, type BuildResult, publicResultOf } from "./result.js";
import { type Watcher, type WatchOptions, type WatchResult, watchResultOf } from "./watch/result.js";

export type { Diagnostic } from "../diagnostics/diagnostic.js";
export type {
  Check,
  CheckContext,
  Importer,
  Migration,
  PluginRange as Position,
  Processor,
  SourceContext,
  SourceNode,
  Transform,
} from "../repo/plugins/api.js";
export type { BuildOptions, BuildResult, Watcher, WatchOptions, WatchResult };

/**
 * Does what `bake build` does. Errors in content are in the result. It rejects if bake.json, the lock or the machine
 * fails.
 */
export async function build({ folder, target, strict, frozen }: BuildOptions = {}): Promise<BuildResult> {
  return publicResultOf(await buildOnce({ folder, target, strict, frozen }));
}

/** Does what `bake watch` does. It resolves after the first build, and rejects only if there is no project. */
export async function watch(options: WatchOptions = {}): Promise<Watcher> {
  const { folder, target, strict, frozen, poll, onBuild, onNotice } = options;
  const watchModule = await import("./watch/watcher.js");
  const watcher = new watchModule.ProjectWatcher({ folder, target, strict, frozen, poll, onNotice }, (report) =>
    onBuild?.(watchResultOf(report)),
  );
  await watcher.start();
  return { close: () => watcher.close() };
}
