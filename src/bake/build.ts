// One build in a new process. If nothing has changed, it ends before the pipeline's code is even loaded.
import { isError } from "../diagnostics/diagnostic.js";
import { Disk } from "../files/disk.js";
import { Recorder } from "../files/recorder.js";
import { locateProject } from "../repo/locate-project.js";
import { Turn } from "./build-lock.js";
import { Cache } from "./cache.js";
import { judged, type Run, type RunOptions, runOf, type Verdict } from "./result.js";

export async function buildOnce(options: RunOptions): Promise<Run> {
  const disk = new Disk(locateProject(options.folder ?? "."));
  const turn = options.checkOnly ? undefined : await Turn.take(disk.root, options.onWait);
  try {
    const cache = Cache.read(disk.root, options.target);
    const inputs = new Recorder(disk, cache?.summary.inputs);
    const outputs = new Recorder(disk, cache?.summary.outputs);
    inputs.refresh();
    outputs.refresh();
    const isUnchanged = !inputs.hasChanges && !outputs.hasChanges && !turn?.followsCrash;
    let run = cache && isUnchanged ? recall(cache.summary.verdict, options) : undefined;
    if (!run) {
      const { Baker } = await import("./baker.js");
      const baker = new Baker(disk, inputs, outputs, options.target, cache?.state());
      run = await baker.run(options, turn);
      if (cache) baker.project.forgetUnused();
      if (turn) baker.save(run.verdict);
    } else if (turn && (inputs.hasNewStamps || outputs.hasNewStamps)) {
      cache?.save(disk.root, options.target);
    }
    if (run.ok && options.depfile) {
      const { writeDepfile } = await import("./depfile.js");
      writeDepfile(options.depfile, disk, inputs, run.verdict.out);
    }
    return run;
  } finally {
    turn?.release();
  }
}

/** The last run's result, unless these options would publish what it did not. */
function recall(verdict: Verdict, options: RunOptions): Run | undefined {
  if (verdict.isDoubtful) return undefined;
  const diagnostics = judged(verdict.diagnostics, options);
  return verdict.isPublished || diagnostics.some(isError) ? runOf(verdict, diagnostics) : undefined;
}
