// Guesses whether a file holds many records, and if so, where they are and which field is their key.
import { type GroupNode, isAttribute, isGroup, type Node } from "../formats/document.js";
import type { SourceOptions } from "../repo/project-file.js";
import { toPointer } from "../runtime/format/data/paths.js";

/** The names that a key field may have, in any letter case, the likeliest first. */
const KEY_NAMES = ["id", "key", "name"];

export interface FoundRecords {
  /** The source options that select the records. */
  readonly options: Pick<SourceOptions, "records" | "key">;
  readonly records: readonly Node[];
  readonly keys: readonly unknown[];
}

/** Returns the records in the node at `path`, or undefined if the node looks like one asset. */
export function findRecords(node: Node, path: readonly string[]): FoundRecords | undefined {
  const keyed = (step: string, records: readonly Node[]) => {
    const key = keyFieldOf(records);
    if (key === undefined) return undefined;
    return {
      options: { records: toPointer([...path, step]), key },
      records,
      keys: records.flatMap((record) => valuesOf(record, key)),
    };
  };
  if (node.kind === "list") return keyed("*", node.items);
  if (!isGroup(node)) return undefined;
  const members = node.members.filter(({ name }) => name !== "$schema");
  const values = members.map(({ value }) => value);
  const [first] = members;
  if (!first) return undefined;
  // Repeated members count as records only if there is nothing beside them, since that would be left out of the build.
  if (members.every(({ name }) => name === first.name) && node.rules.repeatsNames && !isAttribute(first)) {
    const isWrapper = members.length === 1 && node.kind === "element";
    return (
      (isWrapper ? findRecords(first.value, [...path, first.name]) : undefined) ??
      (members.length > 1 || node.kind === "element" ? keyed(first.name, values) : undefined)
    );
  }
  if (members.length === 1)
    return first.value.kind === "list" ? findRecords(first.value, [...path, first.name]) : undefined;
  if (node.kind === "element" || !areMostlyDistinct(members.map(({ name }) => name)) || !areAlike(values))
    return undefined;
  return { options: { records: toPointer([...path, "*"]) }, records: values, keys: members.map(({ name }) => name) };
}

/** Tells whether the values could be keys. A few repeats are taken for mistakes, which the build will report. */
function areMostlyDistinct(keys: readonly unknown[]): boolean {
  const repeats = keys.length - new Set(keys).size;
  return repeats === 0 || (keys.length > 2 && repeats <= Math.max(1, keys.length / 20));
}

/** Tells whether at least half of the records share half of their field names with the record before them. */
function areAlike(records: readonly Node[]): boolean {
  if (!records.every(isGroup)) return false;
  const sharing = (record: GroupNode, i: number) =>
    overlap(fieldNamesOf([record]), fieldNamesOf([records.at(i - 1) as Node])) >= 0.5;
  return records.filter(sharing).length >= records.length / 2;
}

/** Returns the fraction of the smaller set that is also in the other. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((name) => b.has(name)).length / Math.max(1, Math.min(a.size, b.size));
}

function valuesOf(record: Node, field: string): unknown[] {
  const values = isGroup(record) ? record.members.filter(({ name }) => name === field).map(({ value }) => value) : [];
  return values.map((value) =>
    value.kind === "literal" ? value.value : value.kind === "text" ? value.text : isGroup(value) && value.text?.text,
  );
}

function keyFieldOf(records: readonly Node[]): string | undefined {
  const names = [...fieldNamesOf(records.slice(0, 1))];
  return KEY_NAMES.flatMap((wanted) => names.filter((name) => name.toLowerCase() === wanted)).find((name) => {
    const keys = records.map((record) => valuesOf(record, name));
    return keys.every(([key, second]) => (key || key === 0) && second === undefined) && areMostlyDistinct(keys.flat());
  });
}

export function fieldNamesOf(records: readonly Node[]): Set<string> {
  return new Set(records.flatMap((record) => (isGroup(record) ? record.members.map(({ name }) => name) : [])));
}
