// The build lock lets one process at a time build a project. (It has nothing to do with bake.lock.) The lock is a
// folder that holds one file, named after its owner. With a plain lock file, two processes that both found it stale
// could remove each other's new lock. Here a rename cannot replace a folder that is not empty, and removing a dead
// owner's file can never remove a live owner's.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { systemCode } from "../diagnostics/failure.js";
import { removeQuietly } from "../files/staging.js";
import { CACHE_FOLDER } from "./cache.js";

/** Other versions of bake look for the lock under this name. */
const LOCK_FOLDER = "turn";
const POLL_MS = 20;
const HEARTBEAT_MS = 2000;
/**
 * An owner without a heartbeat for this long counts as dead: it may be on another machine, or its process id reused.
 */
const STALE_MS = 60_000;

let lockCount = 0;

export class BuildLock {
  private lastHeartbeat = Date.now();

  private constructor(
    /** The owner's file. It is undefined if no lock could be made, and the build goes ahead without one. */
    private readonly file: string | undefined,
    /** Whether the previous owner died while it held the lock, and so may have left files half written. */
    readonly followsCrash: boolean,
  ) {}

  /** Waits until the lock is free or its owner is dead, and takes it. */
  static async take(root: string, onWait?: (owner: string) => void): Promise<BuildLock> {
    const folder = join(root, CACHE_FOLDER, LOCK_FOLDER);
    const owner = `${process.pid}-${++lockCount}@${encodeURIComponent(hostname())}`;
    let followsCrash = false;
    let hasWaited = false;
    for (;;) {
      // Claiming the lock makes folders, which would bring back a project that was deleted under a watcher.
      const outcome = existsSync(root) ? claim(folder, owner) : "impossible";
      if (outcome !== "busy")
        return new BuildLock(outcome === "acquired" ? join(folder, owner) : undefined, followsCrash);
      const [other] = namesIn(folder);
      if (other === undefined || isDead(join(folder, other), other)) {
        if (other !== undefined) rmSync(join(folder, other), { force: true, recursive: true });
        followsCrash ||= other !== undefined;
        removeIfEmpty(folder);
        continue;
      }
      if (!hasWaited) onWait?.(`process ${Number.parseInt(other, 10)}`);
      hasWaited = true;
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  /**
   * Shows other processes that the owner is alive. A build calls this itself, since its synchronous work blocks timers.
   */
  readonly heartbeat = (): void => {
    if (!this.file || Date.now() - this.lastHeartbeat < HEARTBEAT_MS) return;
    this.lastHeartbeat = Date.now();
    try {
      utimesSync(this.file, new Date(), new Date());
    } catch {
      // The user may delete the cache folder, and the lock with it, at any time.
    }
  };

  release(): void {
    if (this.file && removeQuietly(this.file)) removeIfEmpty(join(this.file, ".."));
  }
}

/** Tries once to take the lock. That is `impossible` where the cache folder cannot be written. */
function claim(folder: string, owner: string): "acquired" | "busy" | "impossible" {
  const candidate = `${folder}.${owner}`;
  let isStaged = false;
  try {
    mkdirSync(candidate, { recursive: true });
    writeFileSync(join(candidate, owner), "");
    isStaged = true;
    renameSync(candidate, folder);
    return "acquired";
  } catch (cause) {
    const code = systemCode(cause) ?? "";
    if (code !== "ENOTDIR" || isStaged) rmSync(candidate, { force: true, recursive: true });
    // Windows refuses to rename onto a folder with EPERM, whether that folder is empty or not.
    const isHeld = ["ENOTEMPTY", "EEXIST"].includes(code) || (code === "EPERM" && namesIn(folder).length > 0);
    return isStaged && (isHeld || removeQuietly(folder) || removeIfEmpty(folder)) ? "busy" : "impossible";
  }
}

function isDead(file: string, owner: string): boolean {
  const [, pid, host] = /^(\d+)-\d+@(.*)$/.exec(owner) ?? [];
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  if (pid === undefined || Math.abs(Date.now() - touched) > STALE_MS) return true;
  if (host !== encodeURIComponent(hostname())) return false;
  try {
    process.kill(Number(pid), 0);
    // A killed process still accepts signal 0 until its parent reaps it. Linux shows such a zombie with the state Z.
    return process.platform === "linux" && /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch (cause) {
    return systemCode(cause) === "ESRCH";
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
