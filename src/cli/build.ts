// `bake build` checks the content and bakes what changed. `bake check` does the same checks, and writes nothing.
import { buildOnce } from "../bake/build.js";
import { launcher } from "./launcher.js";
import { Optimiser } from "./optimiser.js";
import { type CommonFlags, printWaiting, reportRun } from "./report.js";
import { EXIT, ProgressLine, uptimeMs } from "./terminal.js";

export interface BuildFlags extends CommonFlags {
  readonly strict?: boolean;
  readonly frozen?: boolean;
  readonly depfile?: string;
  readonly against?: string;
  readonly allowUnknownMembers?: boolean;
}

export async function build(flags: BuildFlags, checkOnly: boolean): Promise<number> {
  const { folder, target, strict, frozen, depfile } = flags;
  const progress = new ProgressLine();
  const optimiser = new Optimiser();
  launcher.aroundLoading = optimiser.withUsualFlags;
  const started = uptimeMs();
  let run = await buildOnce({
    folder,
    target,
    strict,
    frozen,
    checkOnly,
    depfile,
    onWait: printWaiting,
    onStart: optimiser.start,
    onProcess: progress.updateProcessed,
    onProgress: progress.update,
  }).finally(() => {
    progress.clear();
    optimiser.reset();
  });
  if (flags.against !== undefined) run = await (await import("./against.js")).against(run, flags.against, flags);
  reportRun(run, checkOnly ? "checked" : "baked", uptimeMs() - started, flags);
  return run.ok ? EXIT.done : EXIT.contentErrors;
}
