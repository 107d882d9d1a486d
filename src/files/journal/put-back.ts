// When someone else has put back the files of an interrupted edit, a stash or a commit may bring a part of it back
// later. This file keeps the digests of the edit's files, so that a migration can notice that.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { digestOf } from "../digest.js";
import type { JournalStep } from "./format.js";
import { EDITS_FOLDER } from "./owners.js";
import { bytesOf } from "./states.js";

export const PUT_BACK_FOLDER = `${EDITS_FOLDER}/put-back`;
const DIGESTS_FILE = "digests.json";
const VERSION = 1;

export function rememberPutBack(root: string, steps: readonly JournalStep[]): void {
  const folder = join(root, PUT_BACK_FOLDER);
  const files = steps.flatMap(({ file, kind, before, after }) =>
    kind === "content" && before && after ? [[file, digestOf(before.bytes), digestOf(after.bytes)]] : [],
  );
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(join(folder, ".gitignore"), "*\n");
  writeFileSync(join(folder, DIGESTS_FILE), JSON.stringify({ version: VERSION, files }));
}

/** Returns the files that hold the edit's result, if others still hold their text from before it. */
export function returnedFiles(root: string): string[] {
  const returned: string[] = [];
  let isPartial = false;
  for (const [file, before, after] of readDigests(root)) {
    const bytes = bytesOf(resolve(root, String(file)));
    const digest = bytes ? digestOf(bytes) : "";
    if (digest === after) returned.push(String(file));
    isPartial ||= digest === before;
  }
  return isPartial ? returned : [];
}

function readDigests(root: string): unknown[][] {
  const text = bytesOf(join(root, PUT_BACK_FOLDER, DIGESTS_FILE))?.toString();
  try {
    const { version, files } = JSON.parse(text ?? "{}");
    return version === VERSION ? files.filter(Array.isArray) : [];
  } catch {
    // A kill may cut the file short. The journal then stays, and its recovery writes the file again.
    return [];
  }
}
