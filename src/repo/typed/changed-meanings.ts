// Finds the records whose baked keys are out of date, because a key came or went after they were evaluated.
import { isDeepStrictEqual } from "node:util";
import type { Catalog } from "../catalog.js";
import type { InexactReference, RecordEntry } from "../catalog-entries.js";
import { isInexact } from "../meant-keys.js";
import { meaningOf } from "../reference-meaning.js";

/** Returns each such record with the text of one reference whose meaning changed. Call this once all keys are known. */
export function changedMeanings(
  catalog: Catalog,
  candidates: Iterable<RecordEntry>,
  catalogs: ReadonlyMap<string, Catalog>,
): Map<RecordEntry, string> {
  // An exact key whose asset was only read after the reference was baked rightly, and need not be looked at again.
  const isSettled = ({ meaning, ...reference }: InexactReference) =>
    meaning.kind === "unknown" && meaning.prefix === "" && !isInexact(reference, catalogs);
  const changed = new Map<RecordEntry, string>();
  for (const record of candidates) {
    if (!catalog.withInexactReferences.has(record)) continue;
    const left = record.inexactReferences?.filter((each) => !isSettled(each)) ?? [];
    const outdated = left.find((each) => !isDeepStrictEqual(each.meaning, meaningOf(each, catalogs)));
    if (outdated) changed.set(record, outdated.text);
    else if (left.length !== record.inexactReferences?.length)
      catalog.setResult(record, { ...record, inexactReferences: left.length > 0 ? left : undefined });
  }
  return changed;
}
