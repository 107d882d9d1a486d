// Bakes of one project take turns. The turn is a folder that holds one file, named after its owner: a rename cannot
// replace a folder that is not empty, and removing a dead owner's file can never remove a live one's.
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

const TURN = "turn";
const POLL_MS = 20;
const BEAT_MS = 2000;
/** For an owner on another machine, or one whose process id has been given out again. */
const SILENCE_MS = 60_000;

let turnsTaken = 0;

export class BuildLock {
  private lastBeat = Date.now();

  private constructor(
    private readonly file: string | undefined,
    /** The owner before was killed, and may have left things half done. */
    readonly followsCrash: boolean,
  ) {}

  static async take(root: string, onWait?: (owner: string) => void): Promise<BuildLock> {
    const folder = join(root, CACHE_FOLDER, TURN);
    const owner = `${process.pid}-${++turnsTaken}@${encodeURIComponent(hostname())}`;
    let followsCrash = false;
    let hasWaited = false;
    for (;;) {
      // A watcher must not bring back a project that was deleted.
      const outcome = existsSync(root) ? claim(folder, owner) : "impossible";
      if (outcome !== "taken") return new BuildLock(outcome === "won" ? join(folder, owner) : undefined, followsCrash);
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

  /** To be called during long work, which leaves no room for a timer. */
  readonly beat = (): void => {
    if (!this.file || Date.now() - this.lastBeat < BEAT_MS) return;
    this.lastBeat = Date.now();
    try {
      utimesSync(this.file, new Date(), new Date());
    } catch {
      // The cache may be deleted at any time.
    }
  };

  release(): void {
    if (this.file && removeQuietly(this.file)) removeIfEmpty(join(this.file, ".."));
  }
}

/** Where the cache cannot be written there are no turns, and the build goes ahead. */
function claim(folder: string, owner: string): "won" | "taken" | "impossible" {
  const own = `${folder}.${owner}`;
  let isStaged = false;
  try {
    mkdirSync(own, { recursive: true });
    writeFileSync(join(own, owner), "");
    isStaged = true;
    renameSync(own, folder);
    return "won";
  } catch (cause) {
    const code = systemCode(cause) ?? "";
    if (code !== "ENOTDIR" || isStaged) rmSync(own, { force: true, recursive: true });
    // Windows refuses with EPERM, whether the folder is empty or not.
    const isThere = ["ENOTEMPTY", "EEXIST"].includes(code) || (code === "EPERM" && namesIn(folder).length > 0);
    return isStaged && (isThere || removeQuietly(folder) || removeIfEmpty(folder)) ? "taken" : "impossible";
  }
}

function isDead(file: string, owner: string): boolean {
  const [, pid, host] = /^(\d+)-\d+@(.*)$/.exec(owner) ?? [];
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  if (pid === undefined || Math.abs(Date.now() - touched) > SILENCE_MS) return true;
  if (host !== encodeURIComponent(hostname())) return false;
  try {
    process.kill(Number(pid), 0);
    // One that was killed still answers until its parent has heard of it.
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
