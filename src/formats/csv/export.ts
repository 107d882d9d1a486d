// Writes an exported table as CSV or TSV, and reads one again that a designer saved.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { decodeSource } from "../encoding.js";
import { findConflicts } from "../read.js";
import type { Spreadsheet } from "../spreadsheet.js";
import { numberStyleOf } from "../table/numbers.js";
import { inQuotes, writtenCellsOf } from "./edit-cells.js";
import { readCsv } from "./read.js";

/** Without this, Excel reads the file in the machine's code page. */
const BYTE_ORDER_MARK = "\ufeff";
/** A program may divide cells at any of the usual separators, so each of them needs quotes. */
const NEEDS_QUOTES = /[",;\t\r\n]/;

export function csvSpreadsheet(separator: string): Spreadsheet {
  return {
    isWorkbook: false,
    write({ columns, rows }) {
      const quoted = (text = "") => (NEEDS_QUOTES.test(text) ? inQuotes(text) : text);
      const lines = [columns.map(({ header }) => header), ...rows.map((row) => row.map((cell) => cell?.text))];
      return Buffer.from(BYTE_ORDER_MARK + lines.map((line) => `${line.map(quoted).join(separator)}\r\n`).join(""));
    },
    read(file, bytes, { keyHeader }, report) {
      const source = decodeSource(file, bytes, report);
      if (!source) return undefined;
      const faults: Diagnostic[] = findConflicts(source, false);
      const grid = readCsv(source, (fault) => faults.push(fault), { key: keyHeader }, separator);
      faults.forEach(report);
      const rows = grid.sheets[0]?.rows ?? [];
      if (faults.some(isError)) return undefined;
      return {
        rows,
        snapshot: undefined,
        numbers: numberStyleOf(grid, {}, rows),
        rangeOf: (row, column) =>
          row.cells[column] ??
          source.range(writtenCellsOf(source.text, grid.separator, row)[column]?.inner.start ?? row.end),
      };
    },
  };
}
