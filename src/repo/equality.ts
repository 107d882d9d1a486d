// Compares values and records as they are written, operators included. Edits use this to check that a changed file
// reads back as intended, and diffs to find what changed.
import { isMembers } from "../runtime/format/data/members.js";
import { Patch } from "../schema/bind/patch.js";
import type { SourceRecord } from "./sources/read-source.js";

/** Returns a text that is the same for equal values. All the keys in `alike` count as one name or value. */
export function comparisonText(value: unknown, alike: readonly string[] = []): string {
  const inner = (each: unknown) => comparisonText(each, alike);
  if (value instanceof Patch) return `<${value.steps.map(({ operator, operand }) => `${operator}${inner(operand)}`)}>`;
  if (Array.isArray(value)) return `[${value.map(inner)}]`;
  if (isMembers(value))
    return `{${Object.entries(value)
      .map(([name, member]) => `${inner(name)}:${inner(member)}`)
      .sort()}}`;
  if (alike.length > 0 && alike.includes(String(value).normalize("NFC"))) return "*";
  // A script's list variable is still one comma-separated text here, and a key may be one of its items.
  if (alike.length > 0 && typeof value === "string" && value.includes(","))
    return `(${value.split(",").map((item) => inner(item.trim()))})`;
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

export function isSame(a: unknown, b: unknown): boolean {
  return comparisonText(a) === comparisonText(b);
}

export function areSameRecords(
  a: readonly SourceRecord[],
  b: readonly SourceRecord[],
  alike?: readonly string[],
): boolean {
  const written = ({ key, alias, parents, isAbstract, value }: SourceRecord) =>
    comparisonText([key, alias ? [alias.key] : [], parents.map((parent) => parent.key), isAbstract, value], alike);
  // With `listedIn`, an unlisted section is a record only while it has a child, so it may go though its text stays.
  const counted = (records: readonly SourceRecord[]) =>
    a.length === b.length ? records : records.filter(({ listings }) => listings?.length !== 0);
  const [left, right] = [counted(a), counted(b)];
  return left.length === right.length && left.every((each, i) => written(each) === written(right[i] as SourceRecord));
}
