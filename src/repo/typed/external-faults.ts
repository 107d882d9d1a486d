// Picks out the errors of external sources that keep a baked asset from being right. The rest are never reported, since
// the project's authors cannot mend them.
import { type Diagnostic, isError, positionRangeOf } from "../../diagnostics/diagnostic.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import type { TracedValue } from "../../schema/bind/source-map.js";
import { holdsInvalid } from "../../schema/path-diagnostic.js";
import type { Assets, AssetWithPositions } from "../assets.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry } from "../catalog-entries.js";
import type { InheritanceResolver } from "../inherit/resolver.js";
import type { SourceRecord } from "../sources/read-source.js";
import { isOneAsset } from "../sources/source-of-file.js";

/** Returns the records, and all that they take values from: their ancestors, and the layers of each. */
function withAncestors(resolver: InheritanceResolver, catalog: Catalog, start: Iterable<RecordEntry>): RecordEntry[] {
  const found = new Set(start);
  for (const entry of found) {
    for (const parent of catalog.names.parentsOf(entry)) found.add(parent);
    for (const layer of resolver.layersOf(entry)) found.add(layer);
  }
  return [...found];
}

/** Returns the external records that give an asset values. Those of a patched asset include its own first record. */
export function externalAncestors(assets: Assets, type: string, entry: RecordEntry): RecordEntry[] {
  const catalog = assets.catalogs.get(type) as Catalog;
  const { external } = catalog;
  return external ? withAncestors(assets.resolverOf(type), catalog, [entry]).filter((each) => external.has(each)) : [];
}

/** Tells, without reading a file, whether `inheritedErrors` could find something for an asset with this value. */
export function mayInheritErrors(assets: Assets, type: string, entry: RecordEntry, value: unknown): boolean {
  if (!assets.catalogs.get(type)?.external) return false;
  return (
    holdsInvalid(value) || externalAncestors(assets, type, entry).some(({ owner }) => owner.diagnostics.length > 0)
  );
}

/** Returns the errors from reading and merging an asset's external ancestors, less those of values that it replaces. */
export function inheritedErrors(assets: Assets, type: string, entry: RecordEntry, asset: AssetWithPositions) {
  const resolver = assets.resolverOf(type, true);
  const ancestors = externalAncestors(assets, type, entry).map((ancestor) => {
    const isMergedAlone = ancestor !== entry && !resolver.isLayer(ancestor);
    const ofMerging = (isMergedAlone && resolver.resolve(ancestor)?.diagnostics) || [];
    const errors = [...ancestor.owner.diagnostics, ...ofMerging].filter(isError);
    const record = resolver.record(ancestor) as SourceRecord;
    const isWholeFile = isOneAsset(resolver.type.sources[ancestor.owner.source], ancestor.owner.file);
    const reaching = errors.filter((error) => {
      const holder = holderOf(asset, record.value, error);
      return holder ? !isReplaced(asset, holder) : isWholeFile || isWithin(error, record.traced);
    });
    return { errors, reaching };
  });
  const reaching = ancestors.flatMap((each) => each.reaching);
  if (reaching.length > 0 || !holdsInvalid(asset.value)) return reaching;
  // An invalid value keeps the asset out of the build, which must never happen without an error.
  const hasOwnCause = withAncestors(resolver, assets.catalogs.get(type) as Catalog, [entry]).some(
    (each) =>
      !resolver.type.sources[each.owner.source]?.options.external &&
      [...each.owner.diagnostics, ...(resolver.resolve(each)?.diagnostics ?? [])].some(isError),
  );
  return hasOwnCause ? [] : ancestors.flatMap(({ errors }) => errors);
}

interface Holder {
  readonly path: Path;
  readonly traced: TracedValue;
}

/** Finds the innermost field of a written value whose text holds the error. */
function holderOf(
  asset: AssetWithPositions,
  written: unknown,
  error: Diagnostic,
  above: Path = [],
): Holder | undefined {
  for (const [name, member] of isMembers(written) ? Object.entries(written) : []) {
    const path = [...above, name];
    const inner = holderOf(asset, member, error, path);
    if (inner) return inner;
    const traced = asset.sourceMap.get(written, name);
    if (traced && isWithin(error, traced)) return { path, traced };
  }
  return undefined;
}

function isReplaced({ value, sourceMap }: AssetWithPositions, { path, traced }: Holder): boolean {
  if (path.some((_, i) => typeof valueAt(value, path.slice(0, i + 1)) === "symbol")) return false;
  const finished = valueAt(value, path);
  if (finished === undefined) return true;
  const last = sourceMap.along(value, path).at(-1);
  // An object is merged with the inherited one, and an operator builds on the inherited value.
  return last?.node !== traced.node && !last?.operation && !isMembers(finished);
}

function isWithin({ file, sheet, line, column }: Diagnostic, { node, members }: TracedValue): boolean {
  const holds = (range: SourceRange) => {
    const at = positionRangeOf(range);
    return (
      at.file === file &&
      at.sheet === sheet &&
      (line - at.line || column - at.column) >= 0 &&
      (at.endLine - line || at.endColumn - column) >= 0
    );
  };
  return holds(node) || members.some((member) => holds(member) || holds(member.value));
}

/** Returns the errors of the external files whose keys cannot be read, and that may hold one that is needed. */
export function errorsHidingNeededKeys(assets: Assets, type: string, catalog: Catalog): Diagnostic[] {
  const { external } = catalog;
  const hiding = [...catalog.filesHidingKeys].filter((owner) => external?.has({ owner }));
  if (!external || hiding.length === 0) return [];
  const own = [...catalog.records()].flatMap((entry) => (external.has(entry) ? [] : (catalog.get(entry.key) ?? [])));
  const used = withAncestors(assets.resolverOf(type), catalog, own);
  const missing = new Set(used.flatMap(({ parents }) => parents.filter((name) => !catalog.names.parent(name))));
  // An overlay's record that has nothing to patch is taken for a new asset, though its base may be in such a file.
  for (const entry of own) if (external.roles[entry.owner.source]?.overlay) missing.add(entry.key);
  for (const other of assets.catalogs.values())
    for (const { references, inexactReferences = [] } of other.records()) {
      // Such a file may spell an external key in another letter case, and that spelling is what must be baked.
      for (const { targets, meaning } of catalog.names.rules?.ignoreCase ? inexactReferences : [])
        if (meaning.kind === "external" && targets?.includes(type)) missing.add(meaning.key);
      for (const reference of references)
        if (reference.includes(type, 1) && assets.links.typeOf(reference) === undefined) missing.add(reference[0]);
    }
  return hiding.flatMap(({ source, file, diagnostics }) => {
    // The file may also replace or patch a record of an earlier external source, or take its alias.
    const earlier = used
      .filter((entry) => external.has(entry) && entry.owner.source < source)
      .flatMap(({ key, alias }) => [key, alias ?? key]);
    return [...missing, ...earlier].some((key) => assets.links.mayMention(type, file, key)) ? diagnostics : [];
  });
}
