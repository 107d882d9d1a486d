// Lists the records of a data file with their fields, for an editor's outline.
import type { Range } from "../../../diagnostics/source-text.js";
import { Patch } from "../../../schema/bind/patch.js";
import { placeOf } from "../../../schema/bind/rows.js";
import { headOf, type SourceMap, type TracedValue } from "../../../schema/bind/source-map.js";
import type { FileSymbol } from "../text-service.js";
import { brief } from "./descriptions.js";
import type { WrittenRecord } from "./written-record.js";

export function symbolOfRecord({ read, source, sourceMap, selected }: WrittenRecord): FileSymbol[] {
  if (!read) return [];
  const { key, keyRange, isAbstract, value, traced } = read;
  const nameRange = typeof keyRange === "string" ? { start: traced.node.start, end: traced.node.start } : keyRange;
  const children = symbolsIn(value, sourceMap);
  const kind = isAbstract || selected.listings?.length === 0 ? "template" : "asset";
  const range = around([traced.node, nameRange, ...children.map((child) => child.range)]);
  return [{ name: key, kind, detail: source.type.name, range, nameRange: around([nameRange]), children }];
}

/** Returns a symbol for each member of an object, and for each item of a list that is an object. */
export function symbolsIn(value: unknown, sourceMap: SourceMap): FileSymbol[] {
  if (typeof value !== "object" || value === null || value instanceof Patch) return [];
  return Object.entries(value).flatMap(([name, inner]): FileSymbol[] => {
    const traced = sourceMap.get(value, name);
    const children = symbolsIn(inner, sourceMap);
    if (!traced || (Array.isArray(value) && children.length === 0)) return [];
    const written = rangesOf(traced);
    // A column's name is outside its record, so a field of a table is known by its cells.
    const isInTable = traced.members.some(isColumn);
    const range = around([
      ...(isInTable && children.length > 0 ? [] : written),
      ...children.map((child) => child.range),
    ]);
    const nameRange = isInTable ? range : around([traced.members[0] ?? headOf(traced.node)]);
    return [
      { name, kind: "field", detail: children.length > 0 ? undefined : brief(inner), range, nameRange, children },
    ];
  });
}

function isColumn(member: TracedValue["members"][number]): boolean {
  return placeOf(member) !== undefined;
}

function rangesOf({ node, members }: TracedValue): Range[] {
  return [node, ...members.flatMap((member) => (isColumn(member) ? [member.value] : [member, member.value]))];
}

function around(ranges: readonly Range[]): Range {
  return {
    start: ranges.reduce((least, { start }) => Math.min(least, start), Number.POSITIVE_INFINITY),
    end: ranges.reduce((most, { end }) => Math.max(most, end), 0),
  };
}
