// Writes the changes to several files: all of them, or none.
import { accessSync, constants, existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import type { Disk } from "../files/disk.js";
import { folderOf, ROOT_FOLDER } from "../files/file-system.js";
import { Staging } from "../files/staging.js";
import { Refused } from "./refused.js";

/** Undefined stands for a file that does not exist. */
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

export function changedSinceRead(file: string): Refused {
  return new Refused(`${file} has changed since it was read; look at it again first`);
}

export function save(disk: Disk, changes: readonly FileChange[]): void {
  // Where letter case does not count, a file that is renamed to another case seems to be there already.
  const isRespelt = (file: string) =>
    changes.some((other) => other.file !== file && other.file.toLowerCase() === file.toLowerCase());
  for (const { file, before } of changes) {
    if ((before || !isRespelt(file)) && !areSameBytes(disk.read(file)?.bytes, before)) throw changedSinceRead(file);
    if (before) refuseReadOnly(disk, file);
  }
  // A moved file is in both places for a moment, and never in neither.
  const [early, late] = [true, false].map((respelt) =>
    changes.filter(({ file, after }) => !after && isRespelt(file) === respelt),
  );
  try {
    for (const { file } of early ?? []) remove(disk, file);
    write(disk, changes);
    for (const { file } of late ?? []) remove(disk, file);
  } catch (cause) {
    const done = reversed(changes).filter(({ file, after }) => !areSameBytes(disk.read(file)?.bytes, after));
    for (const { file, after } of done) if (!after) remove(disk, file);
    write(disk, done);
    throw cause;
  }
}

/** A rename would replace it all the same, and version control marks files so that are not checked out. */
function refuseReadOnly(disk: Disk, file: string): void {
  try {
    accessSync(disk.absolute(file), constants.W_OK);
  } catch {
    throw new Refused(`${file} is read-only`);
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

/** With the folders that it leaves empty, as git does. */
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
    // It is not empty.
  }
}
