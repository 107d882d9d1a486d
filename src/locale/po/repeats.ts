// Joins entries that have one context and one source text. gettext refuses a file that has two, even if one is obsolete.
import type { TextEdit } from "../../diagnostics/text-edit.js";
import { changeEntry, type PoChange, removeEntry } from "./edit.js";
import { commentsOf, type PoEntry, type PoFile } from "./entries.js";
import { progressOf } from "./read.js";

/** Returns the entry of a group whose translation counts. An obsolete one counts only if the live ones are empty. */
export function bestOf(group: readonly PoEntry[]): PoEntry {
  const rank = (entry: PoEntry) => (entry.isObsolete ? progressOf(entry) - 0.5 : 3 * progressOf(entry));
  return group.reduce((best, entry) => (rank(entry) > rank(best) ? entry : best));
}

/** Tells whether another live and finished entry of the group disagrees with its best. */
export function isDisputed(group: readonly PoEntry[]): boolean {
  const finished = group.filter(({ translation, isFuzzy, isObsolete }) => translation && !isFuzzy && !isObsolete);
  return finished.some(({ translation }) => translation !== finished[0]?.translation);
}

/** Changes the best entry of a group and removes the rest, whose remarks and translations become its remarks. */
export function joinGroup(file: PoFile, group: readonly PoEntry[], change: PoChange): TextEdit[] {
  const kept = bestOf(group);
  if (group.length === 1) return changeEntry(file, kept, change);
  const others = group.filter((entry) => entry !== kept);
  const own = change.remarks ?? commentsOf(file, kept).remarks;
  const added = others.flatMap((entry) => [
    ...commentsOf(file, entry).remarks,
    ...(entry.plural?.translations ?? [entry.translation])
      .filter(
        (each) => each && ![kept.translation, change.translation, ...(kept.plural?.translations ?? [])].includes(each),
      )
      .map((each) => `Also translated as ${JSON.stringify(each)}.`),
  ]);
  const remarks = [...own, ...new Set(added.filter((remark) => !own.includes(remark)))];
  return [...changeEntry(file, kept, { ...change, remarks }), ...others.map((entry) => removeEntry(file, entry))];
}
