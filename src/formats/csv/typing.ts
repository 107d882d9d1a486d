// Tells what is being typed in a CSV or TSV file: a column's name in the header, or a value in a cell.
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { scalarText } from "../edit.js";
import type { ReadOptions } from "../read-options.js";
import type { Grid, Row } from "../table/grid.js";
import { tablesOf } from "../table/layout.js";
import { readTables } from "../table/read.js";
import { CARET, closerAfter, OPERATOR_SIGNS, type TypedPart, withCaret } from "../typing.js";
import { readCsv } from "./read.js";

function ignore(): void {}

export function csvTypingsAt(
  source: SourceText,
  offset: number,
  options: ReadOptions,
  usualSeparator: string,
): TypedPart[] {
  const { file, text } = source;
  // The caret may split the name by which the header and the separator are found, so those are found without it.
  const original = readCsv(source, ignore, options, usualSeparator);
  const { separator } = original;
  const header = tablesOf(original, source, ignore, options)[0]?.header.number ?? options.table?.header;
  const settled = { ...options, table: { ...options.table, separator, header } };
  const read = (end: number, lacking: string) => {
    const finished = new SourceText(file, withCaret(text, offset, end, lacking));
    const grid = readCsv(finished, ignore, settled);
    const rows = grid.sheets[0]?.rows ?? [];
    const row = rows.find(({ start, end }) => start <= offset && offset < end);
    const cell = row?.cells.find((each) => each?.text.includes(CARET));
    return row && cell && { finished, grid, row, cell, isHeader: row.number === (header ?? rows[0]?.number) };
  };

  const typed = read(offset, "");
  if (!typed) return [];
  const hasQuote = text[typed.cell.start] === '"' && typed.cell.start < offset;
  const lacking = hasQuote && typed.cell.text.startsWith('"') ? '"' : "";
  const end = typed.cell.end - CARET.length - Number(hasQuote && !lacking);
  const range = { start: typed.cell.start + Number(hasQuote), end: Math.max(offset, end) };
  const { finished, grid, row, isHeader } = (lacking && read(range.end, lacking)) || typed;
  const write = (written: string, part: Range, closer: string): TextEdit => {
    if (hasQuote) return splice(part.start, part.end, written.replaceAll('"', '""') + closer);
    if (!written.includes(separator) && !/["\r\n]/.test(written)) return splice(part.start, part.end, written);
    const whole = text.slice(range.start, part.start) + written + text.slice(part.end, range.end);
    return splice(range.start, range.end, `"${whole.replaceAll('"', '""')}"`);
  };

  if (!isHeader) {
    const document = readTables(grid, finished, ignore, settled);
    return [
      {
        role: "value",
        range,
        document,
        write: (offered, part) => write(scalarText(offered.value), part, closerAfter(offered, part, range, lacking)),
      },
    ];
  }
  const withoutKey = { table: { ...settled.table, header: row.number, skip: [] } };
  return [
    {
      role: "name",
      isColumn: true,
      range,
      document: readTables(withFullRow(grid, row), finished, ignore, withoutKey),
      write({ name, holds, operator }, step) {
        // An index and the names after it belong to the field that is replaced. An operator stays.
        const part = text[step.end] === "[" ? { start: step.start, end: range.end } : step;
        if (part.end < range.end) return operator ? undefined : write(name, part, "");
        if (holds === "object") return write(`${name}.`, part, "");
        return write(operator ? `${name} ${OPERATOR_SIGNS[operator]}` : name, part, lacking);
      },
    },
  ];
}

/** Returns the header with one row that has a value in each column, since an empty cell gives its record no member. */
function withFullRow(grid: Grid, header: Row): Grid {
  const { number, start, end, cells } = header;
  const row = { number: number + 1, start, end, cells: cells.map((cell) => cell && { ...cell, text: "1" }) };
  return { ...grid, sheets: [{ name: undefined, isHidden: false, rows: [header, row] }] };
}
