// Finds out how a file lays out an existing field or list, so that an edit can write new values in the same way.
import { isAttribute, rulesOf, type WrittenValue } from "./document.js";
import type { FieldForm, ListLayout } from "./edit.js";

/** Returns the form in which a field is written, or undefined if the format offers no choice for it. */
export function formOf({ node, members: [member] }: WrittenValue): FieldForm | undefined {
  if (!member) return undefined;
  if (isAttribute(member)) return "attribute";
  // An operator is written on an element, whatever the field usually is.
  if (member.value.kind === "element") return member.operator ? undefined : "element";
  if (!rulesOf(node)?.nestsAtDots) return undefined;
  const { text } = node.source;
  let lineStart = member.start;
  while (lineStart > 0 && !"\r\n".includes(text[lineStart - 1] as string)) lineStart -= 1;
  return text.slice(lineStart, member.start).trimStart().startsWith("[") ? "section" : "dotted";
}

/** Returns the layout of a list, or undefined if the text does not show one, as with `tags = a` or `<tags/>`. */
export function layoutOf(list: WrittenValue, items: readonly WrittenValue[]): ListLayout | undefined {
  const { node, members } = list;
  const [first, second] = items;
  if (!first || rulesOf(first.node)?.reopensObjects) return undefined;
  if (first.isNumbered) return { form: "numbered", firstNumber: first.members[0]?.name };
  const { text } = node.source;
  const isOnOneLine = (start: number, end: number) => !/[\r\n]/.test(text.slice(start, end));

  if (node.kind === "list") {
    if (node.layout) return { form: node.layout };
    if (!isOnOneLine(node.start, first.node.start) && (!second || !isOnOneLine(first.node.end, second.node.start)))
      return { form: "repeated" };
    return second && { form: "joined" };
  }
  if (node.kind === "element" && first.node.kind === "element" && first.node.start > node.start)
    return { form: "wrapped", itemTag: first.node.tag as string, isInline: isOnOneLine(node.start, node.end) };
  if (members.some(({ isItem }) => isItem)) return { form: "bracketed" };
  if (members.length > 1) return { form: items.length > members.length ? "joined" : "repeated" };
  if (second || members.some(isAttribute)) return { form: "joined" };
  return first.node.kind === "element" && !members[0]?.operator ? { form: "repeated" } : undefined;
}

/** Returns the separator between the first two items that share a line, with the spaces around it. */
export function gapBetween(items: readonly WrittenValue[], separator: string): string | undefined {
  for (const [i, { node, splitFrom }] of items.entries()) {
    const next = items[i + 1];
    // What stands between two cells is the file's separator, and not the list's.
    if (!next || next.splitFrom !== splitFrom || (node.kind === "text" && node.syntax === "cell")) continue;
    const gap = node.source.text.slice(node.end, next.node.start);
    if (gap !== "" && gap.trim() === separator.trim() && !/[\r\n]/.test(gap)) return gap;
  }
  return undefined;
}
