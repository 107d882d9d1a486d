// The watcher is one loop that has `DiskWatch` look for changed files, and builds if there are any. Events only queue
// paths, and the loop awaits each build, so two builds never overlap.
import { asFailure, Failure } from "../../diagnostics/failure.js";
import { Disk } from "../../files/disk.js";
import { Recorder } from "../../files/recorder.js";
import { EditGate } from "../../repo/edit-gate.js";
import { locateProject } from "../../repo/locate-project.js";
import type { Project } from "../../repo/project.js";
import type { ProjectSnapshot } from "../../repo/snapshot.js";
import { restoreCatalogs, storeCatalogs } from "../../repo/stored-catalogs.js";
import { Baker } from "../baker.js";
import { BuildLock } from "../build-lock.js";
import { Cache } from "../cache.js";
import type { BuildRun, RunOptions } from "../result.js";
import { DiskWatch } from "./disk-watch.js";
import { GitGuard } from "./git-guard.js";
import { type WatchReport, watchResultOf } from "./result.js";

export interface WatchSettings extends RunOptions {
  readonly poll?: boolean | undefined;
  readonly onNotice?: (message: string) => void;
}

export class ProjectWatcher {
  private readonly disk: Disk;
  private readonly guard: GitGuard;
  private readonly gate: EditGate;
  private readonly watch: DiskWatch;
  private baker: Baker;
  /** Whether git has come to rest, so that a build can write the files that earlier ones had to leave. */
  private needsCatchUp = false;
  private isBuilding = false;
  /** The recorder's count of paths when the watched folders were last chosen. A new path may be in a new folder. */
  private discoveries = -1;
  private lastReport: WatchReport | undefined;
  private isCacheSaved = true;
  private isClosed = false;
  /** Ends the processors of a build that is under way. They may have minutes of work left. */
  private readonly stopper = new AbortController();
  private loop: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: WatchSettings,
    private readonly onReport: (report: WatchReport) => void,
  ) {
    this.disk = new Disk(locateProject(settings.folder ?? "."));
    this.gate = new EditGate(this.disk.root, settings.onNotice);
    this.baker = this.newBaker(Cache.read(this.disk.root, settings.target));
    this.watch = new DiskWatch(this.disk.root, () => this.baker, settings);
    settings.signal?.addEventListener("abort", () => this.stopper.abort());
    const onRest = () => {
      this.needsCatchUp = true;
      this.watch.lookAt();
    };
    this.guard = new GitGuard(this.disk.root, this.baker.inputs, { onRest, onNotice: settings.onNotice ?? (() => {}) });
  }

  get root(): string {
    return this.disk.root;
  }

  /** The project as the last build left it, or as far as the build under way has updated it. */
  get project(): Project {
    return this.baker.project;
  }

  /**
   * Returns a copy of the project's state for another `Project` to start from, unless it is out of date or a target's.
   */
  snapshot(): ProjectSnapshot | undefined {
    const { inputs, project } = this.baker;
    if (this.isBuilding || inputs.hasChanges || !this.lastReport || !("run" in this.lastReport)) return undefined;
    if (this.settings.target !== undefined) return undefined;
    return {
      seen: new Map(Array.from(inputs.seen, ([path, observation]) => [path, { ...observation }])),
      catalogs: restoreCatalogs(structuredClone(storeCatalogs(project.catalogs))),
    };
  }

  /** Resolves after the first build, and leaves the loop running. */
  async start(): Promise<void> {
    if (!this.settings.poll) await this.watch.listen();
    await this.build();
    this.loop = this.runLoop();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.stopper.abort();
    this.watch.stop();
    await this.loop;
    this.guard.close();
    await this.watch.close();
    await this.saveCache();
  }

  private async runLoop(): Promise<void> {
    const { watch } = this;
    for (let turn = await watch.nextTurn(); turn; turn = await watch.nextTurn()) {
      const { isIdle, isRescanned } = turn;
      // A failure without diagnostics, such as a full disk, may pass though no file has changed.
      const mayRetry =
        isRescanned &&
        this.lastReport &&
        "failure" in this.lastReport &&
        this.lastReport.failure.diagnostics.length === 0;
      if (watch.hasChanges || mayRetry || (isRescanned && this.needsCatchUp)) await this.build();
      else if (isRescanned && isIdle) await this.saveCache();
    }
  }

  private async build(): Promise<void> {
    const { inputs, outputs } = this.baker;
    if ((await this.guard.waitForGit()) || !this.lastReport) {
      inputs.refresh();
      outputs.refresh();
    }
    await this.watch.waitForSaves();
    const started = performance.now();
    this.needsCatchUp = false;
    const onlyFoldersChanged = [...inputs.changed].every((path) => path.endsWith("/")) && !outputs.hasChanges;
    this.isBuilding = true;
    const outcome = await this.tryBuild();
    this.isBuilding = false;
    const report = { ...outcome, milliseconds: performance.now() - started };
    const asText = (each: WatchReport | undefined) => each && JSON.stringify({ ...watchResultOf(each), baked: 0 });
    // An editor's swap file changes only a folder's listing. Such a build is reported only if its result is different.
    // A processor may have listed that folder, though, and then the build has new files.
    const mayHaveProcessed = this.project.processorReads.size > 0;
    const isNew = "run" in report && (report.run.baked > 0 || (mayHaveProcessed && report.run.hasWritten));
    const wasStopped = "failure" in report && this.stopper.signal.aborted;
    const shouldReport = !onlyFoldersChanged || isNew || asText(report) !== asText(this.lastReport);
    this.lastReport = report;
    this.isCacheSaved = false;
    if (shouldReport && !wasStopped) this.onReport(report);
    const discoveries = this.baker.inputs.discoveries;
    if (discoveries !== this.discoveries)
      this.watch.watchFoldersOf([...this.baker.inputs.seen.keys(), ...this.baker.outputs.seen.keys()]);
    this.discoveries = discoveries;
  }

  private async tryBuild(): Promise<{ run: BuildRun } | { failure: Failure }> {
    let buildLock: BuildLock | undefined;
    try {
      buildLock = await BuildLock.take(this.disk.root, this.settings.onWait);
      this.baker.noticeOtherBuilds();
      const options = { ...this.settings, guard: this.guard, signal: this.stopper.signal };
      return { run: await this.baker.run(options, buildLock, this.gate) };
    } catch (cause) {
      if (cause instanceof Failure) return { failure: cause };
      // An unexpected error may have stopped the baker anywhere, so none of its state can be trusted.
      this.baker = this.newBaker(undefined, this.baker.inputs);
      return {
        failure:
          asFailure(cause) ?? new Failure(`this is a bug in gamebake, not in your content\n${(cause as Error).stack}`),
      };
    } finally {
      buildLock?.release();
    }
  }

  private newBaker(cache: Cache | undefined, inputs?: Recorder): Baker {
    const { disk } = this;
    const last = cache?.lastRun();
    const outputs = new Recorder(disk, last?.outputs);
    return new Baker(
      disk,
      inputs ?? new Recorder(disk, last?.inputs),
      outputs,
      this.settings.target,
      last && cache?.state(),
    );
  }

  private async saveCache(): Promise<void> {
    const { lastReport: last, baker } = this;
    // A plugin may fail only here, in a thread or after many runs, and its error must not reach another process.
    if (baker.mayHoldPluginError) return;
    if (!last || !("run" in last) || (this.isCacheSaved && !(this.isClosed && baker.inputs.hasNewStamps))) return;
    const buildLock = await BuildLock.take(this.disk.root);
    try {
      baker.project.forgetUnused();
      // The cache would record a change that is seen but not yet built as done, and the next process would miss it.
      if (!this.watch.hasChanges && !this.guard.isHolding) baker.saveCache(last.run.summary);
      this.isCacheSaved = true;
    } finally {
      buildLock.release();
    }
  }
}
