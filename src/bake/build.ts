// One build in a new process. If nothing has changed, it ends before the pipeline's code is even loaded.
import { isError } from "../diagnostics/diagnostic.js";
import { Disk } from "../files/disk.js";
import { Recorder } from "../files/recorder.js";
import { locateProject } from "../repo/locate-project.js";
import { BuildLock } from "./build-lock.js";
import { Cache } from "./cache.js";
import { judged, type Run, type RunOptions, runOf, type Verdict } from "./result.js";

export async function buildOnce(options: RunOptions): Promise<Run> {
  const disk = new Disk(locateProject(options.folder ?? "."));
  const buildLock = options.checkOnly ? undefined : await BuildLock.take(disk.root, options.onWait);
  try {
    const cache = Cache.read(disk.root, options.target);
    const inputs = new Recorder(disk, cache?.summary.inputs);
    const outputs = new Recorder(disk, cache?.summary.outputs);
    inputs.refresh();
    outputs.refresh();
    const isUnchanged = !inputs.hasChanges && !outputs.hasChanges && !buildLock?.followsCrash;
    let run = cache && isUnchanged ? recall(cache.summary.verdict, options) : undefined;
    if (!run) {
      const { Baker } = await import("./baker.js");
      const baker = new Baker(disk, inputs, outputs, options.target, cache?.state());
      run = await baker.run(options, buildLock);
      if (cache) baker.project.forgetUnused();
      if (buildLock) baker.save(run.verdict);
    } else if (buildLock && (inputs.hasNewStamps || outputs.hasNewStamps)) {
      cache?.save(disk.root, options.target);
    }
    if (run.ok && options.depfile) {
      const { writeDepfile } = await import("./depfile.js");
      writeDepfile(options.depfile, disk, inputs, run.verdict.out);
    }
    return run;
  } finally {
    buildLock?.release();
  }
}

/** The last run's result, unless these options would publish what it did not. */
function recall(verdict: Verdict, options: RunOptions): Run | undefined {
  if (verdict.hasFailedPlugin) return undefined;
  const diagnostics = judged(verdict.diagnostics, options);
  return verdict.isPublished || diagnostics.some(isError) ? runOf(verdict, diagnostics) : undefined;
}
