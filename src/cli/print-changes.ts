// This file prints what an edit did to each file: one line each, or with `--dry-run` a diff that `git apply` takes.
// The diff of a workbook is one of its rows, and only for reading.
import type { EditedFile } from "../edit/workspace.js";
import { decodeFile } from "../formats/file-text.js";
import { hunksOf } from "./diff-hunks.js";
import { paintFor, print } from "./terminal.js";

export function printChanges(changes: readonly EditedFile[], asDiff: boolean): void {
  const texts = withMovesJoined(changes).map(asDiff ? diffOf : summaryOf);
  print(texts.join("\n") || "nothing to change");
}

/**
 * Joins a moved file with the deletion of its old name. Moves come last, since `git apply` takes everything after a
 * rename header to be about the same file.
 */
function withMovesJoined(changes: readonly EditedFile[]): EditedFile[] {
  const moves = changes.flatMap((change) => {
    const old = change.movedFrom && changes.find(({ file }) => file === change.movedFrom);
    return old ? { ...change, before: old.before } : [];
  });
  const moved = new Set(moves.flatMap(({ file, movedFrom }) => [file, movedFrom]));
  return [...changes.filter(({ file }) => !moved.has(file)), ...moves];
}

function summaryOf({ file, movedFrom: from, before, after }: EditedFile): string {
  return from ? `moved   ${from} to ${file}` : `${!before ? "created" : after ? "changed" : "deleted"} ${file}`;
}

function diffOf({ file, movedFrom: from = file, before, after, options, edits }: EditedFile): string {
  const paint = paintFor("stdout");
  const textOf = (bytes: Uint8Array | undefined) =>
    (bytes && decodeFile(file, bytes, () => {}, options)?.text.replace(/\r(?!\n)/g, "\n")) ?? "";
  const hunks = hunksOf(textOf(before), textOf(after), edits);
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    paint("cyan", `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`),
    ...lines.map((line) => (line[0] === "+" ? paint("green", line) : line[0] === "-" ? paint("red", line) : line)),
  ]);
  const moved = from === file ? [] : [`diff --git a/${from} b/${file}`, `rename from ${from}`, `rename to ${file}`];
  const names = [`--- ${before ? `a/${from}` : "/dev/null"}`, `+++ ${after ? `b/${file}` : "/dev/null"}`];
  return [...[...moved, ...(body.length > 0 ? names : [])].map((line) => paint("bold", line)), ...body].join("\n");
}
