// Finds where a record names other assets: as its parents, and in `x-ref` fields. `bake refs`, renames and removals
// need every key that is written, which is more than the finished asset holds.

import { positionOf } from "../../diagnostics/diagnostic.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { Patch } from "../../schema/bind/patch.js";
import { rangeOfValue, type TracedValue } from "../../schema/bind/source-map.js";
import { referencePrefixesOf } from "../../schema/node.js";
import type { Schema } from "../../schema/schemas.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import type { KeyUse } from "../asset-kind.js";
import type { Assets, AssetWithPositions } from "../assets.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry, Reference } from "../catalog-entries.js";
import { referenceOf } from "../choose-links.js";
import { meaningOf } from "../reference-meaning.js";
import type { SourceRecord } from "../sources/read-source.js";

export function keysUsedBy(assets: Assets, type: string, entry: RecordEntry): KeyUse[] {
  const resolver = assets.resolverOf(type, true);
  const record = resolver.record(entry);
  if (!record) return [];
  const asset = assets.withPositions(type, entry);
  const hasLayers = resolver.layersOf(entry).length > 0;
  const canNarrow = !!asset?.checked && !record.hasPatchesInLists;
  const finder = new WrittenKeyFinder(assets, resolver.type.schema, canNarrow);
  finder.walk(record.value, asset?.value, resolver.type.shape, [], record.traced, !!asset?.checked && !hasLayers);
  const parents = parentUses(record, type, assets.catalogs.get(type) as Catalog);
  const uses = [...parents, ...(asset ? validatedUses(asset, record) : []), ...finder.uses];
  // An asset with layers is walked as if validation had seen none of it, so some uses are found twice.
  const idOf = (use: KeyUse) => JSON.stringify([positionOf(use.range), use.reference]);
  return hasLayers ? [...new Map(uses.map((use) => [idOf(use), use])).values()] : uses;
}

function parentUses(record: SourceRecord, type: string, catalog: Catalog): KeyUse[] {
  const { names } = catalog;
  // The alias of a replaced external record is no use of the asset that has taken its key.
  const isReplaced = (parent: RecordEntry | undefined) => !!parent && catalog.get(parent.key) !== parent;
  const current = record.parents.filter(({ key }) => !isReplaced(names.parent(key)));
  return current.map(({ key, node }): KeyUse => {
    const traced = { node, members: [], splitFrom: node.kind === "text" && node.syntax === "item" ? node : undefined };
    const reference: Reference = [names.parent(key)?.key ?? key, type];
    const written = { text: key, prefix: "" };
    return {
      reference,
      written,
      isParent: true,
      isByAlias: names.isAlias(key),
      path: [],
      range: node,
      traced,
      atName: false,
    };
  });
}

/** Returns the references that validation found in the finished asset, which include inherited ones and defaults. */
function validatedUses({ checked, value, sourceMap }: AssetWithPositions, record: SourceRecord): KeyUse[] {
  const links = checked?.links.filter(({ targets }) => targets) ?? [];
  return links.map((link): KeyUse => {
    const { origin, path, atName, written } = link;
    const reference = referenceOf(link);
    if (!origin)
      return { ...valueUse(reference, path, sourceMap.along(value, path).at(-1) ?? record.traced, atName), written };
    return { reference, isParent: false, path, range: origin.node.rangeOf("default"), traced: undefined, atName };
  });
}

function valueUse(reference: Reference, path: Path, traced: TracedValue, atName: boolean): KeyUse {
  return { reference, isParent: false, path, range: rangeOfValue(traced, atName), traced, atName };
}

/** Finds the keys that validation never sees: those in a template, and those that an operator or a layer removes. */
class WrittenKeyFinder {
  readonly uses: KeyUse[] = [];

  /** `canNarrow` is true if the record's finished values can tell which branch of a schema they match. */
  constructor(
    private readonly assets: Assets,
    private readonly schema: Schema | undefined,
    private readonly canNarrow: boolean,
  ) {}

  /**
   * Walks `own`, a value as the record writes it. `resolved` is the same value after inheritance, and `isValidated` is
   * true if validation has already found the keys in it.
   */
  walk(own: unknown, resolved: unknown, shape: Shape, path: Path, traced: TracedValue, isValidated: boolean): void {
    if (own instanceof Patch) {
      for (const step of own.steps) {
        const { operator, operand } = step;
        if (operator === "unset") continue;
        const inner = shape.list && !Array.isArray(operand) && operator !== undefined ? shape.item(0) : shape;
        this.walk(operand, resolved, inner, path, step.traced, isValidated && operator !== "remove");
      }
    } else if (typeof own === "object" && own !== null) {
      this.walkMembers(own, resolved, shape, path, traced, isValidated);
    } else if (!isValidated && ["string", "number", "bigint"].includes(typeof own)) {
      this.addIfKey(own, shape, path, traced, false);
    }
  }

