// Writes the files that bake generates and the user keeps with the project, such as bake.lock. `Staging` alone would
// rename over such a file, and so replace a link by a copy and a read-only file by a writable one.
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../../diagnostics/failure.js";
import { followLinks } from "../../files/links.js";
import type { Staging } from "../../files/staging.js";

/** Stages a file behind its links, with its permissions. A read-only file discards all that is staged, and throws. */
export function stageProjectFile(staging: Staging, root: string, file: string, text: string): void {
  const path = followLinks(resolve(root, file));
  const mode = existsSync(path) ? statSync(path).mode : undefined;
  if (mode !== undefined && isReadOnly(path, mode)) {
    staging.discard();
    throw new Failure(`${file} must change, but is read-only; check it out or make it writable, and build again`);
  }
  staging.write(file, text, { path, mode });
}

/** Whether a file has this text, but for the CRLF line ends that version control may give it on Windows. */
export function hasText(root: string, file: string, text: string): boolean {
  try {
    return readFileSync(resolve(root, file), "utf8").replaceAll("\r\n", "\n") === text;
  } catch {
    return false;
  }
}

/** The mode counts as well as the user's rights, since root has the right to write any file. */
function isReadOnly(path: string, mode: number): boolean {
  try {
    accessSync(path, constants.W_OK);
    return (mode & 0o222) === 0;
  } catch {
    return true;
  }
}
