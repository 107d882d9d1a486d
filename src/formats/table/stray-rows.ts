// Notices rows that are no data, and would otherwise be baked as records without a word: a repeated header, totals, a
// closing note, and the end of a Markdown block.
import { type Diagnostic, warning } from "../../diagnostics/diagnostic.js";
import type { Row } from "./grid.js";
import { filledCell, firstCell, isFilled } from "./header.js";

const WORDS_FOR_TOTAL = "total,totals,grand total,sum,summe,gesamt,totale,итого,合计,合計,总计,합계".split(",");
const FENCE = /^(?:`{3,}|~{3,})$/;
const DELETE_IT = 'delete it; to read it, give the source "table": { "comment": [] }';

export function strayRowWarnings(header: Row, rows: readonly Row[], keyColumn: number): Diagnostic[] {
  const fence = fenceWarning(rows.at(-1));
  const body = fence ? rows.slice(0, -1) : rows;
  const ending = totalsWarning(body, keyColumn) ?? noteWarning(body, keyColumn);
  return [repeatedHeaderWarning(header, rows, keyColumn), ending, fence].filter((each) => !!each);
}

/** Tables that are joined into one often keep their headers. In a table of one column, such a row may be data. */
function repeatedHeaderWarning(header: Row, rows: readonly Row[], keyColumn: number): Diagnostic | undefined {
  if (header.cells.filter(isFilled).length < 2) return undefined;
  const repeats = (row: Row, column: number) => filledCell(row, column)?.text === filledCell(header, column)?.text;
  const keyName = filledCell(header, keyColumn)?.text;
  for (const row of rows) {
    const key = filledCell(row, keyColumn);
    // A header that is merged downwards shows again in the row below it.
    if (!key || key.text !== keyName || key.isMerged || !header.cells.every((_, i) => repeats(row, i))) continue;
    return warning("ambiguous-text", key, "this row repeats the header, and is read like any other", DELETE_IT);
  }
  return undefined;
}

function fenceWarning(last: Row | undefined): Diagnostic | undefined {
  const [cell, other] = last?.cells.filter(isFilled) ?? [];
  if (!cell || other || !FENCE.test(cell.text.trim())) return undefined;
  return warning("ambiguous-text", cell, "this row ends a Markdown block, and is read like any other", DELETE_IT);
}

/** A record may have only a key, so a note must also have several words, in a table where no other key has. */
function noteWarning(rows: readonly Row[], keyColumn: number): Diagnostic | undefined {
  const last = rows.at(-1);
  const cell = last && filledCell(last, keyColumn);
  const hasWords = (row: Row) => /\S\s+\S/.test(filledCell(row, keyColumn)?.text ?? "");
  if (!cell || rows.length < 3 || !hasWords(last) || last.cells.filter(isFilled).length > 1) return undefined;
  // A row that starts with `#` has a warning of its own.
  if (cell.text.startsWith("#") || rows.slice(0, -1).some(hasWords)) return undefined;
  if (!rows.some((row) => row.cells.filter(isFilled).length > 1)) return undefined;
  return warning("ambiguous-text", cell, "this row looks like a note, and is read like any other", skipHint(last));
}

function skipHint({ number }: Row): string {
  return `to skip it, give the source "table": { "skip": [${number}] }; to read it, "comment": []`;
}

/** A game may have a record called `total`, so one of the row's numbers must also be the sum of those above it. */
function totalsWarning(rows: readonly Row[], keyColumn: number): Diagnostic | undefined {
  const last = rows.at(-1);
  const label = last && (filledCell(last, keyColumn) ?? firstCell(last));
  if (!label || rows.length < 3 || !WORDS_FOR_TOTAL.includes(label.text.replace(":", "").trim().toLowerCase()))
    return undefined;
  // A comma may be a decimal mark or stand between thousands, and so may a point.
  const isSum = (column: number, thousands: RegExp) => {
    const texts = rows.map((row) => filledCell(row, column)?.text ?? "0");
    const numbers = texts.map((text) => Number(text.replace(thousands, "").replace(",", ".")));
    const total = numbers.pop() as number;
    return Math.abs(numbers.reduce((sum, number) => sum + number) - total) < 1e-9 * Math.abs(total);
  };
  if (!last.cells.some((cell, column) => cell && (isSum(column, /[,\s]/g) || isSum(column, /[.\s]/g))))
    return undefined;
  const message = "this row adds up those above it, and is read like any other";
  return warning("ambiguous-text", label, message, skipHint(last));
}
