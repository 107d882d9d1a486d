// This file makes the last checks on an edit's changes, and has them written, all or none.
import { accessSync, constants, existsSync } from "node:fs";
import { posix } from "node:path";
import type { Disk } from "../files/disk.js";
import { folderOf, inFolder } from "../files/file-system.js";
import type { FileChange } from "../files/journal/plan.js";
import { areSameBytes, attributesOf } from "../files/journal/states.js";
import { type WriteOptions, writeChanges } from "../files/journal/write.js";
import { FORMATS, formatOf } from "../formats/registry.js";
import { EditError } from "./edit-error.js";

/** Returns the changes that would take these back. Call it before they are saved, since it notes modes and links. */
export function reversed(disk: Disk, changes: readonly FileChange[]): FileChange[] {
  const movedTo = new Map(changes.map(({ file, movedFrom }) => [movedFrom, file]));
  return changes.map(({ file, before, after }) => ({
    file,
    before: after,
    after: before,
    movedFrom: movedTo.get(file),
    restores: before && attributesOf(disk.absolute(file)),
  }));
}

export function changedSinceRead(file: string): EditError {
  return new EditError(`${file} has changed since it was read; look at it again first`);
}

export function save(disk: Disk, changes: readonly FileChange[], options?: WriteOptions): void {
  // Where letter case does not count, a file that is renamed to another case seems to be there already.
  const removed = new Set(changes.filter(({ after }) => !after).map(({ file }) => file.toLowerCase()));
  for (const { file, before } of changes) {
    const isCaseRename = !before && removed.has(file.toLowerCase());
    if (!isCaseRename && !areSameBytes(disk.read(file)?.bytes, before)) throw changedSinceRead(file);
    if (before) refuseReadOnly(disk, file);
    if (before) refuseOpen(disk, file);
  }
  writeChanges(disk.root, changes, options);
}

/** Refuses a file that another program has open, since that program would save its own copy over the edit. */
export function refuseOpen(disk: Disk, file: string): void {
  // A source's `format` can give a file with an unknown extension any format.
  const formats = [formatOf(file) ?? FORMATS].flat();
  const names = formats.flatMap(({ lockFilesOf }) => lockFilesOf?.(posix.basename(file)) ?? []);
  const lock = names.map((name) => inFolder(folderOf(file), name)).find((path) => existsSync(disk.absolute(path)));
  if (lock) throw new EditError(`${file} is open in another program; close it there, or if it is not, delete ${lock}`);
}

/**
 * Refuses a read-only file, which a rename could replace all the same. Some version control systems make a file
 * read-only until it is checked out.
 */
function refuseReadOnly(disk: Disk, file: string): void {
  try {
    accessSync(disk.absolute(file), constants.W_OK);
  } catch {
    throw new EditError(`${file} is read-only`);
  }
}
