// One build in a new process. If nothing has changed, it ends before the pipeline's code is even loaded.
import { isError } from "../diagnostics/diagnostic.js";
import { Disk } from "../repo/files/disk.js";
import { Recorder } from "../repo/files/recorder.js";
import { locateProject } from "../repo/locate-project.js";
import { Cache } from "./cache.js";
import { judged, type Run, type RunOptions, runOf } from "./result.js";

export async function buildOnce(options: RunOptions): Promise<Run> {
  const disk = new Disk(locateProject(options.folder ?? "."));
  const cache = Cache.read(disk.root);
  const inputs = new Recorder(disk, cache?.summary.inputs);
  const outputs = new Recorder(disk, cache?.summary.outputs);
  inputs.refresh();
  outputs.refresh();
  if (cache && !inputs.hasChanges && !outputs.hasChanges) {
    const { verdict } = cache.summary;
    const diagnostics = judged(verdict.diagnostics, options);
    if (verdict.isPublished || diagnostics.some(isError)) {
      if (!options.checkOnly && (inputs.hasNewStamps || outputs.hasNewStamps)) cache.save(disk.root);
      return runOf(verdict, diagnostics);
    }
  }

  const { Baker } = await import("./baker.js");
  const baker = new Baker(disk, inputs, outputs, cache?.state());
  const run = await baker.run(options);
  if (!options.checkOnly)
    Cache.write(disk.root, { inputs: inputs.seen, outputs: outputs.seen, verdict: run.verdict }, baker.state);
  return run;
}
