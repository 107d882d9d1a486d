// Decides when the projects are checked. Requests are answered one at a time and in order, each on the text that the
// editor had when it asked. A check that no request needs is dropped once its text is outdated.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type CancellationToken, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import type { OpenDocuments } from "./documents.js";
import { ProjectSet } from "./project-set.js";
import { ProjectView } from "./project-view.js";

/** After a check that took longer than this, as when a schema changes, the next waits for a pause in the typing. */
const SLOW_CHECK_MS = 100;
const TYPING_PAUSE_MS = 300;
/** How often a request is tried while files keep changing on disk under it. */
const MAX_ATTEMPTS = 3;

/** The projects, each checked over the documents. */
export interface CheckedState {
  readonly views: readonly ProjectView[];
  readonly documents: OpenDocuments;
}

export interface SchedulerListener {
  /** Called when the projects are up to date with the latest text. */
  onChecked(state: CheckedState): void;
  onNotice(message: string): void;
  onBug(cause: unknown): void;
}

export class CheckScheduler {
  readonly projects: ProjectSet;
  private documents: OpenDocuments = new Map();
  private queue: Promise<unknown> = Promise.resolve();
  /** Counts the messages that have come, to tell when no more are waiting to be read. */
  private arrivals = 0;
  private wasSlow = false;
  private typingPause: NodeJS.Timeout | undefined;

  constructor(private readonly listener: SchedulerListener) {
    this.projects = new ProjectSet({ ...listener, onDiskChange: () => this.check(), whenIdle: () => this.queue });
  }

  setDocuments(documents: OpenDocuments): void {
    this.documents = documents;
    this.arrivals += 1;
    clearTimeout(this.typingPause);
    if (this.wasSlow) this.typingPause = setTimeout(() => this.check(), TYPING_PAUSE_MS);
    else void this.check();
  }

  /** Checks the projects, unless the text changes first, which asks for a check of its own. It never rejects. */
  check(): Promise<void> {
    const { documents } = this;
    const isOutdated = () => documents !== this.documents;
    return this.enqueue(async () => {
      if (!isOutdated()) await this.readWaitingMessages();
      if (!isOutdated()) await this.update(documents);
    }).catch(this.listener.onBug);
  }

  /** Answers a request. A bug gives null, so that only a cancellation or a refusal reaches the editor as an error. */
  async ask<T>(token: CancellationToken, answer: (state: CheckedState) => T | Promise<T>): Promise<T | null> {
    const { documents } = this;
    const stopIfCancelled = () => {
      if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "cancelled");
    };
    this.arrivals += 1;
    try {
      return await this.enqueue(async () => {
        await this.readWaitingMessages();
        for (let attempt = 1; ; attempt += 1) {
          stopIfCancelled();
          const state = await this.update(documents);
          stopIfCancelled();
          const answered = (async () => answer(state))();
          await answered.catch(() => {});
          // A file that changed on disk as it was read no longer fits the catalogs, so the answer may be wrong.
          const isStale = state.views.some(({ project }) => project.recorder.hasChanges);
          if (!isStale || attempt === MAX_ATTEMPTS) return answered;
        }
      });
    } catch (cause) {
      if (cause instanceof ResponseError) throw cause;
      this.listener.onBug(cause);
      return null;
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.typingPause);
    await this.queue;
    await this.projects.close();
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async update(documents: OpenDocuments): Promise<CheckedState> {
    const { projects } = this;
    const [started, before] = [performance.now(), projects.revision];
    await projects.update(documents);
    if (projects.revision !== before) {
      this.wasSlow = performance.now() - started > SLOW_CHECK_MS;
      await this.readWaitingMessages();
    }
    const state = { views: projects.all.map((served) => new ProjectView(served, documents)), documents };
    if (documents === this.documents) this.listener.onChecked(state);
    return state;
  }

  /** The connection takes one turn of the event loop to read a message, and another to hand it on. */
  private async readWaitingMessages(): Promise<void> {
    for (let seen = -1; seen !== this.arrivals; ) {
      seen = this.arrivals;
      for (let turn = 0; turn < 3; turn += 1) await nextTurn();
    }
  }
}
