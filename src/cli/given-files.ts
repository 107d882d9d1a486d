// Reads and writes the file that an import or an export names, which may lie outside the project.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { refuseOpen } from "../edit/save.js";
import { Disk } from "../files/disk.js";
import { Staging } from "../files/staging.js";
import { isInputOf } from "../repo/editable-files.js";
import type { Project } from "../repo/project.js";

export function readGivenFile(folder: string, file: string): Uint8Array {
  let reason = "it does not exist";
  try {
    // A `Disk` takes only relative paths, and the file may be anywhere.
    const path = resolve(folder, file);
    const content = new Disk(dirname(path)).read(basename(path));
    if (content) return content.bytes;
  } catch (cause) {
    reason = reasonOf(cause);
  }
  throw new Failure(`${file} cannot be read: ${reason}`);
}

export function writeGivenFile(project: Project, folder: string, file: string, bytes: Uint8Array): void {
  const path = resolve(folder, file);
  if (isInputOf(project, path))
    throw new Failure(`the project reads ${file}, or would read it; export to a file that no source takes`);
  refuseOpen(new Disk(dirname(path)), basename(path));
  const staging = new Staging(folder);
  try {
    staging.write(file, bytes, existsSync(path) ? { path: realpathSync(path), mode: statSync(path).mode } : undefined);
    staging.commit();
  } finally {
    staging.discard();
  }
}
