// Lays a grid out as tables: for each sheet that is read, its header, its columns, and the rows that make each record.
// Reading, editing and importing all go by this layout. It needs no schema.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { either, quote } from "../../diagnostics/phrases.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { nameMatcher } from "../name-matcher.js";
import type { ReadOptions, TableOptions } from "../read-options.js";
import { type Column, columnLetters, columnOf, isSameName } from "./columns.js";
import type { Cell, Grid, Row, Sheet } from "./grid.js";
import { filledCell, findHeader, firstCell, isComment, isFilled } from "./header.js";
import { numberStyleOf, type TableNumbers } from "./numbers.js";
import { strayRowWarnings } from "./stray-rows.js";

export interface Table {
  readonly sheet: Sheet;
  readonly header: Row;
  /** The columns from left to right, without those that have no name or are comments. */
  readonly columns: readonly Column[];
  readonly key: Column;
  /** Each record's rows: the row with its key, and then those that add items to its lists. */
  readonly records: readonly (readonly Row[])[];
  /** How the table writes numbers in cells of text. */
  readonly numbers: TableNumbers;
}

/** Returns a table for each sheet that the options choose, unless the sheet is empty or has no header. */
export function tablesOf(grid: Grid, source: SourceText, report: Report, options: ReadOptions): Table[] {
  const sheets = chooseSheets(grid, source, report, options.table?.sheet);
  // An export that failed leaves such a file, and its records would otherwise vanish without a word.
  if (sheets.length > 0 && !sheets.some(({ rows }) => rows.some((row) => firstCell(row))))
    report(warning("no-records", source.file, "this table is empty, and has not even a header"));
  return sheets.flatMap((sheet) => new SheetLayout(grid, sheet, report, options).table() ?? []);
}

function chooseSheets({ sheets }: Grid, { file }: SourceText, report: Report, wanted: TableOptions["sheet"]): Sheet[] {
  if (wanted === undefined || sheets.every(({ name }) => name === undefined))
    return sheets.filter(({ isHidden }) => !isHidden);
  const chosen = [wanted].flat().map((name) => {
    // A workbook cannot have two sheets whose names differ only in letter case.
    const sheet = sheets.find((each) => each.name === name) ?? sheets.find((each) => isSameName(each.name ?? "", name));
    const hint = `its sheets are ${either(
      sheets.map((each) => quote(each.name)),
      "and",
    )}`;
    if (!sheet) report(error("bad-table", file, `this workbook has no sheet ${quote(name)}`, hint));
    return sheet;
  });
  return sheets.filter((sheet) => chosen.includes(sheet));
}

class SheetLayout {
  private readonly settings: TableOptions;
  private readonly ignores: ((name: string) => boolean) | undefined;
  /** The rows that are neither blank nor skipped by their number. */
  private readonly rows: readonly Row[];

  constructor(
    private readonly grid: Grid,
    private readonly sheet: Sheet,
    private readonly report: Report,
    private readonly options: ReadOptions,
  ) {
    this.settings = options.table ?? {};
    this.ignores = nameMatcher(options.ignore);
    const skipped = new Set([options.table?.skip ?? []].flat());
    this.rows = sheet.rows.filter((row) => !skipped.has(row.number) && firstCell(row));
  }

  table(): Table | undefined {
    const { sheet, options } = this;
    const header = findHeader(this.rows, options.key, this.settings);
    const columns = header ? this.columnsOf(header) : [];
    const key = columns.find((column) =>
      options.key === undefined ? !column.isIgnored && !this.isDirective(column) : isSameName(column.name, options.key),
    );
    if (!header || !key) return this.reportNoKey(header);
    if (key.steps.length > 1 || key.isItem || key.operator)
      this.report(error("bad-table", key.cell, "this column is to hold the key, so it must have a plain name"));
    const rows = this.rowsBelow(header, columns);
    this.reportNamelessCells(header, rows);
    if (this.settings.comment?.length !== 0)
      for (const each of strayRowWarnings(header, rows, key.index)) this.report(each);
    const numbers = numberStyleOf(this.grid, this.settings, rows);
    return { sheet, header, columns, key, records: this.recordsOf(rows, columns, key), numbers };
  }

  private columnsOf({ cells }: Row): Column[] {
    return cells.flatMap((cell, index) => {
      if (!isFilled(cell) || isComment(cell, this.settings)) return [];
      if (cell.fault) this.report(cell.fault());
      return columnOf(index, cell, this.ignores);
    });
  }

  private isDirective({ name }: Column): boolean {
    const { extends: parents = "$extends", abstract = "$abstract", alias } = this.options;
    return [parents, abstract, alias, "$unset"].some((each) => each !== undefined && isSameName(name, each));
  }

