// Where each of an asset's values comes from.
import { positionOf } from "../diagnostics/diagnostic.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import { isDerived } from "../formats/document.js";
import type { RecordEntry } from "../repo/catalog.js";
import type { Project } from "../repo/project.js";
import { isMembers } from "../runtime/format/data/members.js";
import type { Origin } from "../runtime/format/data/origin.js";
import { childOf, fromPointer, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { rangeOfValue, type TracedValue } from "../schema/bind/source-map.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape } from "../schema/shape/walk.js";
import type { AssetEntry } from "./find.js";

export interface TracedAsset {
  /** With its defaults. A template's operators that wait for a value stand as `{ $add: 5 }`. */
  readonly value: unknown;
  /** By JSON pointer, for every value in it. */
  readonly origins: Record<string, Origin>;
}

/** Undefined if the asset cannot be resolved. */
export function trace(project: Project, { type, entry }: AssetEntry): TracedAsset | undefined {
  const asset = project.assets.located(type, entry);
  if (!asset) return undefined;
  const writers = writersOf(project, { type, entry });
  const origins: Record<string, Origin> = {};
  const ofStep = (site: TracedValue): Origin => {
    const { operation } = site;
    const range = rangeOfValue(site);
    const writer = writers.get(idOf(range)) ?? { key: entry.key, isImported: false };
    return {
      kind: writer.key === entry.key ? "own" : "inherited",
      record: writer.key,
      ...positionOf(range),
      ...((writer.isImported || isDerived(site)) && { isReadOnly: true }),
      ...(operation && { operator: operation.operator, operand: shown(operation.operand) }),
    };
  };
  const originOf = (site: TracedValue): Origin => {
    const before: Origin[] = [];
    for (let step = site.operation?.before; step; step = step.operation?.before) before.push(ofStep(step));
    return { ...ofStep(site), ...(before.length > 0 && { before }) };
  };
  const walk = (value: unknown, written: unknown, shape: Shape, path: Path, origin: Origin) => {
    origins[toPointer(path)] = origin;
    if (typeof value !== "object" || value === null || value instanceof Patch) return;
    for (const [name, member] of Object.entries(value)) {
      const step = Array.isArray(value) ? Number(name) : name;
      const inner = innerShape(shape, value, step);
      const site = asset.sourceMap.get(written, step);
      const isDefault = childOf(written, step) === undefined;
      walk(
        member,
        childOf(written, step),
        inner,
        [...path, step],
        site ? originOf(site) : isDefault ? originOfDefault(inner, origin) : origin,
      );
    }
  };
  const value = asset.checked?.value ?? asset.value;
  walk(value, asset.value, project.assets.lineage(type).type.shape, [], originOf(asset.record.site));
  return { value: shown(value), origins };
}

/** With what an editor shows too: which plugin made a value, and which parent's value an own one hides. */
export function traceForTool(project: Project, assetEntry: AssetEntry): TracedAsset | undefined {
  const traced = trace(project, assetEntry);
  const catalog = project.catalogs.get(assetEntry.type);
  const lineage = project.assets.lineage(assetEntry.type, true);
  const parents = assetEntry.entry.parents.toReversed().flatMap((key) => catalog?.get(key) ?? []);
  const pluginOf = ({ record = "", file = "" }: Origin) => {
    const owner = catalog?.claimsOf(record).find((each) => each.owner.file === file)?.owner ?? assetEntry.entry.owner;
    const source = lineage.type.sources[owner.source];
    return (source?.importers.find(([extension]) => file.toLowerCase().endsWith(extension))?.[1] ?? source?.transform)
      ?.file;
  };
  for (const [pointer, origin] of Object.entries(traced?.origins ?? {})) {
    // An object is merged with its parent's, so only its fields can override.
    const hides = (parent: RecordEntry) => {
      const theirs = valueAt(lineage.resolve(parent)?.value, fromPointer(pointer));
      return theirs !== undefined && (!isMembers(theirs) || !!origin.operator);
    };
    const overrides = origin.kind === "own" && pointer !== "" ? parents.find(hides)?.key : undefined;
    const more = {
      ...(overrides !== undefined && { overrides }),
      ...(origin.isReadOnly && { plugin: pluginOf(origin) }),
    };
    if (traced && Object.keys(more).length > 0) traced.origins[pointer] = { ...origin, ...more };
  }
  for (const [path, site] of unsetsIn(lineage.record(assetEntry.entry)?.value, [])) {
    const overrides = parents.find((parent) => valueAt(lineage.resolve(parent)?.value, path) !== undefined)?.key;
    if (traced && overrides !== undefined)
      traced.origins[toPointer(path)] ??= {
        kind: "own",
        operator: "unset",
        overrides,
        ...positionOf(rangeOfValue(site)),
      };
  }
  return traced;
}

function unsetsIn(own: unknown, path: Path): [Path, TracedValue][] {
  const last = own instanceof Patch ? own.steps.at(-1) : undefined;
  if (last) return last.operator === "unset" ? [[path, last.site]] : [];
  return isMembers(own) ? Object.entries(own).flatMap(([name, inner]) => unsetsIn(inner, [...path, name])) : [];
}

function originOfDefault(shape: Shape, outer: Origin): Origin {
  const node = shape.alternatives.flatMap(({ nodes }) => nodes).find(({ keywords }) => keywords.default !== undefined);
  return outer.kind === "default" && !node
    ? outer
    : { kind: "default", ...(node && positionOf(node.rangeOf("default"))) };
}

function idOf({ source, start }: SourceRange): string {
  return `${start} ${source.file}`;
}

/** The record, among the asset and its ancestors, that wrote each place. */
function writersOf({ assets, catalogs }: Project, { type, entry }: AssetEntry) {
  const lineage = assets.lineage(type, true);
  const writers = new Map<string, { key: string; isImported: boolean }>();
  const records = new Set([entry]);
  for (const member of records) {
    for (const parent of member.parents.flatMap((key) => catalogs.get(type)?.get(key) ?? [])) records.add(parent);
    for (const layer of lineage.layersOf(member)) records.add(layer);
    const writer = { key: member.key, isImported: !lineage.file(member.owner).format };
    const visit = (value: unknown, site: TracedValue | undefined) => {
      if (site && !writers.has(idOf(rangeOfValue(site)))) writers.set(idOf(rangeOfValue(site)), writer);
      if (value instanceof Patch) for (const step of value.steps) visit(step.operand, step.site);
      else if (typeof value === "object" && value !== null)
        for (const [name, inner] of Object.entries(value)) visit(inner, assets.sourceMap.get(value, name));
    };
    const record = lineage.record(member);
    visit(record?.value, record?.site);
  }
  return writers;
}

/** As plain data. A value that could not be read is null. */
export function shown(value: unknown): unknown {
  if (value instanceof Patch)
    return Object.fromEntries(
      value.steps.map(({ operator, operand }) => [`$${operator ?? "replace"}`, shown(operand)]),
    );
  if (Array.isArray(value)) return value.map(shown);
  if (typeof value !== "object" || value === null) return typeof value === "symbol" ? null : value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, shown(member)]));
}
