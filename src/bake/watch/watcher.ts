// The watcher is one loop that checks the files which events name, rescans all files when it has time, and builds if
// any differs. It compares contents and never interprets events, so it does not matter how an editor saves. Events only
// queue paths, and the loop awaits each build, so two builds never overlap.
import { setTimeout as sleep, setImmediate as yieldToEvents } from "node:timers/promises";
import { asFailure, Failure, systemCode } from "../../diagnostics/failure.js";
import { digestOf } from "../../files/digest.js";
import { Disk } from "../../files/disk.js";
import { folderOf } from "../../files/file-system.js";
import { Recorder } from "../../files/recorder.js";
import { TEMPORARY_SUFFIX } from "../../files/staging.js";
import { EditGate } from "../../repo/edit-gate.js";
import { locateProject } from "../../repo/locate-project.js";
import type { Project } from "../../repo/project.js";
import type { ProjectSnapshot } from "../../repo/snapshot.js";
import { restoreCatalogs, storeCatalogs } from "../../repo/stored-catalogs.js";
import { Baker } from "../baker.js";
import { BuildLock } from "../build-lock.js";
import { Cache } from "../cache.js";
import type { BuildRun, RunOptions } from "../result.js";
import { FolderEvents } from "./folder-events.js";
import { GitGuard } from "./git-guard.js";
import { type WatchReport, watchResultOf } from "./result.js";
import { filesBeingSaved } from "./unfinished-saves.js";

export interface WatchSettings extends RunOptions {
  readonly poll?: boolean | undefined;
  readonly onNotice?: (message: string) => void;
}

/**
 * How long to wait for more events when a save looks unfinished: an editor may empty or remove a file before writing
 * it.
 */
const SETTLE_MS = 40;
const MAX_SETTLE_MS = 2000;
/**
 * More changes at once than this, as in a switch of branch, make the watcher wait for the rest and rescan every file.
 */
const BURST_SIZE = 16;
/** The least pause between rescans, and the least ratio of a pause to the time that the last rescan took. */
const PAUSE_WHEN_POLLING = { minMs: 250, ratio: 3 };
const PAUSE_WITH_EVENTS = { minMs: 2000, ratio: 30 };
const EMPTY_DIGEST = digestOf("");

