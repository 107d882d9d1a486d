// These functions read what a path on disk holds, and compare that with a state in a journal.
import { type BigIntStats, existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../../diagnostics/failure.js";
import type { FileAttributes, FileState, JournalStep } from "./format.js";

export function areSameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

/** Returns undefined if nothing has this name. */
export function attributesOf(path: string): FileAttributes | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isSymbolicLink() ? { link: readlinkSync(path) } : { mode: stats.mode & 0o777 });
  } catch (cause) {
    if (systemCode(cause) === "ENOTDIR") return undefined;
    throw cause;
  }
}

/** Describes what a step of this kind writes: the name itself, or the file that it leads to. */
export function statsOf(path: string, kind: JournalStep["kind"]): BigIntStats | undefined {
  if (kind === "content") return existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return attributesOf(path) && lstatSync(path, { bigint: true });
}

/** Returns undefined unless the path leads to a plain file. */
export function bytesOf(path: string): Buffer | undefined {
  return existsSync(path) && statSync(path).isFile() ? readFileSync(path) : undefined;
}

/** Returns whether the path is in this state, as far as a step of this kind can change it. */
export function holds(path: string, kind: JournalStep["kind"], state: FileState | undefined): boolean {
  if (kind === "content") return areSameBytes(bytesOf(path), state?.bytes);
  const found = attributesOf(path);
  if (!found || !state) return !found && !state;
  return found.link === state.link && (state.link !== undefined || areSameBytes(bytesOf(path), state.bytes));
}

/** Returns a path with its links resolved. Its last parts need not exist. */
export function realPathOf(path: string): string {
  const isFound = existsSync(path) || path === dirname(path);
  return isFound ? realpathSync.native(path) : join(realPathOf(dirname(path)), basename(path));
}
