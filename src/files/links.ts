// Finds the file that a path leads to through symbolic links.
import { readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { systemCode } from "../diagnostics/failure.js";

/** Unlike `realpath`, this follows a link to a file that does not exist yet. A path that leads nowhere is returned. */
export function followLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (cause) {
    const target = systemCode(cause) === "ENOENT" ? targetOf(path) : undefined;
    return target === undefined ? path : followLinks(target);
  }
}

function targetOf(link: string): string | undefined {
  try {
    return resolve(realpathSync.native(dirname(link)), readlinkSync(link));
  } catch {
    return undefined;
  }
}
