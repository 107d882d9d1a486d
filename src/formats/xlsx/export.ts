// Writes an exported table as a new workbook, and finds the table and its snapshot again in one that a designer saved.
import { error } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/failure.js";
import { type CellPlace, SourceText } from "../../diagnostics/source-text.js";
import { MAX_WORKBOOK_SIZE } from "../limits.js";
import type { ExportedTable, Spreadsheet } from "../spreadsheet.js";
import { cellName } from "./areas.js";
import { decodeWorkbook } from "./decode.js";
import { hiddenSheetXml, MENUS_SHEET, tableAndMenusXml } from "./export-sheets.js";
import { STYLES_CONTENT } from "./export-styles.js";
import { workbookGrid } from "./grid.js";
import { newWorkbook } from "./new-workbook.js";

/** Workbooks that users have stored are known by this name, so it must not change. */
const SNAPSHOT_SHEET = "gamebake snapshot";
const MAX_SHEET_NAME_LENGTH = 31;

export const XLSX_SPREADSHEET: Spreadsheet = {
  isWorkbook: true,
  write: writeWorkbook,
  read(file, bytes, { name }, report) {
    const source = decodeWorkbook(file, bytes, report, { isWhole: true });
    if (!source) return undefined;
    const { sheets } = workbookGrid(source);
    const others = sheets.filter((each) => each.name !== SNAPSHOT_SHEET && each.name !== MENUS_SHEET);
    const sheet = others.find((each) => each.name === sheetNameOf(name)) ?? others.find(({ isHidden }) => !isHidden);
    if (!sheet) return void report(error("no-records", file, "this workbook has no visible sheet"));
    return {
      rows: sheet.rows,
      snapshot: sheets.find((each) => each.name === SNAPSHOT_SHEET)?.rows,
      rangeOf: ({ number, cells }, column) =>
        cells[column] ?? new EmptyCell(file, sheet.name ?? "", number, column).range(0),
    };
  },
};

/** An empty cell has no place in a workbook's text, so this text stands for it in a diagnostic. */
class EmptyCell extends SourceText {
  private readonly place: CellPlace;

  constructor(file: string, sheet: string, row: number, column: number) {
    super(file, "");
    this.place = { sheet, cell: cellName(row, column), line: row, column: column + 1, rowStart: 0 };
  }

  override cellAt(): CellPlace {
    return this.place;
  }
}

/** Excel limits the length and the characters of a sheet's name, and keeps "History" for itself. */
function sheetNameOf(name: string): string {
  const safe = name.replace(/[^\p{L}\p{N}_.-]/gu, "_").slice(0, MAX_SHEET_NAME_LENGTH);
  return safe.toLowerCase() === "history" ? `${safe}_` : safe;
}

function writeWorkbook(table: ExportedTable): Uint8Array {
  const [main, menus] = tableAndMenusXml(table);
  const snapshot = hiddenSheetXml(table.snapshot.map((row) => row.map((text) => ({ text }))));
  if ([main, menus, snapshot].reduce((size, xml) => size + Buffer.byteLength(xml), 0) > MAX_WORKBOOK_SIZE)
    throw new Failure(`${table.name} makes a workbook that is too large to import again; export it as CSV`);
  const sheets = [
    { name: sheetNameOf(table.name), state: "visible", content: main },
    { name: MENUS_SHEET, state: "hidden", content: menus },
    { name: SNAPSHOT_SHEET, state: "hidden", content: snapshot },
  ];
  return newWorkbook(sheets, STYLES_CONTENT);
}
