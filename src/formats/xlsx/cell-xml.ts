// Writes a token of the workbook's text as the XML of a cell. A string is written inline, so that no other part has to
// change, and is never taken for a formula.

import { toDecimal } from "../decimal.js";
import { SPREADSHEET_DIGITS } from "../spreadsheet.js";
import { daysOf } from "./dates.js";
import { escapeCharacters, escapeXml } from "./markup.js";
import { storedTypeOf, textOfToken } from "./text-syntax.js";
import type { Workbook } from "./workbook.js";

export interface CellToWrite {
  readonly name: string;
  readonly token: string;
  readonly style: number;
  /** The namespace prefix of the sheet's elements. */
  readonly prefix: string;
}

export function cellXml(workbook: Workbook, { name, token, style, prefix }: CellToWrite): string {
  const element = (tag: string, attributes: string, content: string) =>
    `<${prefix}${tag}${attributes}${content === "" ? "/" : `>${content}</${prefix}${tag}`}>`;
  const cell = (type: string, content: string) =>
    element("c", ` r="${name}"${style ? ` s="${style}"` : ""}${type && ` t="${type}"`}`, content);
  if (token === "") return cell("", "");
  const stored = storedTypeOf(token);
  if (stored === "boolean") return cell("b", element("v", "", token === "TRUE" ? "1" : "0"));
  // The style decides whether a number is a date, so a value that disagrees with it is written as a string.
  const isDate = !!workbook.numberFormat(style)?.date;
  const number = isDate ? daysOf(token, workbook.isFrom1904) : stored === "number" ? numberOf(token) : undefined;
  if (number !== undefined) return cell("", element("v", "", String(number)));
  const text = escapeXml(escapeCharacters(textOfToken(token)));
  return cell(
    "inlineStr",
    element("is", "", element("t", /^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : "", text)),
  );
}

/** Returns undefined for a number that a spreadsheet would change: -0, or an integer with too many digits. */
function numberOf(token: string): number | undefined {
  const { digits, exponent } = toDecimal(token.replace("%", ""));
  const number = token.endsWith("%") ? Number(`${digits}e${exponent - 2}`) : Number(token);
  const isTooLong = exponent === 0 && String(digits).replace(/^-|0+$/g, "").length > SPREADSHEET_DIGITS;
  return isTooLong || Object.is(number, -0) || !Number.isFinite(number) ? undefined : number;
}
