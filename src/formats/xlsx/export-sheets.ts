// Writes the sheets of an exported workbook: the table, the choices of its menus, and its snapshot. Every text is stored
// as a string, so none can be a formula. A sheet's elements must come in the order in which they are written here.

import { quoteSheet } from "../../diagnostics/print.js";
import type { CellMenu, ExportedCell, ExportedColumn, ExportedTable } from "../spreadsheet.js";
import { columnLetters } from "../table/columns.js";
import { areaName, cellName, LAST_ROW } from "./areas.js";
import { HEADER_STYLE, listXml, styleOf } from "./export-styles.js";
import { escapeCharacters, escapeXml } from "./markup.js";

export const MENUS_SHEET = "gamebake menus";

/** Widths count characters. A header leaves room for its filter's button. */
const [MIN_WIDTH, MAX_WIDTH, HEADER_MARGIN, CELL_MARGIN] = [8, 50, 4, 2];
/** Menus reach this many rows past the last asset. Some readers make an object for each cell that has a menu. */
const SPARE_ROWS = 500;
/** Excel calls a workbook damaged if a cell's help is longer. */
const MAX_HELP_LENGTH = 255;
/** This keeps "replace all" out of a hidden sheet. It has no password. */
const PROTECTION = '<sheetProtection sheet="1" objects="1" scenarios="1"/>';

type CellRow = readonly (ExportedCell | undefined)[];

/** Returns the content of the table's sheet, and that of the sheet which its menus point into. */
export function tableAndMenusXml({ columns, rows }: ExportedTable): [table: string, menus: string] {
  const lists = new Map<string, { readonly index: number; readonly menu: CellMenu }>();
  const menus = columns.flatMap(({ menu }, column) => {
    if (!menu?.choices.length) return [];
    const id = JSON.stringify(menu.choices);
    const { index } = lists.get(id) ?? { index: lists.size };
    lists.set(id, { index, menu });
    const area = { top: 2, left: column, bottom: Math.min(rows.length + 1 + SPARE_ROWS, LAST_ROW), right: column };
    return menuXml(menu, index, areaName(area));
  });
  const whole = areaName({ top: 1, left: 0, bottom: rows.length + 1, right: columns.length - 1 });
  const header = columns.map(({ header: text }) => ({ text }));
  const styleAt = (row: number, column: number, { stored, origin }: ExportedCell) =>
    row === 1 ? HEADER_STYLE : styleOf(!stored || !!columns[column]?.isText, origin);
  const table = [
    `<dimension ref="${whole}"/>`,
    '<sheetViews><sheetView tabSelected="1" workbookViewId="0">',
    '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>',
    '<selection pane="bottomRight" activeCell="A1" sqref="A1"/></sheetView></sheetViews>',
    `<cols>${columns.map((column, i) => columnXml(column, i, rows)).join("")}</cols>`,
    cellsXml([header, ...rows], styleAt),
    `<autoFilter ref="${whole}"/>`,
    listXml("dataValidations", [...columns.flatMap(helpXml), ...menus]),
    `<ignoredErrors><ignoredError sqref="${whole}" numberStoredAsText="1"/></ignoredErrors>`,
  ];
  const choices = Array.from(lists.values(), ({ menu }) => menu.choices);
  const length = Math.max(0, ...choices.map((list) => list.length));
  const choiceRows = Array.from({ length }, (_, row) => choices.map((list) => list[row]));
  return [table.join(""), hiddenSheetXml(choiceRows)];
}

export function hiddenSheetXml(rows: readonly CellRow[]): string {
  return cellsXml(rows, (_row, _column, { stored }) => styleOf(!stored)) + PROTECTION;
}

function cellsXml(
  rows: readonly CellRow[],
  styleAt: (row: number, column: number, cell: ExportedCell) => number,
): string {
  const lines = rows.map((cells, i) => {
    const row = i + 1;
    const written = cells.map((cell, column) =>
      cell ? `<c r="${cellName(row, column)}" s="${styleAt(row, column, cell)}"${valueXml(cell)}</c>` : "",
    );
    return `<row r="${row}">${written.join("")}</row>`;
  });
  return `<sheetData>${lines.join("")}</sheetData>`;
}

/** Returns the end of a cell's start tag, and its content. */
function valueXml({ text, stored }: ExportedCell): string {
  if (stored === "number") return `><v>${text}</v>`;
  if (stored === "boolean") return ` t="b"><v>${Number(text === "true")}</v>`;
  return ` t="inlineStr"><is><t xml:space="preserve">${escapeXml(escapeCharacters(text))}</t></is>`;
}

/** The column's own style is that of the cells which are still empty. */
function columnXml({ header, isText }: ExportedColumn, index: number, rows: readonly CellRow[]): string {
  const widest = rows.reduce((most, row) => Math.max(most, (row[index]?.text.length ?? 0) + CELL_MARGIN), MIN_WIDTH);
  const width = Math.min(Math.max(widest, header.length + HEADER_MARGIN), MAX_WIDTH);
  return `<col min="${index + 1}" max="${index + 1}" width="${width}" style="${styleOf(isText)}" customWidth="1"/>`;
}

/** The help shows while the column's header is selected. */
function helpXml({ help }: ExportedColumn, column: number): string[] {
  if (!help) return [];
  const fitting = help.length > MAX_HELP_LENGTH ? `${help.slice(0, MAX_HELP_LENGTH - 1)}…` : help;
  const prompt = escapeXml(escapeCharacters(fitting)).replaceAll('"', "&quot;").replaceAll("\n", "&#10;");
  return [`<dataValidation allowBlank="1" showInputMessage="1" prompt="${prompt}" sqref="${cellName(1, column)}"/>`];
}

function menuXml({ choices, isClosed }: CellMenu, list: number, area: string): string {
  const letters = `$${columnLetters(list)}`;
  const formula = `${quoteSheet(MENUS_SHEET)}!${letters}$1:${letters}$${choices.length}`;
  const attributes = `type="list" allowBlank="1" showErrorMessage="${Number(isClosed)}" sqref="${area}"`;
  return `<dataValidation ${attributes}><formula1>${formula}</formula1></dataValidation>`;
}
