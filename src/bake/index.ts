// `gamebake`: the build, from code.
import { buildOnce } from "./build.js";
import { type BuildOptions, type BuildResult, resultOf } from "./result.js";
import { type Watcher, type WatchOptions, type WatchResult, watchResultOf } from "./watch/result.js";

export type { Diagnostic } from "../diagnostics/diagnostic.js";
export type {
  Check,
  CheckContext,
  Importer,
  Migration,
  PluginRange as Position,
  SourceContext,
  SourceNode,
  Transform,
} from "../repo/plugins/api.js";
export type { BuildOptions, BuildResult, Watcher, WatchOptions, WatchResult };

/** Does what `bake build` does. Errors in content are in the result; a fault of the project file or the machine rejects. */
export async function build({ folder, target, strict, frozen }: BuildOptions = {}): Promise<BuildResult> {
  return resultOf(await buildOnce({ folder, target, strict, frozen }));
}

/** Does what `bake watch` does. It resolves after the first build, and rejects only if there is no project. */
export async function watch({ folder, target, strict, frozen, poll, onBuild }: WatchOptions = {}): Promise<Watcher> {
  const { Watch } = await import("./watch/watch.js");
  const watching = new Watch({ folder, target, strict, frozen, poll }, (report) => onBuild?.(watchResultOf(report)));
  await watching.start();
  return { close: () => watching.close() };
}