export class ProjectWatcher {
  private readonly disk: Disk;
  private readonly guard: GitGuard;
  private readonly gate: EditGate;
  private baker: Baker;
  /** The source of events, which is undefined while the watcher polls. */
  private events: FolderEvents | undefined;
  /** The paths that events have named, and that the loop has yet to check. */
  private queuedPaths = new Set<string>();
  private needsRescan = false;
  /** Whether git has come to rest, so that a build can write the files that earlier ones had to leave. */
  private needsCatchUp = false;
  private isBuilding = false;
  /** The rescan that is under way. It runs in steps, so that an event can interrupt it. */
  private rescan: Generator<void> | undefined;
  private rescanMs = 0;
  /** The recorder's count of paths when the watched folders were last chosen. A new path may be in a new folder. */
  private discoveries = -1;
  private lastReport: WatchReport | undefined;
  private isCacheSaved = true;
  private isClosed = false;
  private wake = () => {};
  private loop: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: WatchSettings,
    private readonly onReport: (report: WatchReport) => void,
  ) {
    this.disk = new Disk(locateProject(settings.folder ?? "."));
    this.gate = new EditGate(this.disk.root, settings.onNotice);
    this.baker = this.newBaker(Cache.read(this.disk.root, settings.target));
    const onRest = () => {
      this.needsCatchUp = true;
      this.needsRescan = true;
      this.wake();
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
    const onEvent = (path?: string) => {
      if (path === undefined) this.needsRescan = true;
      else this.queuedPaths.add(path);
      this.wake();
    };
    if (!this.settings.poll)
      this.events = await FolderEvents.open(this.disk.root, {
        onEvent,
        onError: (cause) => this.fallBackToPolling(cause),
      });
    await this.build();
    this.loop = this.runLoop();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.wake();
    await this.loop;
    this.guard.close();
    await this.events?.close();
    await this.saveCache();
  }

  private async runLoop(): Promise<void> {
    while (!this.isClosed) {
      const isIdle = this.queuedPaths.size === 0 && !this.needsRescan && !this.rescan && !(await this.waitForEvent());
      if (this.isClosed) return;
      if (this.queuedPaths.size > 0) await this.checkQueuedPaths();
      if (this.needsRescan) this.events?.refresh();
      if (this.needsRescan || isIdle) this.rescan = this.rescanAll();
      this.needsRescan = false;
      const isRescanned = !this.hasChanges && (await this.advanceRescan());
      // A failure without diagnostics, such as a full disk, may pass though no file has changed.
      const mayRetry =
        isRescanned &&
        this.lastReport &&
        "failure" in this.lastReport &&
        this.lastReport.failure.diagnostics.length === 0;
      if (this.hasChanges || mayRetry || (isRescanned && this.needsCatchUp)) await this.build();
      else if (isRescanned && isIdle) await this.saveCache();
    }
  }

  private get hasChanges(): boolean {
    return this.baker.inputs.hasChanges || this.baker.outputs.hasChanges;
  }

  /** Waits for an event or for the next rescan to be due, and returns whether it was woken early. */
  private waitForEvent(): Promise<boolean> {
    const { minMs, ratio } = this.events ? PAUSE_WITH_EVENTS : PAUSE_WHEN_POLLING;
    return new Promise((resume) => {
      const timer = setTimeout(resume, Math.max(minMs, ratio * this.rescanMs), false);
      this.wake = () => {
        clearTimeout(timer);
        resume(true);
      };
    });
  }

  /** Checks the queued paths for changes, and waits a little for further events while a save looks unfinished. */
  private async checkQueuedPaths(): Promise<void> {
    const { inputs, outputs } = this.baker;
    const isUnfinished = (path: string) => [null, EMPTY_DIGEST].includes(inputs.seen.get(path)?.digest as string);
    for (const started = performance.now(); this.queuedPaths.size > 0 && !this.isClosed; ) {
      const paths = [...this.queuedPaths].filter((path) => !path.endsWith(TEMPORARY_SUFFIX));
      this.queuedPaths = new Set();
      inputs.refresh(new Set([...paths, ...paths.map(folderOf)]));
      outputs.refresh(paths);
      const relevant = paths.filter((path) => inputs.changed.has(path) || inputs.changed.has(folderOf(path)));
      this.needsRescan ||= relevant.length > BURST_SIZE;
      const isSettled = !this.needsRescan && !relevant.some(isUnfinished);
      if (isSettled || relevant.length === 0 || performance.now() - started > MAX_SETTLE_MS) return;
      await sleep(SETTLE_MS);
    }
  }

  private async waitForSaves(): Promise<void> {
    const { inputs } = this.baker;
    for (const started = performance.now(); !this.isClosed && performance.now() - started < MAX_SETTLE_MS; ) {
      const files = filesBeingSaved(inputs);
      if (files.length === 0) return;
      await sleep(SETTLE_MS);
      inputs.refresh([...files.map(folderOf), ...files]);
    }
  }

  private *rescanAll(): Generator<void> {
    yield* this.baker.inputs.rescan();
    yield* this.baker.outputs.rescan();
  }

  /** Continues the rescan that is under way until it ends or an event arrives, and returns whether it ended. */
  private async advanceRescan(): Promise<boolean> {
    if (!this.rescan) return false;
    const started = performance.now();
    while (!this.rescan.next().done) {
      await yieldToEvents();
      if (this.queuedPaths.size > 0 || this.isClosed) return false;
    }
    this.rescan = undefined;
    this.rescanMs = performance.now() - started;
    this.events?.refresh();
    return true;
  }

  private async build(): Promise<void> {
    const { inputs, outputs } = this.baker;
    if ((await this.guard.waitForGit()) || !this.lastReport) {
      inputs.refresh();
      outputs.refresh();
    }
    await this.waitForSaves();
    const started = performance.now();
    this.needsCatchUp = false;
    const onlyFoldersChanged = [...inputs.changed].every((path) => path.endsWith("/")) && !outputs.hasChanges;
    this.isBuilding = true;
    const outcome = await this.tryBuild();
    this.isBuilding = false;
    const report = { ...outcome, milliseconds: performance.now() - started };
    const asText = (each: WatchReport | undefined) => each && JSON.stringify({ ...watchResultOf(each), baked: 0 });
    // An editor's swap file changes only a folder's listing. Such a build is reported only if its result is different.
    const shouldReport =
      !onlyFoldersChanged || ("run" in report && report.run.baked > 0) || asText(report) !== asText(this.lastReport);
    this.lastReport = report;
    this.isCacheSaved = false;
    if (shouldReport) this.onReport(report);
    const discoveries = this.baker.inputs.discoveries;
    if (discoveries !== this.discoveries)
      this.events?.watchFoldersOf([...this.baker.inputs.seen.keys(), ...this.baker.outputs.seen.keys()]);
    this.discoveries = discoveries;
  }

  private async tryBuild(): Promise<{ run: BuildRun } | { failure: Failure }> {
    let buildLock: BuildLock | undefined;
    try {
      buildLock = await BuildLock.take(this.disk.root, this.settings.onWait);
      this.baker.noticeOtherBuilds();
      return { run: await this.baker.run({ ...this.settings, guard: this.guard }, buildLock, this.gate) };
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
      if (!this.hasChanges && !this.guard.isHolding) baker.saveCache(last.run.summary);
      this.isCacheSaved = true;
    } finally {
      buildLock.release();
    }
  }

  private fallBackToPolling(cause: unknown): void {
    if (!this.events || !["ENOSPC", "EMFILE"].includes(systemCode(cause) ?? "")) return;
    void this.events.close();
    this.events = undefined;
    this.settings.onNotice?.(`the system allows no more watches, so files are polled`);
    this.wake();
  }
}