  private walkMembers(
    own: object,
    resolved: unknown,
    shape: Shape,
    path: Path,
    traced: TracedValue,
    isValidated: boolean,
  ): void {
    const { schema, assets } = this;
    const value = isMembers(resolved) ? resolved : own;
    // Only a finished value tells its branch, since a child may complete a template in any way.
    const branch = this.canNarrow && schema && value === resolved ? schema.narrowToValue(shape, value) : shape;
    const nameSchemas = branch.alternatives.map(({ nodes }) => nodes.flatMap((node) => node.propertyNames ?? []));
    const nameShape = isMembers(own) && shape.shapes.of(nameSchemas);
    for (const [name, member] of Object.entries(own)) {
      const step = Array.isArray(own) ? Number(name) : name;
      const memberPath = [...path, step];
      const tracedMember = assets.sourceMap.get(own, step) ?? traced;
      if (nameShape && (!isValidated || childOf(resolved, name) === undefined))
        this.addIfKey(name, nameShape, memberPath, tracedMember, true);
      const resolvedMember = Array.isArray(own) ? member : childOf(resolved, step);
      this.walk(member, resolvedMember, innerShape(branch, value, step), memberPath, tracedMember, isValidated);
    }
  }

  private addIfKey(key: unknown, shape: Shape, path: Path, traced: TracedValue, atName: boolean): void {
    const { targets, prefixes, choice } = this.schema?.linkSpecOf(shape, key) ?? {};
    if (!targets) return;
    const text = String(key);
    const { kind, key: meant, prefix } = meaningOf({ text, targets, prefixes }, this.assets.catalogs);
    if (kind === "asset" || (!choice && kind !== "external"))
      this.uses.push({ ...valueUse([meant, ...targets], path, traced, atName), written: { text, prefix } });
  }
}

export function possibleUsers(
  assets: Assets,
  userType: string,
  catalog: Catalog,
  type: string,
  keys: ReadonlySet<string>,
): RecordEntry[] {
  const resolver = assets.resolverOf(userType);
  const refers = refersTo(resolver.type.schema, type);
  const mayBeKey = keyTest(assets.catalogs.get(type) as Catalog, keys, resolver.type.schema);
  const isParent = (name: string) => keys.has(catalog.names.parent(name)?.key ?? name);
  return [...catalog.records()].filter((entry) => {
    if (catalog.replacedWithKey(entry.key).includes(entry)) return false;
    if (userType === type && entry.parents.some(isParent)) return true;
    if (!refers) return false;
    if (entry.references.some(([each]) => keys.has(each))) return true;
    // The catalog has only the references of finished assets. Those of a template or an external record, and those that
    // an operator or a layer removes, are found only by reading the record.
    const mayHaveMore = entry.isAbstract || entry.parents.length > 0 || catalog.recordsWithKey(entry.key).length !== 1;
    return (mayHaveMore || catalog.isExternal(entry.key)) && mentions(resolver.record(entry)?.value, mayBeKey);
  });
}

export function refersTo(schema: Schema | undefined, type: string): boolean {
  return !!schema?.setsVariables || !!schema?.nodes.some((node) => [node.keywords["x-ref"]].flat().includes(type));
}

/** Returns a test for the texts that may mean one of the keys, in a field of this schema. */
function keyTest({ names }: Catalog, keys: ReadonlySet<string>, schema: Schema | undefined): (text: string) => boolean {
  const folded = new Set(Array.from(keys, (key) => names.fold(key)));
  const prefixes = schema?.nodes.flatMap((node) => referencePrefixesOf([node])) ?? [];
  const starts = [...new Set([0, ...prefixes.map(({ length }) => length)])];
  return (text) => starts.some((start) => folded.has(names.fold(text.normalize("NFC").slice(start))));
}

function mentions(value: unknown, mayBeKey: (text: string) => boolean): boolean {
  if (value instanceof Patch) return value.steps.some(({ operand }) => mentions(operand, mayBeKey));
  if (typeof value !== "object" || value === null) return mayBeKey(String(value));
  return Object.entries(value).some(([name, member]) => mayBeKey(name) || mentions(member, mayBeKey));
}
