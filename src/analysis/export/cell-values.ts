// Writes a value as the text of one cell, and reads it back. A cell holds plain text wherever that reads back as the
// same value and a spreadsheet leaves it alone, and JSON otherwise: `"007"`, `""`, `[]`.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { SourceText } from "../../diagnostics/source-text.js";
import { readDecimal } from "../../formats/decimal.js";
import type { NumberStyle, TextNode } from "../../formats/document.js";
import { JsonFile } from "../../formats/json/file.js";
import { toJson } from "../../formats/json/write.js";
import { mayBeRetyped } from "../../formats/retyping.js";
import { splitPlainly } from "../../formats/split-text.js";
import { MAX_CELL_LINES, SPREADSHEET_DIGITS } from "../../formats/spreadsheet.js";
import type { NewCell } from "../../formats/table/grid.js";
import { isSame } from "../../repo/equality.js";
import type { JsonType } from "../../runtime/format/model.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { commaInList, withDecimalPoint } from "../../schema/bind/local-numbers.js";
import { describeShape, readText } from "../../schema/bind/text.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import type { Shape } from "../../schema/shape/shape.js";
import { PART_LENGTH } from "./long-cells.js";

/** Spreadsheets drop or change these characters, or XML cannot hold them. A line feed survives. */
const UNSAFE_CHARACTERS = /[^\P{Cc}\n]|[\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
/** Excel shows a longer integer as `1.23457E+11`, and saves that in a CSV file. */
const LONGEST_SHOWN_INTEGER = 11;

/** Says why a cell's text is no value of its column. The message follows the column's name. */
export class UnreadableCell {
  constructor(
    readonly message: string,
    readonly hint?: string,
  ) {}
}

/** Returns the cell for a value, or undefined for none. In a workbook, `007` and `=A1` are safe as they are. */
export function cellOf(value: unknown, shape: Shape, isWorkbook: boolean): NewCell | undefined {
  if (value === undefined) return undefined;
  if (typeof value === "boolean") return { text: String(value), stored: "boolean" };
  if (typeof value === "number" || typeof value === "bigint") return numberCellOf(value, shape, isWorkbook);
  const plain = plainTextOf(value, shape);
  const isPlain = plain !== undefined && isSafe(plain, isWorkbook) && isSame(readCell(plain, shape), value);
  return { text: isPlain ? plain : toSafeJson(value) };
}

/** Returns JSON on one line, in which every character that a spreadsheet might change is an escape. */
export function toSafeJson(value: unknown): string {
  return toJson(value, "").replace(
    UNSAFE_CHARACTERS,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function numberCellOf(value: number | bigint, shape: Shape, isWorkbook: boolean): NewCell {
  const text = toJson(value);
  const size = Math.abs(Number(value));
  if (isWorkbook) {
    const isKept =
      size === 0 || (size > 1e-300 && size < 1e15 && Number(size.toPrecision(SPREADSHEET_DIGITS)) === size);
    return isKept ? { text, stored: "number" } : { text };
  }
  const isLong = size >= 10 ** LONGEST_SHOWN_INTEGER && /^-?\d+$/.test(text);
  return isLong && !allows(shape, "string") ? { text: `"${text}"` } : { text, stored: "number" };
}

function plainTextOf(value: unknown, { separator = "," }: Shape): string | undefined {
  if (typeof value === "string") return value;
  if (!Array.isArray(value) || value.some((item) => typeof item === "object")) return undefined;
  return value
    .map((item) => (typeof item === "string" ? item : toJson(item)))
    .join(separator === "," ? ", " : separator);
}

function isSafe(text: string, isWorkbook: boolean): boolean {
  if (text.length > PART_LENGTH || text.search(UNSAFE_CHARACTERS) >= 0) return false;
  if (text.includes("\n") && text.split("\n").length > MAX_CELL_LINES) return false;
  return isWorkbook || !mayBeRetyped(text);
}

/** Returns the value of a cell's text: undefined if the text is blank, and an `UnreadableCell` if it has none. */
export function readCell(given: string, shape: Shape, numbers?: NumberStyle): unknown {
  const text = given.replaceAll("\r\n", "\n").trim();
  if (text === "") return undefined;
  const quoted = unquoted(text);
  if (quoted !== undefined)
    return !allows(shape, "string") && shape.number && JSON_NUMBER.test(quoted) ? readDecimal(quoted) : quoted;
  if (/^[[{]/.test(text) && (allows(shape, "array") || allows(shape, "object"))) return readJson(text);
  if (text === "null" && (shape.nullable || allows(shape, "null"))) return null;
  const scalar = readScalar(text, shape, shape.list ? undefined : numbers);
  if (scalar !== INVALID) return scalar;
  if (!shape.list) return mismatch(text, shape);

  const { separator = "," } = shape;
  const node = { ...textNodeOf(text), numbers };
  const comma = separator === "," ? commaInList(node, shape.item(0), false) : "separator";
  if (comma === "unclear") return new UnreadableCell("could be one number or two", "write it as JSON, as in [1.5, 2]");
  const items = splitPlainly(node, comma === "in number" ? ", " : separator).map((item, i) => {
    const value = item.text === "" ? INVALID : readScalar(item.text, shape.item(i), numbers);
    return value === INVALID ? mismatch(item.text, shape.item(i), "has an item that ") : value;
  });
  return items.find((item) => item instanceof UnreadableCell) ?? items;
}

/** Returns the text inside the quotes, if the whole cell is a JSON string. */
export function unquoted(text: string): string | undefined {
  if (!text.startsWith('"') || !text.endsWith('"')) return undefined;
  try {
    return JSON.parse(text) as string;
  } catch {
    return undefined;
  }
}

function readScalar(text: string, shape: Shape, numbers: NumberStyle | undefined): unknown {
  const isNumeric = numbers && allows(shape, "number") && /^[+-]?[\d.,]+(e[+-]?\d+)?\s?%?$/i.test(text);
  const number = isNumeric ? withDecimalPoint(text, numbers, isIntegerType(shape.number)) : text;
  if (number === undefined) {
    const hint = 'write the number with a decimal point, in double quotes, as in "1.125"';
    return new UnreadableCell(`is ${quote(text)}, which has no one meaning as a number in this file`, hint);
  }
  if (!allows(shape, "string")) return finite(readText(textNodeOf(number), shape));
  // A spreadsheet respells numbers and booleans, so beside a string they are known by their form, in any letter case.
  if (allows(shape, "number") && JSON_NUMBER.test(number)) return finite(readDecimal(number));
  if (allows(shape, "boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return shape.members ? readText(textNodeOf(text), shape.only("string")) : text;
}

function finite(value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? new UnreadableCell("is too large a number") : value;
}

/** Returns the value of a JSON text, with every digit of its integers, or else an `UnreadableCell`. */
export function readJson(text: string): unknown {
  const diagnostics: Diagnostic[] = [];
  const read = JsonFile.read("", Buffer.from(text), (diagnostic) => diagnostics.push(diagnostic));
  if (read) return read.value;
  const { message, column } = diagnostics.find(isError) as Diagnostic;
  return new UnreadableCell(`is not valid JSON: ${message}`, `that is at character ${column} of the cell`);
}

function mismatch(text: string, shape: Shape, subject = ""): UnreadableCell {
  const hint = shape.object ? 'write it as JSON, as in { "name": 1 }' : undefined;
  return new UnreadableCell(`${subject}must be ${describeShape(shape)}, not ${quote(text)}`, hint);
}

/** A shape with no types is that of a member of which the schema says nothing. */
export function allows(shape: Shape, type: JsonType): boolean {
  return shape.isOpen || shape.types.length === 0 || shape.has(type);
}

function textNodeOf(text: string): TextNode {
  return { kind: "text", syntax: "item", text, ...new SourceText("", text).range(0, text.length) };
}
