// Writes a single value as a cell, and says which values no cell can hold. A table has no quotes of its own, so an
// empty cell always means that a value is absent.

import { type ListStyle, type NewScalar, type NewValue, newScalarText, scalarText, usualGap } from "../edit.js";
import type { ReadOptions } from "../read-options.js";
import type { EditedTable } from "./edit-table.js";
import type { NewCell } from "./grid.js";

const ISO_DATE = /^(\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?)?)Z?$/;
/** A mark with three digits after it could also stand between the thousands. */
const TWO_WAYS = /^([+-]?[1-9]\d{0,2}\.\d{3})(\s?%?)$/;

export class ScalarWriter {
  /**
   * With `isPlain`, a number has a decimal point unless an option forbids that, and a workbook stores everything as
   * text. That serves where the usual way would be misread, as a number of 17 digits is.
   */
  constructor(
    private readonly table: EditedTable,
    private readonly isPlain: boolean,
  ) {}

  /** `column` is undefined for a new column. */
  cell(scalar: NewScalar, column: number | undefined): NewCell {
    const { table } = this;
    const { value } = scalar;
    const text = this.text(scalar);
    if (!table.storesTypes || this.isPlain) return { text };
    if (typeof value === "number") return { text: scalarText(value), stored: "number" };
    if (typeof value === "boolean" && /^[01]$/.test(text)) return { text, stored: "number" };
    if (typeof value === "boolean" && /^(?:true|false)$/i.test(text))
      return { text: text.toUpperCase(), stored: "boolean" };
    const date = column !== undefined && ISO_DATE.exec(text)?.[1];
    return date && table.hasDatesIn(column) ? { text: date, stored: "date" } : { text };
  }

  text(scalar: NewScalar): string {
    const text = newScalarText(scalar);
    if (typeof scalar.value !== "number") return text;
    const { numbers } = this.table.layout;
    const isGuess = !numbers.isStated && numbers.decimal === ",";
    const mark = this.isPlain && isGuess ? "." : this.table.decimalMark;
    const isUnclear = isGuess && TWO_WAYS.test(text) && (mark === "." || numbers.pointsSeen() !== "none");
    return (isUnclear ? text.replace(TWO_WAYS, (_, number, percent) => `${number}0${percent}`) : text).replace(
      ".",
      mark,
    );
  }

  /** Returns the text between these items of one cell. Only a space tells a list's commas from decimal ones. */
  gap(style: ListStyle, items: readonly NewValue[]): string {
    const gap = usualGap(style);
    const hasNumbers = items.some((item) => item.kind === "scalar" && typeof item.value === "number");
    return gap === "," && hasNumbers && this.table.layout.numbers.decimal === "," ? ", " : gap;
  }
}

/** Returns why a table cannot hold this value, or some value inside it. */
export function whyUnwritable(value: unknown, options: ReadOptions): string | undefined {
  const absent = (what: string) => `a table cannot hold ${what}, since an empty cell means that there is no value`;
  if (value === null) return 'a table holds null as the text "null", and this field would take that for a string';
  if (typeof value === "string") {
    if (value.trim() === "") return absent(value === "" ? "an empty string" : "a string of only white space");
    if (value.includes("\r")) return "a line break in a cell is read without its carriage return";
    const marker = [options.table?.comment ?? []].flat().find((each) => value.startsWith(each));
    return marker && `a row or a column that starts with ${marker} is a comment`;
  }
  if (typeof value !== "object") return undefined;
  const inner = Object.values(value);
  if (inner.length === 0) return absent(Array.isArray(value) ? "an empty list" : "an empty object");
  const reasons = inner.map((each) => whyUnwritable(each, options));
  // Most fields that allow null can hold it, so any other reason is the likelier.
  return reasons.find((reason, i) => reason && inner[i] !== null) ?? reasons.find(Boolean);
}
