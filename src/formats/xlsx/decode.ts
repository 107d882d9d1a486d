// Turns a workbook's bytes into its text (see text-syntax.ts). Only the sheets that a source reads are unpacked.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { FileOptions } from "../format.js";
import { MAX_WORKBOOK_SIZE } from "../limits.js";
import { lastStartingBy } from "../sorted-search.js";
import { isSameName } from "../table/columns.js";
import type { CellArea } from "./areas.js";
import { CellReader } from "./cell-values.js";
import { tooLarge, UnreadableWorkbook } from "./refusals.js";
import { SheetXml } from "./sheet-xml.js";
import { headingOf, joinTokens, labelOf, MERGED_MARK, SEPARATOR } from "./text-syntax.js";
import { type SheetPart, Workbook } from "./workbook.js";
import { WorkbookText } from "./workbook-text.js";

interface TokenRow {
  readonly number: number;
  /** The cells' tokens, by their columns. */
  readonly tokens: (string | undefined)[];
  /** The columns that have tokens, in order, so that a cell far to the right costs no more than another. */
  columns: number[];
}

/** Counts characters of text, and throws once there are too many. */
type Spend = (characters: number) => void;

/** Returns undefined after reporting an error. */
export function decodeWorkbook(
  file: string,
  bytes: Uint8Array,
  report: Report,
  options: FileOptions,
): SourceText | undefined {
  try {
    return new WorkbookText(file, textOf(new Workbook(bytes), options));
  } catch (cause) {
    if (!(cause instanceof UnreadableWorkbook)) throw cause;
    report(error(cause.code, file, cause.message, cause.hint));
    return undefined;
  }
}

export function textOf(workbook: Workbook, options: FileOptions): string {
  // Cells can repeat a shared string or a merged value, so a small workbook can have a vast text.
  let size = 0;
  const spend: Spend = (characters) => {
    size += characters;
    if (size > MAX_WORKBOOK_SIZE) throw tooLarge();
  };
  const lines: string[] = [];
  for (const sheet of workbook.sheets) {
    const isRead = !!options.isWhole || mayBeRead(sheet, options);
    lines.push(headingOf(sheet.name, sheet.isHidden, isRead));
    const label = labelOf(sheet.name);
    for (const { number, tokens, columns } of isRead ? readRows(workbook, sheet, spend) : [])
      lines.push(`${label}${number}${joinTokens(tokens, columns)}\n`);
  }
  return lines.join("");
}

export function mayBeRead({ name, isHidden }: SheetPart, { table }: FileOptions): boolean {
  return table?.sheet === undefined ? !isHidden : [table.sheet].flat().some((wanted) => isSameName(wanted, name));
}

/** Returns the rows that have a value. */
function readRows(workbook: Workbook, { name, part }: SheetPart, spend: Spend): Iterable<TokenRow> {
  const sheet = new SheetXml(name, workbook.parts.read(part));
  const merged = sheet.mergedAreas();
  const rows = ownRows(sheet, new CellReader(workbook, sheet), spend);
  return merged.length === 0 ? rows : withMergedValues([...rows], merged, spend);
}

function* ownRows(sheet: SheetXml, reader: CellReader, spend: Spend): Generator<TokenRow> {
  for (const stored of sheet.rows()) {
    const row: TokenRow = { number: stored.number, tokens: [], columns: [] };
    for (const cell of sheet.cellsOf(stored)) {
      const token = reader.tokenOf(cell, row.number);
      if (token === "") continue;
      spend(token.length + SEPARATOR.length);
      row.tokens[cell.column] = token;
      row.columns.push(cell.column);
    }
    if (row.columns.length > 0) yield row;
  }
}

/**
 * Gives each cell of a merged area the value of its first cell, in place of any that it hides. Only rows and columns
 * that have some value of their own are filled, so an area as large as the sheet costs nothing.
 */
function withMergedValues(rows: TokenRow[], areas: readonly CellArea[], spend: Spend): TokenRow[] {
  const used = [...new Set(rows.flatMap(({ columns }) => columns))].sort((a, b) => a - b);
  const between = <T>(items: T[], first: number, last: number, numberOf: (item: T) => number) =>
    items.slice(lastStartingBy(items, first - 1, numberOf) + 1, lastStartingBy(items, last, numberOf) + 1);
  const filled = new Set<TokenRow>();
  for (const { top, left, bottom, right } of areas) {
    const inRows = between(rows, top, bottom, ({ number }) => number);
    const inColumns = between(used, left, right, (column) => column);
    const shown = inRows[0]?.number === top ? inRows[0].tokens[left] : undefined;
    const token = shown && !shown.startsWith(MERGED_MARK) ? MERGED_MARK + shown : shown;
    // A filled cell costs as much as the least XML that could hold a value.
    spend(inRows.length * (inColumns.length + 1) * ((token?.length ?? 0) + "<c><v></v></c>".length));
    for (const row of inRows) {
      for (const column of inColumns) {
        if (row.number === top && column === left) continue;
        if (row.tokens[column] === undefined) row.columns.push(column);
        row.tokens[column] = token ?? "";
      }
      filled.add(row);
    }
  }
  for (const row of filled) row.columns = row.columns.filter((column) => row.tokens[column]).sort((a, b) => a - b);
  return rows.filter(({ columns }) => columns.length > 0);
}
