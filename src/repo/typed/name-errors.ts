// The errors in a record's names: a key or an alias that another record has too, and parents that cannot be found.

import { type Diagnostic, error, note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { rulesOf } from "../../formats/document.js";
import type { Assets } from "../assets.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry } from "../catalog-entries.js";
import { hasOnlyAlias } from "../record-names.js";
import type { DeclaredType } from "../setup.js";

export function isInOverlay(type: DeclaredType, entry: RecordEntry): boolean {
  return !!type.sources[entry.owner.source]?.options.overlay;
}

/** Returns an error if an earlier record has the same key. In an overlay, only records of the same source count. */
export function duplicateKeyErrors(assets: Assets, type: DeclaredType, entry: RecordEntry): Diagnostic[] {
  const sameKey = assets.catalogs.get(type.name)?.recordsWithKey(entry.key) ?? [];
  const first = sameKey.find(({ owner }) => !isInOverlay(type, entry) || owner.source === entry.owner.source);
  if (!first || first === entry) return [];
  const isSameRecord = first.owner.file === entry.owner.file && first.owner.source !== entry.owner.source;
  const other = note(
    assets.keyRangeOf(type.name, first),
    isSameRecord ? "two sources in bake.json match this file" : "the other is here",
  );
  const shared = hasOnlyAlias(entry) ? `have the alias ${quote(entry.alias)}` : `are called ${quote(entry.key)}`;
  const message = `two of type ${type.name} ${shared}`;
  const hint = first.owner === entry.owner ? repeatedSectionHint(assets, type, entry) : undefined;
  return [error("duplicate-key", assets.keyRangeOf(type.name, entry), message, other, hint)];
}

function repeatedSectionHint(assets: Assets, type: DeclaredType, entry: RecordEntry): string | undefined {
  const record = assets.resolverOf(type.name, true).record(entry);
  if (!record || record.keyRange !== record.traced.members[0] || !rulesOf(record.traced.node)?.reopensObjects)
    return undefined;
  return 'if this section goes on with the other, give the source "duplicates": "last"';
}

/** Returns an error if an earlier record of the project has the same alias and another key. */
export function duplicateAliasErrors(assets: Assets, type: string, entry: RecordEntry): Diagnostic[] {
  const { names, external } = assets.catalogs.get(type) as Catalog;
  const first = names.aliased(entry.alias);
  if (!first || first.key === entry.key || external?.has(entry) || external?.has(first)) return [];
  const rangeOf = (each: RecordEntry) => assets.resolverOf(type, true).record(each)?.alias?.node ?? each.owner.file;
  const message = `two of type ${type} have the alias ${quote(entry.alias)}`;
  return [error("duplicate-key", rangeOf(entry), message, note(rangeOf(first), "the other is here"))];
}

/** Returns the errors for unknown parents, and for a cycle of parents. */
export function parentErrors(assets: Assets, type: string, entry: RecordEntry): Diagnostic[] {
  const resolver = assets.resolverOf(type, true);
  const unknown =
    resolver.record(entry)?.parents.map(({ key, node }) => assets.links.parentError(type, key, node)) ?? [];
  return [...unknown, resolver.cycles.errorAt(entry)].filter((each) => !!each);
}
