// The watcher: one loop that looks where events point, rescans everything when it has time, and builds if anything
// differs. Files are the truth, so every way of saving comes down to the same thing.
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { asFailure, Failure, systemCode } from "../../diagnostics/failure.js";
import { digestOf } from "../../files/digest.js";
import { Disk } from "../../files/disk.js";
import { folderOf } from "../../files/file-system.js";
import { Recorder } from "../../files/recorder.js";
import { locateProject } from "../../repo/locate-project.js";
import type { Project } from "../../repo/project.js";
import type { ProjectSnapshot } from "../../repo/snapshot.js";
import { restoreCatalogs, storeCatalogs } from "../../repo/stored-catalogs.js";
import { Baker } from "../baker.js";
import { BuildLock } from "../build-lock.js";
import { Cache } from "../cache.js";
import type { Run, RunOptions } from "../result.js";
import { Hints } from "./hints.js";
import { type WatchReport, watchResultOf } from "./result.js";

export interface WatchSettings extends RunOptions {
  readonly poll?: boolean | undefined;
  readonly onNotice?: (message: string) => void;
}

/** An editor may empty or remove a file before it writes it, and a branch switch is many saves. */
const SETTLE_MS = 40;
const LONGEST_SETTLE_MS = 2000;
const BURST = 16;
const POLL_MS = 250;
const IDLE_MS = 2000;
/** Rescans take at most about one part in this of the time. */
const POLL_SHARE = 3;
const IDLE_SHARE = 30;
const EMPTY = digestOf("");

