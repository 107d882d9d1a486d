// This file finds where each of an asset's values comes from: its own record, an ancestor, an operator or a schema's
// default. `bake explain`, `bake diff` and the studio show these origins.
import { positionOf } from "../diagnostics/diagnostic.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import { isDerived } from "../formats/document.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import { matchItems } from "../repo/inherit/list-items.js";
import type { Project } from "../repo/project.js";
import { isMembers } from "../runtime/format/data/members.js";
import { oncePer } from "../runtime/format/data/once-per.js";
import type { Origin } from "../runtime/format/data/origin.js";
import { childOf, fromPointer, type Path, toPointer } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { rangeOfValue, type TracedValue } from "../schema/bind/source-map.js";
import { mergeRuleOf } from "../schema/shape/merge-rule.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape } from "../schema/shape/walk.js";
import type { AssetEntry } from "./find.js";

export interface TracedAsset {
  /** The asset's value with its defaults. A template's operator with nothing to act on shows as `{ $add: 5 }`. */
  readonly value: unknown;
  /** The origin of every value in the asset, by JSON pointer. */
  readonly origins: Record<string, Origin>;
}

/** Returns undefined if the asset cannot be resolved. */
export function trace(project: Project, { type, entry }: AssetEntry): TracedAsset | undefined {
  const asset = project.assets.withPositions(type, entry);
  if (!asset) return undefined;
  const writers = writersOf(project, { type, entry });
  const origins: Record<string, Origin> = {};
  const originOfStep = (traced: TracedValue): Origin => {
    const { operation } = traced;
    const range = rangeOfValue(traced);
    const writer = writers.get(idOf(range)) ?? { key: entry.key, isOwn: true, isImported: false };
    return {
      kind: writer.isOwn ? "own" : "inherited",
      record: writer.key,
      ...positionOf(range),
      ...((writer.isImported || isDerived(traced)) && { isReadOnly: true }),
      ...(operation && { operator: operation.operator, operand: toPlainData(operation.operand) }),
    };
  };
  const originOf = (traced: TracedValue): Origin => {
    const before: Origin[] = [];
    for (let step = traced.operation?.before; step; step = step.operation?.before) before.push(originOfStep(step));
    return { ...originOfStep(traced), ...(before.length > 0 && { before }) };
  };
  const walk = (value: unknown, written: unknown, shape: Shape, path: Path, origin: Origin) => {
    origins[toPointer(path)] = origin;
    if (typeof value !== "object" || value === null || value instanceof Patch) return;
    for (const [name, member] of Object.entries(value)) {
      const step = Array.isArray(value) ? Number(name) : name;
      const inner = innerShape(shape, value, step);
      const traced = asset.sourceMap.get(written, step);
      const isDefault = childOf(written, step) === undefined;
      walk(
        member,
        childOf(written, step),
        inner,
        [...path, step],
        traced ? originOf(traced) : isDefault ? originOfDefault(inner, origin) : origin,
      );
    }
  };
  const value = asset.checked?.value ?? asset.value;
  walk(value, asset.value, project.assets.resolverOf(type).type.shape, [], originOf(asset.record.traced));
  return { value: toPlainData(value), origins };
}

/** Adds to `trace` what an editor shows too: which plugin made a value, and which parent's value an own one hides. */
export function traceForTool(project: Project, assetEntry: AssetEntry): TracedAsset | undefined {
  const result = trace(project, assetEntry);
  if (!result) return undefined;
  const { origins } = result;
  const catalog = project.catalogs.get(assetEntry.type);
  const resolver = project.assets.resolverOf(assetEntry.type, true);
  const parents = catalog?.names.parentsOf(assetEntry.entry).reverse() ?? [];
  const inheritedAt = inheritedValueFinder(result.value, resolver.type.shape);
  const pluginOf = ({ record = "", file = "" }: Origin) => {
    const owner =
      catalog?.recordsWithKey(record).find((each) => each.owner.file === file)?.owner ?? assetEntry.entry.owner;
    const source = resolver.type.sources[owner.source];
    return (source?.importers.find(([extension]) => file.toLowerCase().endsWith(extension))?.[1] ?? source?.transform)
      ?.file;
  };
  for (const [pointer, origin] of Object.entries(origins)) {
    // An object is merged with its parent's, so only its fields can override.
    const hides = (parent: RecordEntry) => {
      const resolved = resolver.resolve(parent);
      const path = fromPointer(pointer);
      if (!resolved || path[0] === resolved.record.keyField) return false;
      const theirs = inheritedAt(resolved.value, path);
      return theirs !== undefined && (!isMembers(theirs) || !!origin.operator);
    };
    const overrides = origin.kind === "own" && pointer !== "" ? parents.find(hides)?.key : undefined;
    const more = {
      ...(overrides !== undefined && { overrides }),
      ...(origin.isReadOnly && { plugin: pluginOf(origin) }),
    };
    if (Object.keys(more).length > 0) origins[pointer] = { ...origin, ...more };
  }
  return result;
}

