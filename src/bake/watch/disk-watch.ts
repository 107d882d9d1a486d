// Keeps recorders up to date with the disk, for the watcher and the language server. It checks the files that events
// name, and rescans all files when it has time. It compares contents and never interprets events, so it does not matter
// how an editor saves.
import { setTimeout as sleep, setImmediate as yieldToEvents } from "node:timers/promises";
import { systemCode } from "../../diagnostics/failure.js";
import { digestOf } from "../../files/digest.js";
import { folderOf, inFolder } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { TEMPORARY_SUFFIX } from "../../files/staging.js";
import { FolderEvents } from "./folder-events.js";
import { filesBeingSaved } from "./unfinished-saves.js";

/**
 * How long to wait for more events when a save looks unfinished: an editor may empty or remove a file before writing
 * it.
 */
const SETTLE_MS = 40;
const MAX_SETTLE_MS = 2000;
/** More changes at once than this, as in a switch of branch, make it wait for the rest and rescan every file. */
const BURST_SIZE = 16;
/** The least pause between rescans, and the least ratio of a pause to the time that the last rescan took. */
const PAUSE_WHEN_POLLING = { minMs: 250, ratio: 3 };
const PAUSE_WITH_EVENTS = { minMs: 2000, ratio: 30 };
const EMPTY_DIGEST = digestOf("");

export interface WatchedRecorders {
  readonly inputs: Recorder;
  readonly outputs?: Recorder;
}

/** What happened in one turn of the caller's loop. The recorders say what has changed. */
export interface WatchTurn {
  /** True if the turn began because a rescan was due, and not because of an event. */
  readonly isIdle: boolean;
  /** True if a rescan of every file ended in this turn. */
  readonly isRescanned: boolean;
}

export interface DiskWatchListener {
  readonly onNotice?: ((message: string) => void) | undefined;
  /** A rescan waits for this between its steps, so that it does not slow down work that is more urgent. */
  readonly whenIdle?: () => Promise<unknown>;
}

export class DiskWatch {
  /** The source of events, which is undefined while files are polled. */
  private events: FolderEvents | undefined;
  /** The paths that events have named, and that no turn has checked yet. */
  private queuedPaths = new Set<string>();
  private needsRescan = false;
  /** The rescan that is under way. It runs in steps, so that an event can interrupt it. */
  private rescan: Generator<void> | undefined;
  private rescanMs = 0;
  private isStopped = false;
  private wake = () => {};

  /** `recorders` is asked each time, since the caller may replace them. */
  constructor(
    private readonly root: string,
    private readonly recorders: () => WatchedRecorders,
    private readonly listener: DiskWatchListener,
  ) {}

  /** Starts to take the system's events. Without this call, files are polled. */
  async listen(): Promise<void> {
    this.events = await FolderEvents.open(this.root, {
      onEvent: (path) => this.lookAt(path),
      onError: (cause) => this.fallBackToPolling(cause),
    });
  }

  watchFoldersOf(paths: Iterable<string>): void {
    this.events?.watchFoldersOf(paths);
  }

  /** Has the next turn check this path or, if there is none, every path. */
  lookAt(path?: string): void {
    if (path === undefined) this.needsRescan = true;
    else this.queuedPaths.add(path);
    this.wake();
  }

  get hasChanges(): boolean {
    const { inputs, outputs } = this.recorders();
    return inputs.hasChanges || !!outputs?.hasChanges;
  }

  /** Waits until there is something to look at, and looks at it. Returns undefined after `stop`. */
  async nextTurn(): Promise<WatchTurn | undefined> {
    // Changes that the caller could not take hold a rescan back, and must not make its loop spin.
    const hasWork = this.queuedPaths.size > 0 || this.needsRescan || (!!this.rescan && !this.hasChanges);
    const isIdle = !hasWork && !this.isStopped && !(await this.waitForEvent());
    if (this.isStopped) return undefined;
    if (this.queuedPaths.size > 0) await this.checkQueuedPaths();
    if (this.needsRescan) this.events?.refresh();
    if (this.needsRescan || isIdle) this.rescan = this.rescanAll();
    this.needsRescan = false;
    return { isIdle, isRescanned: !this.hasChanges && (await this.advanceRescan()) };
  }

  /** Waits a while for the files that a program has renamed away in order to save them. */
  async waitForSaves(): Promise<void> {
    const { inputs } = this.recorders();
    for (const started = performance.now(); !this.isStopped && performance.now() - started < MAX_SETTLE_MS; ) {
      const files = filesBeingSaved(inputs);
      if (files.length === 0) return;
      await sleep(SETTLE_MS);
      inputs.refresh([...files.map(folderOf), ...files]);
    }
  }

  /** Ends the turns. The caller's loop must have ended before it calls `close`, or it could watch folders again. */
  stop(): void {
    this.isStopped = true;
    this.wake();
  }

  async close(): Promise<void> {
    await this.events?.close();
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
    const { inputs, outputs } = this.recorders();
    const isUnfinished = (path: string) => [null, EMPTY_DIGEST].includes(inputs.seen.get(path)?.digest as string);
    for (const started = performance.now(); this.queuedPaths.size > 0 && !this.isStopped; ) {
      const paths = [...this.queuedPaths].filter((path) => !path.endsWith(TEMPORARY_SUFFIX));
      this.queuedPaths = new Set();
      inputs.refresh(new Set([...paths, ...paths.map(folderOf)]));
      for (const folder of new Set(paths.map(folderOf))) if (inputs.changed.has(folder)) findReturned(folder, inputs);
      outputs?.refresh(paths);
      const relevant = paths.filter((path) => inputs.changed.has(path) || inputs.changed.has(folderOf(path)));
      this.needsRescan ||= relevant.length > BURST_SIZE;
      const isSettled = !this.needsRescan && !relevant.some(isUnfinished);
      if (isSettled || relevant.length === 0 || performance.now() - started > MAX_SETTLE_MS) return;
      await sleep(SETTLE_MS);
    }
  }

  private *rescanAll(): Generator<void> {
    yield* this.recorders().inputs.rescan();
    yield* this.recorders().outputs?.rescan() ?? [];
  }

  /** Continues the rescan that is under way until it ends or an event arrives, and returns whether it ended. */
  private async advanceRescan(): Promise<boolean> {
    if (!this.rescan) return false;
    let [started, spentMs] = [performance.now(), 0];
    while (!this.rescan.next().done) {
      spentMs += performance.now() - started;
      await yieldToEvents();
      await this.listener.whenIdle?.();
      started = performance.now();
      if (this.queuedPaths.size > 0 || this.isStopped) return false;
    }
    this.rescan = undefined;
    this.rescanMs = spentMs + performance.now() - started;
    this.events?.refresh();
    return true;
  }

  private fallBackToPolling(cause: unknown): void {
    if (!this.events || !["ENOSPC", "EMFILE"].includes(systemCode(cause) ?? "")) return;
    void this.events.close();
    this.events = undefined;
    this.listener.onNotice?.(`the system allows no more watches, so files are polled`);
    this.wake();
  }
}

/** A listing may show a missing file again before that file's own event, and a build would take it for a broken link. */
function findReturned(folder: string, inputs: Recorder): void {
  const names = inputs.seen.get(folder)?.digest?.split("\0") ?? [];
  inputs.refresh(names.map((name) => inFolder(folder, name)).filter((path) => inputs.seen.get(path)?.digest === null));
}
