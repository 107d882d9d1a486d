// Finds the file that a path leads to through symbolic links.
import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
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

/** Follows the links of a path whose last steps need not exist, as those of a file that is not saved yet. */
export function followLinksAbove(path: string): string {
  const followed = followLinks(path);
  const folder = dirname(followed);
  return existsSync(followed) || folder === followed ? followed : join(followLinksAbove(folder), basename(followed));
}

function targetOf(link: string): string | undefined {
  try {
    return resolve(realpathSync.native(dirname(link)), readlinkSync(link));
  } catch {
    return undefined;
  }
}