/**
 * Returns a function that finds the part of a parent's value which the asset's value at a path meets. An item of a list
 * with `x-merge` meets the item with the same key, at whatever index, and an appended item meets none.
 */
function inheritedValueFinder(value: unknown, root: Shape): (parent: unknown, path: readonly string[]) => unknown {
  const matchesOf = oncePer((own: unknown[]) =>
    oncePer((theirs: unknown[]) => oncePer((shape: Shape) => matchItems(theirs, own, mergeRuleOf(shape)?.by))),
  );
  return (parent, path) => {
    let [own, theirs, shape] = [value, parent, root];
    for (const name of path) {
      const step = Array.isArray(own) ? Number(name) : name;
      const at =
        Array.isArray(own) && Array.isArray(theirs) && mergeRuleOf(shape)
          ? matchesOf(own)(theirs)(shape)[Number(name)]
          : step;
      if (at === undefined || theirs === undefined) return undefined;
      [own, theirs, shape] = [childOf(own, step), childOf(theirs, at), innerShape(shape, own, step)];
    }
    return theirs;
  };
}

function originOfDefault(shape: Shape, outer: Origin): Origin {
  const node = shape.alternatives.flatMap(({ nodes }) => nodes).find(({ keywords }) => keywords.default !== undefined);
  return outer.kind === "default" && !node
    ? outer
    : { kind: "default", ...(node && positionOf(node.rangeOf("default"))) };
}

function idOf({ source, start }: SourceRange): string {
  // Two sources that read different sheets of a workbook have different texts of it.
  return `${start} ${source.file} ${source.cellAt(start)?.sheet ?? ""}`;
}

/** Maps each written value, by `idOf` its range, to the record that wrote it: the asset, an ancestor or a layer. */
function writersOf({ assets, catalogs }: Project, { type, entry }: AssetEntry) {
  const resolver = assets.resolverOf(type, true);
  const writers = new Map<string, { key: string; isOwn: boolean; isImported: boolean }>();
  const records = new Set([entry]);
  for (const member of records) {
    for (const parent of catalogs.get(type)?.names.parentsOf(member) ?? []) records.add(parent);
    for (const layer of resolver.layersOf(member)) records.add(layer);
    // An asset may extend the external record that it replaces, which has the same key.
    const isOwn = catalogs.get(type)?.baseOf(member) === catalogs.get(type)?.baseOf(entry);
    const writer = { key: member.key, isOwn, isImported: !resolver.file(member.owner).format };
    const visit = (value: unknown, traced: TracedValue | undefined) => {
      if (traced && !writers.has(idOf(rangeOfValue(traced)))) writers.set(idOf(rangeOfValue(traced)), writer);
      if (value instanceof Patch) for (const step of value.steps) visit(step.operand, step.traced);
      else if (typeof value === "object" && value !== null)
        for (const [name, inner] of Object.entries(value)) visit(inner, assets.sourceMap.get(value, name));
    };
    const record = resolver.record(member);
    visit(record?.value, record?.traced);
  }
  return writers;
}

/** Returns a value as plain data. An operator becomes `{ $add: 5 }`, and an unreadable value becomes null. */
export function toPlainData(value: unknown): unknown {
  if (value instanceof Patch)
    return Object.fromEntries(
      value.steps.map(({ operator, operand }) => [`$${operator ?? "replace"}`, toPlainData(operand)]),
    );
  if (Array.isArray(value)) return value.map(toPlainData);
  if (typeof value !== "object" || value === null) return typeof value === "symbol" ? null : value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, toPlainData(member)]));
}