  private reportNoKey(header: Row | undefined): undefined {
    const { key, table: { header: number, sheet } = {} } = this.options;
    const first = (header ?? this.rows.find((row) => !isComment(firstCell(row), this.settings)))?.cells;
    const cell = first?.find(isFilled);
    if (!cell) return;
    const names = either(first?.filter(isFilled).map(({ text }) => quote(text.trim())) ?? [], "and");
    const hints = [
      `this row has ${names}`,
      this.sheet.name !== undefined && sheet === undefined && this.grid.sheets.length > 1
        ? 'if this sheet holds no records, list those that do in the source\'s "table": { "sheet": [...] }'
        : undefined,
    ];
    const missing = key === undefined ? "that could hold the key" : `${quote(key)}, which holds the key`;
    const message = header
      ? `the header has no column ${missing}`
      : number === undefined
        ? `no row names the column ${missing}`
        : `"table.header" is ${number}, and that row is empty`;
    this.report(error("bad-table", cell, message, ...hints));
  }

  /** Returns the rows of data. A marker further right than the first named column starts a value, and no comment. */
  private rowsBelow(header: Row, columns: readonly Column[]): Row[] {
    const left = (columns[0] as Column).index;
    const mayWarn = this.settings.comment === undefined;
    const title = header.cells.find(isFilled) as Cell;
    // A column that is called only `#` numbers the rows.
    if (mayWarn && this.settings.header === undefined && /^\s*#\s*\S/.test(title.text)) this.warnOfHash(title);
    return this.rows.filter((row) => {
      if (row.number <= header.number) return false;
      const first = firstCell(row, left);
      if (mayWarn && first?.text.startsWith("#") && !first.fault) this.warnOfHash(first);
      return !isComment(first, this.settings);
    });
  }

  private warnOfHash(cell: Cell): void {
    const hint = 'to skip such rows, give the source "table": { "comment": "#" }; to read them, "comment": []';
    this.report(warning("ambiguous-text", cell, "this row starts with #, and is read like any other", hint));
  }

  /** Reports the first value in each column that has no name. The pattern `""` in `ignore` drops such columns. */
  private reportNamelessCells(header: Row, rows: readonly Row[]): void {
    if (this.ignores?.("")) return;
    const isSettled = Array.from(header.cells, isFilled);
    const firstNameless = [...isSettled, false].indexOf(false);
    for (const row of rows) {
      for (let index = firstNameless; index < (row.width ?? row.cells.length); index += 1) {
        const cell = isSettled[index] ? undefined : filledCell(row, index);
        if (!cell || cell.isMerged) continue;
        isSettled[index] = true;
        const message = `this cell is in column ${columnLetters(index)}, which has no name in row ${header.number}`;
        const quoting = "if a cell before it holds the separator, put that cell in quotes";
        const hint = 'name the column, or give the source "ignore": [""] to skip every column with no name';
        this.report(error("bad-table", cell, message, this.sheet.name === undefined ? quoting : undefined, hint));
      }
    }
  }

  /** A row with a directive and no key starts a record too, which is a template or gets an error for its key. */
  private recordsOf(rows: readonly Row[], columns: readonly Column[], key: Column): Row[][] {
    const starters = [key, ...columns.filter((column) => this.isDirective(column))];
    const records: Row[][] = [];
    let last: Row[] | undefined;
    for (const row of rows) {
      if (startsRecord(row, starters, last?.[0])) {
        last = [row];
        records.push(last);
        continue;
      }
      const first = columns.find(({ index, isIgnored }) => !isIgnored && filledCell(row, index));
      if (first && last) last.push(row);
      else if (first) {
        const message = `this row has no ${quote(key.name)}, and there is no record above for it to add to`;
        const hint = 'if it holds no data, list its number in the source\'s "table": { "skip": [...] }';
        this.report(error("missing-key", row.cells[first.index] as Cell, message, hint));
      }
    }
    return records;
  }
}

function startsRecord(row: Row, starters: readonly Column[], above: Row | undefined): boolean {
  for (let i = 0; i < starters.length; i += 1) {
    const { index } = starters[i] as Column;
    const cell = filledCell(row, index);
    if (cell && !(cell.isMerged && isEcho(cell, above?.cells[index]))) return true;
  }
  return false;
}

/** Returns whether a cell only shows again what its neighbour shows, because the two are merged. */
export function isEcho(cell: Cell | undefined, neighbour: Cell | undefined): boolean {
  return !!cell?.isMerged && cell.text === neighbour?.text;
}
