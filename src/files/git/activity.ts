// Tells whether git is changing a working tree, by the files that git keeps in its own folder while it does.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { followLinks } from "../links.js";

/** Git holds this file for as long as it writes to the working tree. */
const INDEX_LOCK = "index.lock";
/** One command may take the lock several times, as `stash` and `pull` do, so git counts as busy for a little longer. */
const QUIET_MS = 300;
/** An operation of many steps keeps one of these files between its steps, and while it is stopped for the user. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick or revert",
  BISECT_LOG: "bisect",
};

export type GitActivity =
  | { readonly kind: "locked"; readonly lock: string }
  | { readonly kind: "operation"; readonly name: string }
  | { readonly kind: "recent" };

/** Returns git's own folder for each repository, linked worktree or submodule that holds one of these folders. */
export function gitFoldersOf(folders: Iterable<string>): string[] {
  const above = new Set<string>();
  for (const folder of folders)
    for (let each = followLinks(folder); !above.has(each); each = dirname(each)) above.add(each);
  return [...above].flatMap((folder) => gitFolderIn(folder) ?? []);
}

function gitFolderIn(folder: string): string | undefined {
  const path = join(folder, ".git");
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return stats && path;
    // In a linked worktree or a submodule, .git is a file that names the folder.
    const named = /^gitdir: (.+)/.exec(readFileSync(path, "utf8"))?.[1];
    return named && resolve(folder, named);
  } catch {
    return undefined;
  }
}

/** Returns what git is doing in any of these folders of its own, or undefined if it is at rest. */
export function gitActivity(gitFolders: readonly string[]): GitActivity | undefined {
  const find = (name: string) => gitFolders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  const lock = find(INDEX_LOCK);
  if (lock) return { kind: "locked", lock };
  for (const [file, name] of Object.entries(OPERATIONS)) if (find(file)) return { kind: "operation", name };
  const isRecent = (path: string) => existsSync(path) && Math.abs(Date.now() - statSync(path).mtimeMs) < QUIET_MS;
  return gitFolders.some((folder) => isRecent(join(folder, "index"))) ? { kind: "recent" } : undefined;
}

export function isTracked(root: string, file: string): boolean {
  return succeeds(root, "ls-files", "--error-unmatch", "--", `:(literal)${file}`);
}

/** A tracked file never counts as ignored. */
export function isIgnored(root: string, file: string): boolean {
  return succeeds(root, "check-ignore", "--quiet", "--", file);
}

function succeeds(cwd: string, ...args: string[]): boolean {
  return spawnSync("git", args, { cwd, stdio: "ignore", windowsHide: true }).status === 0;
}
