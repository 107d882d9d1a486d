// Applies to samples those of the binder's rules for tables that need no schema.
import type { Member, TextNode } from "../../formats/document.js";
import { withDecimalPoint } from "../bind/local-numbers.js";
import { innerOf, itemsOfRuns, placeOf } from "../bind/rows.js";
import type { InferredSchema } from "./inferred-schema.js";

/**
 * Returns the objects that columns such as `drops.item` give in one record, as a member each. A row that only has deeper
 * columns, such as `loot.drops.item`, is taken to add to a list inside the object above it.
 */
export function objectsOfColumns(prefixes: readonly Member[]): Member[] {
  const isDeeper = (member: Member) => !!innerOf(member).isItem || innerOf(member).name.includes(".");
  const items = itemsOfRuns(prefixes, isDeeper);
  return items.map(({ node, members: [first] }) => {
    const { source, start, end, name } = first as Member;
    // A copy has no `written`, which would make it join the object before it.
    const { written: _, ...value } = node as typeof node & { written?: Member };
    return { source, start, end, name, value, isItem: items.length > 1 || !!placeOf(first as Member)?.row };
  });
}

/** Returns a number's text as INI would have it. One that could be read two ways is a number all the same. */
export function localNumber({ numbers }: TextNode, text: string): string {
  if (!numbers) return text;
  const isTwoWays = numbers.decimal === "," && /^[+-]?\d+[.,]\d{3}%?$/.test(text);
  return withDecimalPoint(text, numbers, false) ?? (isTwoWays ? text.replace(",", ".") : text);
}

/** Returns whether a cell's commas are part of one number. With no sign of that, `100,200,300` is a list. */
export function isOneNumber(node: TextNode): boolean {
  const { text, numbers } = node;
  const hasSign = numbers && (numbers.decimal === "," || numbers.isStated || /\.|,0\d\d/.test(text));
  return !!hasSign && !localNumber(node, text).includes(",");
}

/** Returns a schema for the dates that a workbook stores among these texts, and one for the times. */
export function schemasOfDates(texts: readonly TextNode[]): InferredSchema[] {
  const stored = texts.filter(({ stored }) => stored === "date").map(({ text }) => text);
  const times = stored.filter((text) => /^\d+:/.test(text));
  const formats = [
    times.length < stored.length && (stored.some((text) => /T.*[1-9]/.test(text)) ? "date-time" : "date"),
    times.length > 0 && (times.every((text) => Number.parseInt(text, 10) < 24) ? "time" : "duration"),
  ];
  return formats.flatMap((format) => (format ? { type: "string", format } : []));
}
