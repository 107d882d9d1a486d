// Writes the items of a numbered list, as in `08=eel`, `0.item=fang` or `[drops.0]`, like the items that it has.
import type { Range } from "../../diagnostics/source-text.js";
import { splice } from "../../diagnostics/text-edit.js";
import { isGroup, type Member } from "../document.js";
import type { EditCandidates, NewValue } from "../edit.js";
import { isItemNumber, newItemNumber, nthItemNumber } from "../item-numbers.js";
import type { Lines } from "../lines.js";
import { type IniStyle, renderFields, renderItem, renderSection } from "./render.js";

/** `items` has the first member of each item, and `near` is the text of the item that the new one goes beside. */
export function insertNumbered(
  lines: Lines,
  { items, near }: { readonly items: readonly Member[]; readonly near: Range },
  index: number,
  item: NewValue,
  style: IniStyle,
): EditCandidates {
  const { text } = lines;
  const like = items[Math.max(0, index - 1)] as Member;
  const names = items.map(({ name }) => name);
  const name = text.slice(lines.startOf(like.start), like.start).trimStart() + newItemNumber(names, index);
  if (item.kind === "object" && name.startsWith("[")) {
    const written = renderSection(name.slice(1).trimStart(), item.fields, style).join("\n\n");
    return [[index > 0 ? lines.addAfter(near.end, `\n${written}`, "") : lines.addBefore(near.start, `${written}\n`)]];
  }
  const sign = like.value.kind === "text" && like.value.text !== "" && text.slice(like.end, like.value.start);
  const written =
    item.kind === "object"
      ? renderFields(item.fields, style, `${name}.`, "").entries.join("\n")
      : `${name}${sign || style.equals}${renderItem(item, style)}`.trimEnd();
  return [[index > 0 ? lines.addAfter(near.end, written) : lines.addBefore(near.start, written)]];
}

/** Gives a section that is empty or numbered these items in place of its own, and leaves its header where it is. */
export function refillNumbered(
  lines: Lines,
  { value: section }: Member,
  list: NewValue,
  style: IniStyle,
): EditCandidates {
  if (!isGroup(section) || list.kind !== "list" || list.items.some(({ kind }) => kind === "object")) return [];
  if (lines.text[section.start] !== "[" || !section.members.every(({ name }) => isItemNumber(name))) return [];
  const first = section.members[0]?.name ?? list.layout?.firstNumber ?? "0";
  const entries = list.items.map((item, i) => `\n${nthItemNumber(first, i)}${style.equals}${renderItem(item, style)}`);
  return [[splice(lines.endOf(section.start), section.end, lines.indented(entries.join(""), ""))]];
}
