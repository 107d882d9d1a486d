// Each edit that is being written has a folder in `.bake-edit/`, named after the process that owns it. This file tells
// whether that process still runs. The folder is not in `.bake/`, since users may delete that at any time.
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { systemCode } from "../../diagnostics/failure.js";
import { workerThreads } from "../worker-threads.js";

export const EDITS_FOLDER = ".bake-edit";
/** This file gets new content at the end of each edit of several files, so that a reader can tell there was one. */
export const EDIT_MARK_FILE = ".bake/edited";

/** The parts are the process id, the process's start time, the thread, a random number and the host. */
const OWNER_NAME = /^(\d+)-(\d*)-(\d+)-\d+@(.*)$/;
/** An owner on another machine counts as dead once its folder, which each step changes, has been still this long. */
const STALE_MS = 60_000;

/** Returns a new name for a folder of this process, or for one that nobody owns. */
export function newOwnerName(isOwned = true): string {
  const pid = isOwned ? process.pid : 0;
  const unique = Math.floor(Math.random() * 2 ** 32);
  const { threadId } = workerThreads();
  return `${pid}-${statusOf(pid)?.started ?? ""}-${threadId}-${unique}@${encodeURIComponent(hostname())}`;
}

/** Returns the names of the edits' folders. Links are not followed, since recovery deletes these folders. */
export function ownerNames(root: string): string[] {
  const folder = join(root, EDITS_FOLDER);
  try {
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory() && OWNER_NAME.test(entry.name)).map(({ name }) => name);
  } catch (cause) {
    if (systemCode(cause) === "ENOENT") return [];
    throw cause;
  }
}

export function isOwnerAlive(root: string, name: string): boolean {
  const [, id, started, thread, host] = OWNER_NAME.exec(name) ?? [];
  const pid = Number(id);
  if (pid === 0) return false;
  if (host !== encodeURIComponent(hostname())) {
    const touched = lstatSync(join(root, EDITS_FOLDER, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Math.abs(Date.now() - touched) < STALE_MS;
  }
  // Writing is synchronous, so this thread cannot be in the middle of an edit while it asks.
  if (pid === process.pid && Number(thread) === workerThreads().threadId) return false;
  const status = statusOf(pid);
  if (status) return !status.isZombie && status.started === started;
  try {
    return process.kill(pid, 0);
  } catch (cause) {
    return systemCode(cause) === "EPERM";
  }
}

/** Linux tells a process from a later one with the same id by its start time, and shows a killed one as a zombie. */
function statusOf(pid: number): { isZombie: boolean; started: string | undefined } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { isZombie: fields[0] === "Z", started: fields[19] };
  } catch {
    return undefined;
  }
}
