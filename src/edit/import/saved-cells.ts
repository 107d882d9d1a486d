// A spreadsheet gives a type to what is typed in a cell, and to each cell of a CSV file that it opens. These functions
// take that type where it says more than the text, and notice where it has lost what was meant.
import { allows, UnreadableCell, unquoted } from "../../analysis/export/cell-values.js";
import { toJson } from "../../formats/json/write.js";
import { looksRetyped } from "../../formats/retyping.js";
import { SPREADSHEET_DIGITS } from "../../formats/spreadsheet.js";
import type { Cell } from "../../formats/table/grid.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { readDate } from "../../schema/bind/dates.js";
import { readNumber } from "../../schema/bind/text.js";
import type { Shape } from "../../schema/shape/shape.js";

/** This is how Excel shows, and so saves, a number that is too long for its cell. */
const SHORTENED_NUMBER = /^-?\d[.,]\d{4,}E\+\d+$/;

/** Returns the value of a workbook's date or fraction, or an `UnreadableCell`. Other cells go by their text. */
export function storedValueOf(cell: Cell | undefined, shape: Shape): unknown {
  if (cell?.stored === "date") {
    const hint = "to type it as text, start with an apostrophe";
    return readDate(cell, shape) ?? new UnreadableCell(`cannot be the date ${cell.text}`, hint);
  }
  const number = cell?.stored === "number" && allows(shape, "number") ? readNumber(cell.text, true) : undefined;
  if (typeof number !== "number" || Number.isInteger(number)) return undefined;
  // A pasted result such as 13.200000000000001 is rounded to what the designer saw. An export stores no such number.
  return Number(number.toPrecision(SPREADSHEET_DIGITS));
}

/** Says so if a cell has an integer of which a spreadsheet has kept only the first digits. */
export function roundingOf(cell: Cell | undefined, shape: Shape): UnreadableCell | undefined {
  if (!cell || !isIntegerType(shape.number)) return undefined;
  const { text, stored } = cell;
  const isRounded =
    stored === "number" ? Math.abs(Number(text)) >= 10 ** SPREADSHEET_DIGITS : SHORTENED_NUMBER.test(text);
  if (!isRounded) return undefined;
  return new UnreadableCell(`is ${text}, which a spreadsheet may have rounded`, "type every digit, in double quotes");
}

/** Tells whether a cell of a CSV file, which reads as `value`, seems to be `base` as a spreadsheet has saved it. */
export function isRetyped(base: unknown, text: string, value: unknown): boolean {
  if (typeof base === "object" || base === undefined || unquoted(text.trim()) !== undefined) return false;
  // A number that has become a percentage is compared by its value, so that -5 to 5% is an edit.
  const isRespelt = typeof base !== "string" && typeof value === "number" && text.includes("%");
  return looksRetyped(typeof base === "string" ? base : toJson(base), isRespelt ? toJson(value) : text.trim());
}
