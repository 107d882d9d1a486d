// Writes an exported table as a new workbook, and finds the table and its snapshot again in one that a designer saved.
import { error } from "../../diagnostics/diagnostic.js";
import { type CellPlace, SourceText } from "../../diagnostics/source-text.js";
import type { ExportedTable, Spreadsheet } from "../spreadsheet.js";
import { cellName } from "./areas.js";
import { decodeWorkbook } from "./decode.js";
import { hiddenSheetXml, MENUS_SHEET, tableAndMenusXml } from "./export-sheets.js";
import { STYLES_CONTENT } from "./export-styles.js";
import { workbookGrid } from "./grid.js";
import { pack, writeZip } from "./zip.js";

/** Workbooks that users have stored are known by this name, so it must not change. */
const SNAPSHOT_SHEET = "gamebake snapshot";
const MAX_SHEET_NAME_LENGTH = 31;

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA_TYPE = "application/vnd.openxmlformats";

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
  const sheets = [
    { name: sheetNameOf(table.name), state: "visible", content: main },
    { name: MENUS_SHEET, state: "hidden", content: menus },
    { name: SNAPSHOT_SHEET, state: "hidden", content: snapshot },
  ];
  const listed = sheets.map(
    ({ name, state }, i) => `<sheet name="${name}" sheetId="${i + 1}" state="${state}" r:id="rId${i + 1}"/>`,
  );
  const workbook = `<bookViews><workbookView/></bookViews><sheets>${listed.join("")}</sheets>`;
  // The sheets come first, so that their relationships have the numbers that the list above gives them.
  const parts = [
    ...sheets.map(({ content }, i) => ({
      path: `worksheets/sheet${i + 1}.xml`,
      type: "worksheet",
      xml: `<worksheet ${MAIN}>${content}</worksheet>`,
    })),
    { path: "styles.xml", type: "styles", xml: `<styleSheet ${MAIN}>${STYLES_CONTENT}</styleSheet>` },
  ];
  const files = [
    ["[Content_Types].xml", contentTypesXml([{ path: "workbook.xml", type: "sheet.main" }, ...parts])],
    ["_rels/.rels", relationshipsXml([{ path: "xl/workbook.xml", type: "officeDocument" }])],
    ["xl/workbook.xml", `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}">${workbook}</workbook>`],
    ["xl/_rels/workbook.xml.rels", relationshipsXml(parts)],
    ...parts.map(({ path, xml }) => [`xl/${path}`, xml]),
  ] as [string, string][];
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  return writeZip(files.map(([path, xml]) => pack(path, Buffer.from(declaration + xml))));
}

interface NewPart {
  readonly path: string;
  readonly type: string;
}

function contentTypesXml(parts: readonly NewPart[]): string {
  const types = [
    `<Default Extension="rels" ContentType="${MEDIA_TYPE}-package.relationships+xml"/>`,
    '<Default Extension="xml" ContentType="application/xml"/>',
    ...parts.map(
      ({ path, type }) =>
        `<Override PartName="/xl/${path}" ContentType="${MEDIA_TYPE}-officedocument.spreadsheetml.${type}+xml"/>`,
    ),
  ];
  return `<Types xmlns="${SCHEMAS}/package/2006/content-types">${types.join("")}</Types>`;
}

function relationshipsXml(parts: readonly NewPart[]): string {
  const listed = parts.map(
    ({ path, type }, i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${listed.join("")}</Relationships>`;
}
