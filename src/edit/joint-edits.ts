// To edit a record, its whole file is read before and after. These functions let the edits of many records of one file
// share those two readings: they are written together, and checked together.
import { isError } from "../diagnostics/diagnostic.js";
import { applyEdits } from "../diagnostics/text-edit.js";
import type { EditCandidate } from "../formats/edit.js";
import { areSameRecords } from "../repo/equality.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { addedErrors } from "./edit-error.js";
import type { OpenFile } from "./open-file.js";
import type { PlannedChange } from "./open-record.js";
import type { Transaction } from "./transaction.js";

/** The change of the record at `index` in its file. A new record's index is past those that the file has. */
export interface JointEdit extends Pick<PlannedChange, "candidates" | "accepts"> {
  readonly index: number;
}

/** Writes all the changes or none, and returns which. A record that reads back wrong goes on to its next candidate. */
export function writeTogether(transaction: Transaction, file: OpenFile, changes: readonly JointEdit[]): boolean {
  if (changes.length === 0) return true;
  const trials = changes.map(({ index, accepts, candidates: all }) => {
    const candidates = all[Symbol.iterator]();
    return { index, accepts, candidates, edits: nextCandidate(candidates) };
  });
  const rollBack = transaction.savepoint(file.file);
  const edited = new Set(changes.map(({ index }) => index));
  const length = changes.reduce((most, { index }) => Math.max(most, index + 1), file.records.length);
  const others = (records: readonly SourceRecord[]) => records.filter((_, i) => !edited.has(i));
  while (trials.every(({ edits }) => edits)) {
    const read = file.tryEdits(trials.flatMap(({ edits }) => edits ?? []));
    if (read?.records.length !== length) break;
    const wrong = trials.filter(({ index, accepts }) => !read.passes(index, accepts));
    if (wrong.length === 0) {
      const errors = addedErrors(file.read.diagnostics.filter(isError), read.diagnostics.filter(isError));
      if (errors.length > 0 || !areSameRecords(others(read.records), others(file.records))) break;
      return true;
    }
    rollBack();
    for (const trial of wrong) trial.edits = nextCandidate(trial.candidates);
  }
  rollBack();
  return false;
}

/** Returns the next candidate whose own edits do not overlap. */
function nextCandidate(candidates: Iterator<EditCandidate>): EditCandidate | undefined {
  for (let next = candidates.next(); !next.done; next = candidates.next())
    if (applyEdits("", next.value) !== undefined) return next.value;
  return undefined;
}
