// This file writes an edit's changes to disk. If one file cannot be written, the others are put back as they were.
import { accessSync, constants, existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import type { Disk } from "../files/disk.js";
import { folderOf, ROOT_FOLDER } from "../files/file-system.js";
import { Staging } from "../files/staging.js";
import { EditError } from "./edit-error.js";

/** A file's bytes before and after a change. Undefined stands for a file that does not exist. */
export interface FileChange {
  readonly file: string;
  readonly before: Uint8Array | undefined;
  readonly after: Uint8Array | undefined;
}

export function reversed(changes: readonly FileChange[]): FileChange[] {
  return changes.map(({ file, before, after }) => ({ file, before: after, after: before }));
}

export function areSameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

export function changedSinceRead(file: string): EditError {
  return new EditError(`${file} has changed since it was read; look at it again first`);
}

export function save(disk: Disk, changes: readonly FileChange[]): void {
  // Where letter case does not count, a file that is renamed to another case seems to be there already.
  const isCaseRename = (file: string) =>
    changes.some((other) => other.file !== file && other.file.toLowerCase() === file.toLowerCase());
  for (const { file, before } of changes) {
    if ((before || !isCaseRename(file)) && !areSameBytes(disk.read(file)?.bytes, before)) throw changedSinceRead(file);
    if (before) refuseReadOnly(disk, file);
  }
  // Files are removed last, so that a moved file always exists under one of its names. A rename that only changes
  // letter case must remove first, since both names may be the same file.
  const removed = changes.filter(({ after }) => !after).map(({ file }) => file);
  try {
    for (const file of removed) if (isCaseRename(file)) remove(disk, file);
    write(disk, changes);
    for (const file of removed) if (!isCaseRename(file)) remove(disk, file);
  } catch (cause) {
    const done = reversed(changes).filter(({ file, after }) => !areSameBytes(disk.read(file)?.bytes, after));
    for (const { file, after } of done) if (!after) remove(disk, file);
    write(disk, done);
    throw cause;
  }
}

/**
 * Refuses a read-only file, which `Staging` could replace all the same by renaming over it. Some version control
 * systems make a file read-only until it is checked out.
 */
function refuseReadOnly(disk: Disk, file: string): void {
  try {
    accessSync(disk.absolute(file), constants.W_OK);
  } catch {
    throw new EditError(`${file} is read-only`);
  }
}

function write(disk: Disk, changes: readonly FileChange[]): void {
  const staging = new Staging(disk.root);
  for (const { file, after } of changes) {
    const path = disk.absolute(file);
    // A link stays a link, and a file keeps its permissions.
    if (after && existsSync(path)) staging.write(file, after, { path: realpathSync(path), mode: statSync(path).mode });
    else if (after) staging.write(file, after);
  }
  staging.commit();
}

/** Removes a file, and the folders that this leaves empty, as git does. */
function remove(disk: Disk, file: string): void {
  try {
    rmSync(disk.absolute(file), { maxRetries: 5 });
  } catch (cause) {
    throw new Failure(`${file} cannot be removed: ${reasonOf(cause)}`);
  }
  try {
    for (let folder = folderOf(file); folder !== ROOT_FOLDER && !folder.endsWith("../"); folder = folderOf(folder))
      rmdirSync(disk.absolute(folder));
  } catch {
    // The folder is not empty, so it and the folders above it stay.
  }
}
