// Writes the parents in a section's header, in the style of another header: `[B]:[A]` or `[b]:a, c`.
import type { Range } from "../../diagnostics/source-text.js";
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { isGroup, type Member } from "../document.js";
import { skipBlanks, trimBlanks } from "./values.js";

export function hasParents({ value }: Member): boolean {
  return isGroup(value) && !!value.members[0]?.isHeaderParent;
}

/** Returns the texts that may follow a section's `[name]` to give it these parents. `like` is a section with some. */
export function parentsTexts(like: Member, parents: readonly string[]): string[] {
  const { text } = like.source;
  const [first, second] = parentRangesOf(like) as [Range, ...Range[]];
  const colon = parents.length > 0 ? text.slice(nameEndOf(like), first.start) : "";
  const gap = second ? text.slice(first.end, second.start) : ",";
  const bracketed = colon + parents.map((key) => `[${key}]`).join(gap);
  return text[first.start] === "[" ? [bracketed] : [colon + parents.join(gap), bracketed];
}

/** Puts `written` in the place of the section's parents, and leaves the comment after them. */
export function replaceParents(section: Member, written: string): TextEdit {
  const { text } = section.source;
  const end = parentRangesOf(section).at(-1)?.end ?? nameEndOf(section);
  const next = skipBlanks(text, end, text.length);
  return splice(nameEndOf(section), text[next] === "," ? next + 1 : end, written);
}

function nameEndOf({ source, end }: Member): number {
  return source.text.indexOf("]", end) + 1;
}

/** Returns the range of each parent, with its brackets if it has any. */
function parentRangesOf({ source: { text }, value }: Member): Range[] {
  const parents = isGroup(value) ? value.members.filter((member) => member.isHeaderParent) : [];
  return parents.map((parent) => {
    const open = trimBlanks(text, 0, parent.start) - 1;
    return text[open] === "[" ? { start: open, end: nameEndOf(parent) } : parent;
  });
}
