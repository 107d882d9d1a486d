// Cuts a text that is too long for one cell into several, and joins them again. Each cut is marked on both sides, so
// that no part looks like a formula or a number, and so that a lost part is noticed.
import { MAX_CELL_LENGTH } from "../../formats/spreadsheet.js";

const CUT = "…";
/** A part also has room for two marks, and for the second half of a surrogate pair. */
export const PART_LENGTH = MAX_CELL_LENGTH - 3;

export function cutText(text: string): string[] {
  if (text.length <= PART_LENGTH) return [text];
  const parts: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PART_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    parts.push(`${start > 0 ? CUT : ""}${text.slice(start, end)}${end < text.length ? CUT : ""}`);
  }
  return parts;
}

/** Returns undefined if the parts do not fit together, since one is missing or was left over. */
export function joinText(given: readonly string[]): string | undefined {
  const parts = given.slice(0, given.findLastIndex((part) => part !== "") + 1);
  const last = parts.at(-1) ?? "";
  if (last.length > PART_LENGTH && last.endsWith(CUT)) return undefined;
  if (parts.length <= 1) return last;
  const fits = (part: string, i: number) => (i === 0 || part.startsWith(CUT)) && (part === last || part.endsWith(CUT));
  if (!parts.every(fits)) return undefined;
  return parts.map((part, i) => part.slice(i > 0 ? 1 : 0, i < parts.length - 1 ? -1 : undefined)).join("");
}

/** Returns the header of a column's later part. Parts count from 0. */
export function headerOfPart(header: string, part: number): string {
  return part === 0 ? header : `${header} (${part + 1})`;
}

export function splitPartHeader(text: string): { header: string; part: number } {
  const [, header = text, number = 1] = /^(.*) \(([2-9]|[1-9]\d{1,3})\)$/s.exec(text) ?? [];
  return { header, part: Number(number) - 1 };
}
