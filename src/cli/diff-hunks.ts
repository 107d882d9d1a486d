// Finds the hunks of a unified diff. The search takes time by the square of the number of changes, so a text with many
// edits is compared in parts, which are cut where the edits show that the old and the new text agree.
import { type StructuredPatchHunk, structuredPatch } from "diff";
import { applyEdits, type TextEdit } from "../diagnostics/text-edit.js";

const CONTEXT = 3;
const EDITS_IN_PART = 100;

/** `edits` are sorted. They are used only if they turn `before` into `after`. */
export function hunksOf(before: string, after: string, edits: readonly TextEdit[]): StructuredPatchHunk[] {
  const compare = (old: string, now: string, context: number) =>
    structuredPatch("", "", old, now, undefined, undefined, { context }).hunks;
  if (edits.length <= EDITS_IN_PART || applyEdits(before, edits) !== after) return compare(before, after, CONTEXT);
  const cuts = [[0, 0], ...cutsOf(before, edits), [before.length, after.length]] as [number, number][];
  const lines = cuts.slice(1).flatMap(([oldEnd, newEnd], i) => {
    const [oldStart, newStart] = cuts[i] as [number, number];
    const old = before.slice(oldStart, oldEnd);
    const [whole] = compare(old, after.slice(newStart, newEnd), old.length + 1);
    return whole?.lines ?? Array.from(old.matchAll(/([^\n]*)\n/g), ([, line]) => ` ${line}`);
  });
  return inHunks(lines);
}

/** Returns the offsets, in the old text and in the new, of some starts of lines that lie between edits. */
function cutsOf(before: string, edits: readonly TextEdit[]): [number, number][] {
  const cuts: [number, number][] = [];
  let [growth, previousEnd, count] = [0, 0, 0];
  for (const { start, end, text } of edits) {
    const lineEnd = count >= EDITS_IN_PART ? before.slice(previousEnd, start).lastIndexOf("\n") : -1;
    if (lineEnd >= 0) cuts.push([previousEnd + lineEnd + 1, previousEnd + lineEnd + 1 + growth]);
    count = lineEnd >= 0 ? 1 : count + 1;
    growth += text.length - (end - start);
    previousEnd = end;
  }
  return cuts;
}

/** Takes every line of both texts, each with its sign, and keeps those that are near a change. */
function inHunks(lines: readonly string[]): StructuredPatchHunk[] {
  const hunks: StructuredPatchHunk[] = [];
  let [oldStart, newStart] = [1, 1];
  let open: StructuredPatchHunk | undefined;
  for (const [i, line] of lines.entries()) {
    // A line that starts with a backslash says that the one before it has no line end.
    const isNear = lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some((each) => /^[+-]/.test(each));
    if (!isNear && line[0] !== "\\") open = undefined;
    else if (!open && isNear) {
      open = { oldStart, oldLines: 0, newStart, newLines: 0, lines: [] };
      hunks.push(open);
    }
    const [inOld, inNew] = [Number(/^[ -]/.test(line)), Number(/^[ +]/.test(line))];
    oldStart += inOld;
    newStart += inNew;
    if (!open) continue;
    open.lines.push(line);
    open.oldLines += inOld;
    open.newLines += inNew;
  }
  return hunks;
}
