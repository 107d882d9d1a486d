// Reports the rows that cannot be imported as they are, because the sources have changed since the table was made.
import { toSafeJson } from "../../analysis/export/cell-values.js";
import { type Diagnostic, error, note, type RangeOrFile, warning } from "../../diagnostics/diagnostic.js";
import { quote, shortened } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { ValueVersions } from "./merge.js";

/** `place` is where the sources write the value now. */
export function conflictError(
  cell: SourceRange,
  subject: string,
  versions: ValueVersions,
  place: RangeOrFile,
): Diagnostic {
  const [base, here, there] = [versions.base, versions.row, versions.asset].map((value) =>
    value === undefined ? "empty" : shortened(toSafeJson(value)),
  );
  const message = `${subject} is ${here} here, but has become ${there} in the sources`;
  const hint = "to keep what the sources have, put that here; to change it, export again and change it there";
  return error("conflict", cell, message, note(place, `it was ${base} when it was exported`), hint);
}

/** An asset that has gone is not made again. That is an error only if its row may have changes, which would be lost. */
export function goneAsset(
  cell: SourceRange,
  id: string,
  newKey: string | undefined,
  mayHaveChanges: boolean,
): Diagnostic {
  const fate = newKey === undefined ? "renamed or deleted" : `renamed to ${quote(newKey)}`;
  const message = `${id} has been ${fate} since it was exported`;
  if (!mayHaveChanges) return warning("conflict", cell, `${message}, so its row is skipped`);
  return error("conflict", cell, message, "delete the row, or export again and make its changes there");
}