export class Watch {
  private readonly disk: Disk;
  private baker: Baker;
  private hints: Hints | undefined;
  private hinted = new Set<string>();
  private isBlind = false;
  private isBuilding = false;
  private rescan: Generator<void> | undefined;
  private rescanMs = 0;
  private discoveries = -1;
  private last: WatchReport | undefined;
  private isSaved = true;
  private isClosed = false;
  private wake = () => {};
  private loop: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: WatchSettings,
    private readonly onReport: (report: WatchReport) => void,
  ) {
    this.disk = new Disk(locateProject(settings.folder ?? "."));
    this.baker = this.newBaker(Cache.read(this.disk.root, settings.target));
  }

  get root(): string {
    return this.disk.root;
  }

  /** As of the last build. */
  get project(): Project {
    return this.baker.project;
  }

  /** What it knows of the files, for another project to start from. Undefined while it is behind them. */
  snapshot(): ProjectSnapshot | undefined {
    const { inputs, project } = this.baker;
    if (this.isBuilding || inputs.hasChanges || !this.last || !("run" in this.last)) return undefined;
    if (this.settings.target !== undefined) return undefined;
    return {
      seen: new Map(Array.from(inputs.seen, ([path, observation]) => [path, { ...observation }])),
      catalogs: restoreCatalogs(structuredClone(storeCatalogs(project.catalogs))),
    };
  }

  async start(): Promise<void> {
    const hint = (path?: string) => {
      if (path === undefined) this.isBlind = true;
      else this.hinted.add(path);
      this.wake();
    };
    if (!this.settings.poll)
      this.hints = new Hints(this.disk.root, { hint, fail: (cause) => this.fallBackToPolling(cause) });
    this.baker.inputs.refresh();
    await this.build();
    this.loop = this.run();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.wake();
    await this.loop;
    await this.hints?.close();
    await this.save();
  }

  private async run(): Promise<void> {
    while (!this.isClosed) {
      const isIdle = this.hinted.size === 0 && !this.isBlind && !this.rescan && !(await this.nap());
      if (this.isClosed) return;
      if (this.hinted.size > 0) await this.followHints();
      if (this.isBlind) this.hints?.renew();
      if (this.isBlind || isIdle) this.rescan = this.rescanAll();
      this.isBlind = false;
      const hasHinted = this.hasChanges;
      const isRescanned = !hasHinted && (await this.advanceRescan());
      // What the machine refused may work now, though no file has changed.
      const mayRetry = isRescanned && this.last && "failure" in this.last && this.last.failure.diagnostics.length === 0;
      if (this.hasChanges || mayRetry) await this.build();
      else if (isRescanned && isIdle) await this.save();
    }
  }

  private get hasChanges(): boolean {
    return this.baker.inputs.hasChanges || this.baker.outputs.hasChanges;
  }

  /** False if nothing woke it. */
  private nap(): Promise<boolean> {
    const [least, share] = this.hints ? [IDLE_MS, IDLE_SHARE] : [POLL_MS, POLL_SHARE];
    return new Promise((resume) => {
      const timer = setTimeout(resume, Math.max(least, share * this.rescanMs), false);
      this.wake = () => {
        clearTimeout(timer);
        resume(true);
      };
    });
  }

  private async followHints(): Promise<void> {
    const { inputs, outputs } = this.baker;
    const isUnfinished = (path: string) => [null, EMPTY].includes(inputs.seen.get(path)?.digest as string);
    for (const started = performance.now(); this.hinted.size > 0 && !this.isClosed; ) {
      const paths = [...this.hinted].filter((path) => !path.endsWith(".bake-tmp"));
      this.hinted = new Set();
      inputs.refresh(new Set([...paths, ...paths.map(folderOf)]));
      outputs.refresh(paths);
      const relevant = paths.filter((path) => inputs.changed.has(path) || inputs.changed.has(folderOf(path)));
      this.isBlind ||= relevant.length > BURST;
      const isSettled = !this.isBlind && !relevant.some(isUnfinished);
      if (isSettled || relevant.length === 0 || performance.now() - started > LONGEST_SETTLE_MS) return;
      await sleep(SETTLE_MS);
    }
  }

  private *rescanAll(): Generator<void> {
    yield* this.baker.inputs.rescan();
    yield* this.baker.outputs.rescan();
  }

  /** Goes on until it is done, which it returns, or until an event calls for attention. */
  private async advanceRescan(): Promise<boolean> {
    if (!this.rescan) return false;
    const started = performance.now();
    while (!this.rescan.next().done) {
      await breathe();
      if (this.hinted.size > 0 || this.isClosed) return false;
    }
    this.rescan = undefined;
    this.rescanMs = performance.now() - started;
    this.hints?.renew();
    return true;
  }

  private async build(): Promise<void> {
    const started = performance.now();
    const { inputs, outputs } = this.baker;
    const onlyFolders = [...inputs.changed].every((path) => path.endsWith("/")) && !outputs.hasChanges;
    this.isBuilding = true;
    const outcome = await this.attempt();
    this.isBuilding = false;
    const report = { ...outcome, milliseconds: performance.now() - started };
    const told = (each: WatchReport | undefined) => each && JSON.stringify({ ...watchResultOf(each), baked: 0 });
    // A swap file that comes and goes is no news.
    const isNews = !onlyFolders || ("run" in report && report.run.baked > 0) || told(report) !== told(this.last);
    this.last = report;
    this.isSaved = false;
    if (isNews) this.onReport(report);
    const discoveries = this.baker.inputs.discoveries;
    if (discoveries !== this.discoveries)
      this.hints?.follow([...this.baker.inputs.seen.keys(), ...this.baker.outputs.seen.keys()]);
    this.discoveries = discoveries;
  }

  private async attempt(): Promise<{ run: Run } | { failure: Failure }> {
    let buildLock: BuildLock | undefined;
    try {
      buildLock = await BuildLock.take(this.disk.root, this.settings.onWait);
      this.baker.noticeOtherBuilds();
      return { run: await this.baker.run(this.settings, buildLock) };
    } catch (cause) {
      if (cause instanceof Failure) return { failure: cause };
      // It may have stopped anywhere, so nothing in memory can be trusted.
      this.baker = this.newBaker(undefined, this.baker.inputs);
      return {
        failure:
          asFailure(cause) ?? new Failure(`this is a bug in gamebake, not in your content\n${(cause as Error).stack}`),
      };
    } finally {
      buildLock?.release();
    }
  }

  private newBaker(cache: Cache | undefined, inputs = new Recorder(this.disk, cache?.summary.inputs)): Baker {
    const outputs = new Recorder(this.disk, cache?.summary.outputs);
    outputs.refresh();
    return new Baker(this.disk, inputs, outputs, this.settings.target, cache?.state());
  }

  private async save(): Promise<void> {
    const { last, baker } = this;
    if (!last || !("run" in last) || (this.isSaved && !(this.isClosed && baker.inputs.hasNewStamps))) return;
    const buildLock = await BuildLock.take(this.disk.root);
    try {
      baker.project.forgetUnused();
      // A change that has been seen and not built would be hidden from the next process.
      if (!this.hasChanges) baker.save(last.run.verdict);
      this.isSaved = true;
    } finally {
      buildLock.release();
    }
  }

  private fallBackToPolling(cause: unknown): void {
    if (!this.hints || !["ENOSPC", "EMFILE"].includes(systemCode(cause) ?? "")) return;
    void this.hints.close();
    this.hints = undefined;
    this.settings.onNotice?.(`the system allows no more watches, so files are polled`);
    this.wake();
  }
}
