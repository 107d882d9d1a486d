// Chooses the records with a broken name or link that an update must evaluate again. A game that is being adopted may
// have thousands, and most edits can change nothing in them.
import type { UpdateContext } from "../asset-kind.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry } from "../catalog-entries.js";

/** Call this once all files are read. */
export function recordsToRecheck(catalog: Catalog, { assets, changes, reach }: UpdateContext): RecordEntry[] {
  const waiting = [...catalog.entriesWithDiagnostics].filter(
    (entry) => "key" in entry && entry.needsRecheck,
  ) as RecordEntry[];
  if (reach.isEverywhere || waiting.length === 0) return waiting;
  const users = new Set(reach.usersIn(catalog));
  const { hasChangedNames } = reach;
  const pointsIntoChange = ({ diagnostics }: RecordEntry) =>
    diagnostics.some(({ file, notes }) => changes.has(file) || notes.some((note) => changes.has(note.file ?? "")));
  const lacksOnlyFiles = ({ diagnostics, references }: RecordEntry) =>
    diagnostics.length > 0 &&
    diagnostics.every(({ code }) => code === "missing-file") &&
    references.every((reference) => assets.links.typeOf(reference) !== undefined);
  return waiting.filter(
    (record) => users.has(record) || pointsIntoChange(record) || (hasChangedNames && !lacksOnlyFiles(record)),
  );
}
