// One build, as `bake build` runs it. If the cache shows that no file has changed, the build ends before the code of
// its stages is even loaded.
import { Disk } from "../files/disk.js";
import { EditGate } from "../repo/edit-gate.js";
import { locateProject } from "../repo/locate-project.js";
import { BuildLock } from "./build-lock.js";
import { Cache } from "./cache.js";
import { applyStrict, type BuildRun, type BuildSummary, makeRun, type RunOptions } from "./result.js";

export async function buildOnce(options: RunOptions): Promise<BuildRun> {
  const disk = new Disk(locateProject(options.folder ?? "."));
  const buildLock = options.checkOnly ? undefined : await BuildLock.take(disk.root, options.onWait);
  try {
    const gate = new EditGate(disk.root);
    await gate.pass();
    const cache = Cache.read(disk.root, options.target);
    const unproven = cache?.unprovenPaths(disk) ?? { inputs: [], outputs: [] };
    const reusable = cache && !buildLock?.followsCrash ? cachedRun(cache.summary, options) : undefined;
    if (reusable && unproven.inputs.length + unproven.outputs.length === 0 && !options.depfile) return reusable;

    const { Recorder } = await import("../files/recorder.js");
    const lastRun = cache?.lastRun();
    const inputs = new Recorder(disk, lastRun?.inputs);
    const outputs = new Recorder(disk, lastRun?.outputs);
    inputs.refresh(unproven.inputs);
    outputs.refresh(unproven.outputs);
    let run = lastRun && !inputs.hasChanges && !outputs.hasChanges ? reusable : undefined;
    if (!run) {
      const { Baker } = await import("./baker.js");
      const baker = new Baker(disk, inputs, outputs, options.target, lastRun && cache?.state());
      run = await baker.run(options, buildLock, gate);
      if (lastRun) baker.project.forgetUnused();
      if (buildLock) baker.saveCache(run.summary);
    } else if (lastRun && buildLock && (inputs.hasNewStamps || outputs.hasNewStamps)) {
      // With the new timestamps stored, the next build need not read these files to find them unchanged.
      cache?.saveStamps(disk.root, options.target, lastRun);
    }
    if (run.ok && options.depfile) {
      const { writeDepfile } = await import("./depfile.js");
      writeDepfile(options.depfile, disk, inputs, run.summary.out);
    }
    return run;
  } finally {
    buildLock?.release();
  }
}

/** Returns the last run's result, unless a plugin may load now or these options would publish what that run did not. */
function cachedRun(summary: BuildSummary, options: RunOptions): BuildRun | undefined {
  if (summary.hasFailedPlugin) return undefined;
  const run = makeRun(summary, applyStrict(summary.diagnostics, options));
  if (run.ok && !summary.isPublished) return undefined;
  return run.ok && !options.checkOnly ? { ...run, assets: summary.publishedAssets } : run;
}
