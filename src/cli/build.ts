// `bake build` and `bake check`.
import { buildOnce } from "../bake/build.js";
import { type CommonFlags, reportRun, tellOfWait } from "./report.js";
import { EXIT, Progress } from "./terminal.js";

export interface BuildFlags extends CommonFlags {
  readonly strict?: boolean;
  readonly frozen?: boolean;
  readonly depfile?: string;
}

export async function build(flags: BuildFlags, checkOnly: boolean): Promise<number> {
  const { folder, strict, frozen, depfile } = flags;
  const progress = new Progress();
  const started = performance.now();
  const run = await buildOnce({
    folder,
    strict,
    frozen,
    checkOnly,
    depfile,
    onWait: tellOfWait,
    onProgress: progress.update,
  }).finally(() => progress.clear());
  reportRun(run, checkOnly ? "checked" : "baked", performance.now() - started, flags);
  return run.ok ? EXIT.done : EXIT.contentErrors;
}
