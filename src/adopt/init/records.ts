// Defines what `init` knows of a record before there is a schema, and compares records by the names of their fields.
import { positionOf } from "../../diagnostics/diagnostic.js";
import { formatPosition } from "../../diagnostics/print.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { asTyped, isGroup, type Member, type Node } from "../../formats/document.js";
import { splitText } from "../../formats/split-text.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { shareOf } from "./collect.js";

export interface RecordProfile {
  readonly node: Node;
  /** The name of the member or section that holds the record. List items and elements have none. */
  readonly name: string | undefined;
  readonly fields: ReadonlyMap<string, readonly Member[]>;
}

export function profileOf(node: Node, name?: string): RecordProfile {
  return { node, name, fields: groupBy(isGroup(node) ? node.members : [], (member) => member.name) };
}

/** Returns a plain value as text, or undefined for an object, a list or null. */
export function textOf(node: Node): string | undefined {
  if (node.kind === "literal") return node.value === null ? undefined : String(asTyped(node));
  if (node.kind === "text") return node.text;
  return isGroup(node) && node.members.length === 0 ? node.text?.text : undefined;
}

/** Returns the field's value, if the record gives it once and it is plain and not empty. */
export function valueIn(record: RecordProfile, field: string): string | undefined {
  const members = record.fields.get(field);
  return (members?.length === 1 && textOf((members[0] as Member).value)) || undefined;
}

/** Returns the field's plain values, which may be written as a list. */
export function valuesIn(record: RecordProfile, field: string): string[] {
  const nodes = (record.fields.get(field) ?? []).flatMap(({ value }): readonly Node[] => {
    const node = value.kind === "element" ? (value.text ?? value) : value;
    return node.kind === "list" ? node.items : node.kind === "text" && !node.quoted ? splitText(node, ",") : [node];
  });
  return nodes.flatMap((node) => textOf(node) || []);
}

/** How many records have each field, or what fraction of them. */
export type FieldCounts = ReadonlyMap<string, number>;

export function countFields(records: readonly RecordProfile[], weight = 1): FieldCounts {
  const counts = new Map<string, number>();
  for (const { fields } of records)
    for (const name of fields.keys()) counts.set(name, (counts.get(name) ?? 0) + weight);
  return counts;
}

export function sumCounts(all: readonly FieldCounts[]): FieldCounts {
  const sum = new Map<string, number>();
  for (const counts of all) for (const [name, count] of counts) sum.set(name, (sum.get(name) ?? 0) + count);
  return sum;
}

function dot(a: FieldCounts, b: FieldCounts): number {
  if (a.size > b.size) return dot(b, a);
  let sum = 0;
  for (const [name, count] of a) sum += count * (b.get(name) ?? 0);
  return sum;
}

/** Returns the cosine of two counts: 1 if the same fields are equally common in both, and 0 if they share none. */
export function similarity(a: FieldCounts, b: FieldCounts): number {
  const shared = dot(a, b);
  return shared && shared / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Returns the similarity of each count to the sum of all the others, in time that is linear in their sizes. */
export function similarityToOthers(all: readonly FieldCounts[]): number[] {
  const sum = sumCounts(all);
  const whole = dot(sum, sum);
  return all.map((counts) => {
    const [own, withSum] = [dot(counts, counts), dot(counts, sum)];
    const shared = withSum - own;
    return shared < 1e-9 ? 0 : shared / Math.sqrt(own * (whole - 2 * withSum + own));
  });
}

/** Tells whether most of the records share half of their fields with others, as the sections of settings do not. */
export function areAlike(records: readonly RecordProfile[]): boolean {
  const counts = countFields(records);
  const sharedPart = ({ fields }: RecordProfile) => shareOf([...fields.keys()], (name) => counts.get(name) !== 1);
  const filled = records.filter(({ fields }) => fields.size > 0);
  return records.every(({ node }) => isGroup(node)) && shareOf(filled, (each) => sharedPart(each) >= 0.5) >= 0.5;
}

/** Returns where a range starts, as `file:line:column`. */
export function placeOf(range: SourceRange): string {
  return formatPosition(positionOf(range));
}
