// A file may declare defaults of its own, as an XML DOCTYPE does. A new element then reads back with fields that the
// edit did not write. That is what the file's author asked for, so the check of an edit leaves those fields out.
import type { Range } from "../diagnostics/source-text.js";
import type { TextEdit } from "../diagnostics/text-edit.js";
import { isMembers } from "../runtime/format/data/members.js";
import { Patch } from "../schema/bind/patch.js";
import type { SourceMap } from "../schema/bind/source-map.js";

/** To give an empty element its first child, an edit also replaces the end of its tag. */
const LONGEST_TAG_END = " />".length;

/** Returns the ranges of the edited file that hold the text of those edits which only add. */
export function addedRanges(edits: readonly TextEdit[]): Range[] {
  let shift = 0;
  return edits
    .toSorted((a, b) => a.start - b.start)
    .flatMap(({ start, end, text }) => {
      const range = { start: start + shift, end: start + shift + text.length };
      shift += text.length - (end - start);
      return end - start <= LONGEST_TAG_END ? range : [];
    });
}

/** Deletes from a bound value the fields that defaults gave to elements in the `added` text. */
export function dropDefaults(value: unknown, sourceMap: SourceMap, added: readonly Range[]): void {
  if (value instanceof Patch) {
    for (const { operand } of value.steps) dropDefaults(operand, sourceMap, added);
  } else if (Array.isArray(value)) {
    for (const item of value) dropDefaults(item, sourceMap, added);
  } else if (isMembers(value)) {
    for (const [name, member] of Object.entries(value)) {
      const element = sourceMap.get(value, name)?.members[0]?.defaultedIn ?? -1;
      if (added.some(({ start, end }) => start <= element && element < end)) delete value[name];
      else dropDefaults(member, sourceMap, added);
    }
  }
}
