// Holds the text of a workbook (see text-syntax.ts), and converts between its offsets and the workbook's cells.
import { type CellPlace, type Range, SourceText } from "../../diagnostics/source-text.js";
import { lastStartingBy } from "../sorted-search.js";
import { cellName } from "./areas.js";
import { HEADING, labelOf, SEPARATOR, visitTokens } from "./text-syntax.js";

/** The range runs from the start of the heading to the end of the last row's line. */
export interface SheetLines extends Range {
  readonly name: string;
  readonly isHidden: boolean;
  readonly isRead: boolean;
  readonly rows: readonly RowLine[];
}

/** The range is that of the whole line, without its end. */
export interface RowLine extends Range {
  readonly number: number;
  /** True if an edit has added this row, to stand after the row `number`. */
  readonly isNew: boolean;
  /** The offset within the line that is just past the row's label. */
  readonly labelEnd: number;
}

export function sheetLinesOf(text: string): SheetLines[] {
  const sheets: (SheetLines & { end: number; rows: RowLine[] })[] = [];
  let label = "";
  for (let start = 0, end = text.indexOf("\n"); end >= 0; start = end + 1, end = text.indexOf("\n", start)) {
    const sheet = sheets.at(-1);
    const line = text.slice(start, end);
    if (sheet && line.startsWith(label)) {
      const space = line.indexOf(" ", label.length);
      const labelEnd = space < 0 ? line.length : space;
      const number = Number.parseInt(line.slice(label.length, labelEnd), 10);
      sheet.rows.push({ start, end, number, isNew: line[labelEnd - 1] === "+", labelEnd });
      sheet.end = end + 1;
    } else {
      const [, hidden, unread, quoted = '""'] = HEADING.exec(line) ?? [];
      const name = JSON.parse(quoted) as string;
      label = labelOf(name);
      sheets.push({ name, isHidden: !!hidden, isRead: !unread, rows: [], start, end: end + 1 });
    }
  }
  return sheets;
}

export class WorkbookText extends SourceText {
  private lines: SheetLines[] | undefined;

  get sheets(): readonly SheetLines[] {
    this.lines ??= sheetLinesOf(this.text);
    return this.lines;
  }

  /** A heading stands for no cell, so a diagnostic there is about the whole file. */
  override cellAt(offset: number): CellPlace | undefined {
    const startOf = ({ start }: Range) => start;
    const sheet = this.sheets[lastStartingBy(this.sheets, offset, startOf)];
    const row = sheet?.rows[lastStartingBy(sheet.rows, offset, startOf)];
    if (!sheet || !row) return undefined;
    let found = 0;
    let previousEnd = -1;
    visitTokens(this.text.slice(row.start, row.end), row.labelEnd, (column, _, end) => {
      if (offset - row.start > previousEnd) found = column;
      previousEnd = end;
    });
    const rowStart = Math.min(row.start + row.labelEnd + SEPARATOR.length, row.end);
    return { sheet: sheet.name, cell: cellName(row.number, found), line: row.number, column: found + 1, rowStart };
  }

  override rangeFrom(line: number, column: number, sheetName?: string): Range {
    const sheet = this.sheets.find(({ name }) => name === sheetName);
    const row = sheet?.rows.find(({ number }) => number === line);
    if (!row) return { start: sheet?.start ?? 0, end: sheet?.start ?? 0 };
    let found: Range = row;
    visitTokens(this.text.slice(row.start, row.end), row.labelEnd, (each, start, end) => {
      if (each === column - 1) found = { start: row.start + start, end: row.start + end };
    });
    return { start: found.start, end: found.end };
  }
}
