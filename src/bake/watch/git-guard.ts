// Keeps a watcher from writing files under version control while git changes the tree. Between two of git's writes the
// tree mixes two commits, so a lock made from it would belong to neither, and any write would stop a rebase. Builds go
// on meanwhile with a lock that is only in memory, and the files that were held are written once git is at rest.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../diagnostics/failure.js";
import { folderOf, projectPath } from "../../files/file-system.js";
import { type GitActivity, gitActivity, gitFoldersOf, isIgnored, isTracked } from "../../files/git/activity.js";
import type { Recorder } from "../../files/recorder.js";
import { LOCK_FILE } from "../../schema/layout/lock.js";
import type { WriteGuard } from "../publish/write-guard.js";

const POLL_MS = 50;
/** After this long, git is taken to be stopped or dead: builds no longer wait for it, and the user is told. */
const PATIENCE_MS = 2000;

export interface GitGuardListener {
  /** Called when files are held and git has come to rest, so that a build can write them. */
  onRest(): void;
  onNotice(message: string): void;
}

export class GitGuard implements WriteGuard {
  /** The files that a build could not write, and no build has written since. */
  private held: readonly string[] = [];
  private gitFolders: readonly string[];
  /** The recorder's count of paths when `gitFolders` was found. A new path may be in another repository. */
  private discoveries = -1;
  private wasAtRest = true;
  /** What git was last seen doing, and since when. */
  private busy: { readonly kind: GitActivity["kind"]; readonly since: number } | undefined;
  private lastNotice = "";
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly inputs: Recorder,
    private readonly listener: GitGuardListener,
  ) {
    this.gitFolders = gitFoldersOf([root]);
  }

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Waits a while if git is writing, since half a checkout would only give false errors. Returns whether it waited. */
  async waitForGit(): Promise<boolean> {
    const isWriting = () => ["locked", "recent"].includes(this.activity()?.kind ?? "") && !this.isOverdue;
    if (!isWriting()) return false;
    for (const end = performance.now() + PATIENCE_MS; isWriting() && performance.now() < end; ) await sleep(POLL_MS);
    return true;
  }

  filesToHold(files: readonly string[], manifest: string): ReadonlySet<string> {
    const { root, inputs } = this;
    if (files.length > 0 || inputs.discoveries !== this.discoveries) this.findRepositories();
    const activity = this.activity();
    this.wasAtRest = !activity;
    if (activity && isTracked(root, manifest)) {
      this.hold([folderOf(manifest), ...files]);
      throw new Failure(`${folderOf(manifest)} is under version control, and is not written ${this.until(activity)}`);
    }
    // Git may have come and gone since the build read its first file.
    if (!activity && files.length > 0 && this.gitFolders.length > 0) inputs.refresh();
    if (activity) this.hold(files.filter((file) => file === LOCK_FILE || !isIgnored(root, file)));
    else this.hold(inputs.hasChanges ? files : []);
    return new Set(this.held);
  }

  mayCommit(): boolean {
    return !this.wasAtRest || !this.activity();
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Schemas and sources may lie in submodules, or in other repositories than the project's. */
  private findRepositories(): void {
    const { root, inputs } = this;
    const folders = new Set(Array.from(inputs.seen.keys(), folderOf));
    this.gitFolders = gitFoldersOf([root, ...Array.from(folders, (folder) => resolve(root, folder))]);
    this.discoveries = inputs.discoveries;
  }

  private activity(): GitActivity | undefined {
    const activity = gitActivity(this.gitFolders);
    if (activity?.kind !== this.busy?.kind) this.busy = activity && { kind: activity.kind, since: performance.now() };
    if (!activity) this.lastNotice = "";
    return activity;
  }

  private get isOverdue(): boolean {
    return !!this.busy && performance.now() - this.busy.since > PATIENCE_MS;
  }

  private hold(files: readonly string[]): void {
    this.held = files;
    clearInterval(this.timer);
    if (files.length > 0) this.timer = setInterval(() => this.poll(), POLL_MS).unref();
  }

  private poll(): void {
    const activity = this.activity();
    if (!activity) {
      clearInterval(this.timer);
      this.listener.onRest();
    } else if (activity.kind !== "recent" && this.isOverdue) {
      const notice = `${this.held.join(" and ")} will not be written ${this.until(activity)}`;
      if (notice !== this.lastNotice) this.listener.onNotice(notice);
      this.lastNotice = notice;
    }
  }

  private until(activity: GitActivity): string {
    if (activity.kind === "recent") return "until git has finished";
    if (activity.kind === "operation") return `until git's ${activity.name} has ended, unless you run \`bake build\``;
    return `while ${projectPath(this.root, activity.lock)} exists; if git is not running, delete that file`;
  }
}
