// Notices a row of totals under a table, which would otherwise be baked as one more record.
import { type Diagnostic, warning } from "../../diagnostics/diagnostic.js";
import type { Row } from "./grid.js";
import { filledCell } from "./header.js";

const WORDS_FOR_TOTAL = "total,totals,grand total,sum,summe,gesamt,totale,итого,合计,合計,总计,합계".split(",");

/** A game may have a record called `total`, so one of the row's numbers must also be the sum of those above it. */
export function totalsWarning(rows: readonly Row[], keyColumn: number): Diagnostic | undefined {
  const last = rows.at(-1);
  const key = last && filledCell(last, keyColumn);
  if (!key || rows.length < 3 || !WORDS_FOR_TOTAL.includes(key.text.replace(":", "").trim().toLowerCase()))
    return undefined;
  const isSum = (column: number) => {
    const numbers = rows.map((row) => Number(filledCell(row, column)?.text.replace(",", ".") ?? 0));
    const total = numbers.pop() as number;
    return Math.abs(numbers.reduce((sum, number) => sum + number) - total) < 1e-9 * Math.abs(total);
  };
  if (!last.cells.some((cell, column) => cell && isSum(column))) return undefined;
  const hint = `to skip it, give the source "table": { "skip": [${last.number}] }; to read it, "comment": []`;
  return warning("ambiguous-text", key, "this row adds up those above it, and is read as a record", hint);
}
