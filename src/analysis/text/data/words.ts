// Finds what is written at an offset of a data file: a field's name, a scalar, a parent, or a record's own key.
import type { Range, SourceRange } from "../../../diagnostics/source-text.js";
import { isGroup, type Member } from "../../../formats/document.js";
import type { RecordEntry } from "../../../repo/catalog-entries.js";
import { type BoundField, type BoundScalar, hasWord, textOf } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import type { DataFile } from "./data-file.js";
import type { WrittenRecord } from "./written-record.js";

export type BoundWord = { readonly range: Range; readonly bound: BoundText } & (
  | { readonly kind: "name"; readonly field: BoundField; readonly member: Member }
  | { readonly kind: "scalar"; readonly scalar: BoundScalar }
);

export type RecordWord = { readonly record: WrittenRecord } & (
  | BoundWord
  | { readonly kind: "key"; readonly range: Range }
  | { readonly kind: "parent"; readonly range: Range; readonly parent: RecordEntry | undefined }
);

export function wordAt(file: DataFile, offset: number): RecordWord | undefined {
  const touches = (range: SourceRange) => isAt(range, offset);
  for (const record of file.records) {
    const { selected } = record;
    const listing = selected.listings?.find(({ node }) => touches(node));
    if (listing) return { kind: "key", range: listing.node, record };
    const word = hasWord(selected, touches) ? wordInRecord(record, offset) : undefined;
    if (word) return word;
  }
  return undefined;
}

function wordInRecord(record: WrittenRecord, offset: number): RecordWord | undefined {
  const { read, bound, directives, catalog } = record;
  for (const range of [read?.keyRange, directives.alias?.node])
    if (typeof range === "object" && isAt(range, offset)) return { kind: "key", range: withoutQuotes(range), record };
  const parent = directives.parents.find(({ node }) => isAt(node, offset));
  if (parent)
    return { kind: "parent", range: withoutQuotes(parent.node), parent: catalog.names.parent(parent.key), record };
  const word = bound && boundWordAt(bound, offset);
  return word && { ...word, record };
}

/** The innermost word wins, since a dotted name holds several. A field that has no name has its value's range. */
export function boundWordAt(bound: BoundText, offset: number): BoundWord | undefined {
  const { scalars, fields } = bound.bindings;
  const scalar = scalars.findLast(({ node }) => textOf(node) !== "" && isAt(node, offset));
  if (scalar) return { kind: "scalar", range: withoutQuotes(scalar.node), scalar, bound };
  for (const field of fields.toReversed()) {
    for (const member of field.members) {
      const name = nameRangesOf(member).find((range) => isAt(range, offset));
      if (name) return { kind: "name", range: withoutQuotes(name), field, member, bound };
    }
  }
  return undefined;
}

/**
 * Returns the place that stands for an asset which is a whole file, and so has its key written nowhere: its root
 * element's name, or any place that is in no name or value.
 */
export function wholeFileWordAt(file: DataFile, offset: number): RecordWord | undefined {
  const record = file.records.find(({ source }) => source.steps.length === 0 && !source.hasKeyField);
  if (!record || hasWord(record.selected, (word) => isAt(word, offset))) return undefined;
  const { node } = record.selected;
  const tag = isGroup(node) && node.tag ? file.text.range(node.start + 1, node.start + 1 + node.tag.length) : undefined;
  return { kind: "key", range: tag && isAt(tag, offset) ? tag : file.text.range(offset), record };
}

/** An element has its name in its end tag too. */
function nameRangesOf(member: Member): SourceRange[] {
  const { source, start, end, repeatedAt } = member;
  return repeatedAt === undefined ? [member] : [member, source.range(repeatedAt, repeatedAt + end - start)];
}

export function isAt(range: SourceRange, offset: number): boolean {
  const { start, end, repeatedAt = start } = range;
  return start < end && [start, repeatedAt].some((at) => at <= offset && offset <= at + end - start);
}

export function withoutQuotes({ source, start, end }: SourceRange): SourceRange {
  const { text } = source;
  const isQuoted = end - start >= 2 && /["']/.test(text.charAt(start)) && text[end - 1] === text[start];
  return isQuoted ? source.range(start + 1, end - 1) : source.range(start, end);
}
