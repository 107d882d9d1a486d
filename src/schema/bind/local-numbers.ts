// Reads numbers as spreadsheets save them, with a decimal comma or with marks between the thousands. `1,234` is 1234 in
// one country and 1.234 in the next, so what could be read two ways is read in neither until an option says which.
import type { NumberStyle, TextNode } from "../../formats/document.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import type { Shape } from "../shape/shape.js";

/** One mark with three digits after it, which may be a fraction or the last of the thousands. */
const TWO_WAYS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}\s?%?$/;
const WITH_MARK = /\d[.,'\u2019\s]\d|^[+-]?[.,]\d/;
const WITH_THOUSANDS = /[,'\u2019\s]\d/;
/** Nobody pads the items of a list, so `1,000` is more likely one number, though `101,102` is not. */
const PADDED_THOUSANDS = /^[+-]?[1-9]\d{0,2}(?=.*,0)(?:,\d{3})+(?:\.\d+)?$/;
/** Excel saves a whole number of twelve digits or more in a CSV file as it shows it, rounded to six. */
const ROUNDED_BY_EXCEL = /^-?\d[.,]\d{5}E\+[1-9]\d$/;
const NUMBER_WITH = {
  ".": /^([+-]?)([1-9]\d{0,2}([,'\u2019 \u00a0\u202f])\d{3}(?:\3\d{3})*|\d*)(?:\.(\d+))?((?:e[+-]?\d+)?\s?%?)$/i,
  ",": /^([+-]?)([1-9]\d{0,2}([.'\u2019 \u00a0\u202f])\d{3}(?:\3\d{3})*|\d*)(?:,(\d+))?((?:e[+-]?\d+)?\s?%?)$/i,
};

/**
 * Returns a number's text with a decimal point and no other mark, or undefined if it has no one meaning in this style.
 * Text that has no mark is returned as it is.
 */
export function withDecimalPoint(text: string, style: NumberStyle, isInteger: boolean): string | undefined {
  if (isInteger && ROUNDED_BY_EXCEL.test(text)) return undefined;
  if (!(style.decimal === "." ? WITH_THOUSANDS : WITH_MARK).test(text)) return text;
  if (isAmbiguous(text, style, isInteger)) return undefined;
  if (!style.isStated && TWO_WAYS.test(text) && text.includes(".")) return text;
  // Only a guess says that this file has decimal commas, and `1.5` has one meaning wherever it stands.
  return readWith(style.decimal, text) ?? (style.isStated ? undefined : readWith(".", text));
}

function isAmbiguous(text: string, style: NumberStyle, isInteger: boolean): boolean {
  if (style.isStated || !TWO_WAYS.test(text)) return false;
  if (style.decimal === ".") return text.includes(",");
  return isInteger || style.pointsSeen() !== (text.includes(",") ? "none" : "only");
}

function readWith(decimal: NumberStyle["decimal"], text: string): string | undefined {
  const [match, sign, whole = "", , fraction, rest] = NUMBER_WITH[decimal].exec(text) ?? [];
  return match && `${sign}${whole.replace(/\D/g, "")}${fraction === undefined ? "" : `.${fraction}`}${rest}`;
}

/** Returns the hint for a number that cannot be read, most often until the option `decimal` is given or changed. */
export function decimalHint(text: string, style: NumberStyle, shape: Shape): string | undefined {
  if (isIntegerType(shape.number) && ROUNDED_BY_EXCEL.test(text))
    return "a spreadsheet has most likely rounded it to six digits; format the column as text, and write every digit";
  const [withPoint, withComma] = [readWith(".", text), readWith(",", text)];
  if (!WITH_MARK.test(text) || (withPoint ?? withComma) === undefined) return undefined;
  const option = (mark: string) => `"table": { "decimal": "${mark}" }`;
  const isWhole = isIntegerType(shape.number);
  if (isAmbiguous(text, style, isWhole))
    return `it could be ${withPoint} or ${withComma}; give the source ${option(".")} or ${option(",")}`;
  if (withDecimalPoint(text, style, isWhole) !== undefined) return undefined;
  return style.decimal === "."
    ? `write it as ${withComma}, or give the source ${option(",")}`
    : `the source has ${option(",")}, so write it as ${withPoint?.replace(".", ",")}`;
}

/**
 * Says what a comma is in a cell that gives a list of numbers. `isOneOfMany` is true if other cells give items too, so
 * that this one need not be a list.
 */
export function commaInList(
  { text, numbers }: TextNode,
  item: Shape,
  isOneOfMany: boolean,
): "separator" | "in number" | "unclear" {
  if (!numbers || !item.number || item.has("string") || !text.includes(",")) return "separator";
  if (numbers.decimal === "." && !isOneOfMany && PADDED_THOUSANDS.test(text))
    return numbers.isStated ? "in number" : "unclear";
  if (numbers.decimal === "." || isIntegerType(item.number))
    return isOneOfMany && readWith(".", text) !== undefined ? "in number" : "separator";
  // A decimal comma has no space after it, so `1,5, 2,5` is two numbers.
  if (numbers.isStated || isOneOfMany || /,\s/.test(text)) return "in number";
  return readWith(",", text) === undefined ? "separator" : "unclear";
}
