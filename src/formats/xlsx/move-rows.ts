// Moves rows down to make room for new ones, with all that names them: formulas on any sheet, defined names, merged
// cells, validation, conditional formats, tables, comments, pictures and charts.
import { splice } from "../../diagnostics/text-edit.js";
import { LAST_ROW } from "./areas.js";
import { withMovedRows } from "./formula-syntax.js";
import { formulaCellsOf, unsharingEdits } from "./formulas.js";
import { attributeOf, escapeXml, findElement, unescapeXml, withAttribute, withContent } from "./markup.js";
import { cannotWrite } from "./refusals.js";
import { SheetXml } from "./sheet-xml.js";
import type { SheetPart, Workbook } from "./workbook.js";

export type RowMap = (row: number) => number;

/** The types of part that belong to a sheet, and name its cells in ways that are known here or not at all. */
const MOVING_PARTS = ["table", "comments", "threadedComment", "drawing", "vmlDrawing"];
const PARTS_WITHOUT_CELLS = ["hyperlink", "printerSettings", "image", "customProperty"];

const FORMULA_ELEMENT =
  /(<(?:[\w.-]+:)?(?:f|sqref|formula[12]?|definedName|\w+Formula)(?:\s(?:[^<>"]|"[^"]*")*)?(?<!\/)>)([^<]+)/g;
const START_TAG = /<[^/?](?:[^<>"']|"[^"<]*"|'[^'<]*')*>/g;
const CELL_NAME = /(<(?:[\w.-]+:)?c\s(?:[^<>]*?\s)?r\s*=\s*["'][a-z]+)\d+/gi;
/** A picture's anchor and a comment's box count rows from 0. */
const ANCHOR_ROW = /(<(?:\w+:)?row>\s*)(\d+)/gi;

/** `firstMoved` is the first row to which `newRowOf` gives another number. */
export function moveRows(workbook: Workbook, sheet: SheetPart, newRowOf: RowMap, firstMoved: number): void {
  const { parts } = workbook;
  const known = [...MOVING_PARTS, ...PARTS_WITHOUT_CELLS];
  const unknown = parts.relationshipsOf(sheet.part).find(({ type }) => !known.includes(type));
  if (unknown) throw cannotMove(sheet, firstMoved, `the sheet has a part of the type ${unknown.type}`);

  const isNamed = (name: string | undefined) => name?.toUpperCase() === sheet.name.toUpperCase();
  const rewrite = (part: string, change: (xml: string) => string) =>
    parts.edit(part, (xml) => [splice(0, xml.length, change(xml))]);
  // In the sheet's own parts, a reference that names no sheet is to this one.
  const moved = (formula: string, isOwn: boolean) =>
    withMovedRows(formula, (name) => (name === undefined ? isOwn : isNamed(name)), newRowOf);
  const inFormulas = (xml: string, isOwn: boolean) =>
    xml.replace(FORMULA_ELEMENT, (whole, tag: string, content: string) => {
      const formula = unescapeXml(content);
      const after = moved(formula, isOwn);
      return after === formula ? whole : tag + escapeXml(after);
    });
  const inTag = (startTag: string, isOwn: boolean) =>
    (isOwn ? ["ref", "sqref", "activeCell", "location"] : ["location"]).reduce((tag, name) => {
      const value = tag.includes(name) && attributeOf({ startTag }, name);
      return value && moved(value, isOwn) !== value ? withAttribute(tag, name, moved(value, isOwn)) : tag;
    }, startTag);
  const inPart = (xml: string, isOwn: boolean) => inFormulas(xml, isOwn).replace(START_TAG, (tag) => inTag(tag, isOwn));

  for (const each of workbook.sheets) {
    const isOwn = each === sheet;
    parts.edit(each.part, (xml) => {
      const formulas = formulaCellsOf(new SheetXml(each.name, xml));
      const split = formulas.find(({ array }) => isOwn && array && !staysWhole(array.top, array.bottom, newRowOf));
      if (split) throw cannotWrite(sheet, split.row, split.column, "has an array formula that a new row would split");
      // The cells of a shared formula need not all move alike.
      const namesSheet = (text = "") => withMovedRows(text, isNamed, () => 0) !== text;
      return unsharingEdits(formulas, ({ text }) => isOwn || namesSheet(text));
    });
    rewrite(each.part, (xml) => inPart(isOwn ? withRowsMoved(sheet, xml, newRowOf) : xml, isOwn));
  }
  for (const part of MOVING_PARTS.flatMap((type) => parts.partsOf(sheet.part, type))) {
    const moveAnchor = (_: string, tag: string, row: string) => tag + (newRowOf(Number(row) + 1) - 1);
    rewrite(part, (xml) => inPart(xml, true).replace(ANCHOR_ROW, moveAnchor));
  }
  const otherTables = workbook.sheets.flatMap((each) => (each === sheet ? [] : parts.partsOf(each.part, "table")));
  const charts = parts.names.filter((name) => /\/charts\/[^/]+\.xml$/i.test(name));
  for (const part of [workbook.mainPart, ...otherTables, ...charts]) rewrite(part, (xml) => inFormulas(xml, false));
  for (const part of parts.partsOf(workbook.mainPart, "pivotCacheDefinition")) {
    const isSource = (startTag: string) => isNamed(attributeOf({ startTag }, "sheet"));
    rewrite(part, (xml) => xml.replace(START_TAG, (tag) => inTag(tag, isSource(tag))));
  }
  workbook.dropCalculationOrder();
}

function staysWhole(top: number, bottom: number, newRowOf: RowMap): boolean {
  return newRowOf(bottom) - newRowOf(top) === bottom - top;
}

function withRowsMoved(part: SheetPart, xml: string, newRowOf: RowMap): string {
  const sheet = new SheetXml(part.name, xml);
  const rows = Array.from(sheet.rows(), ({ number, element }) => {
    const row = newRowOf(number);
    if (row === number) return sheet.data.content.slice(element.start, element.end);
    if (row > LAST_ROW && findElement(element.content, "v|is|f")) throw cannotMove(part, number, "the sheet is full");
    const startTag = withAttribute(element.startTag, "r", String(row));
    const content = element.content.replace(CELL_NAME, (_, start: string) => start + row);
    return row > LAST_ROW ? "" : withContent({ ...element, startTag }, content);
  });
  return xml.slice(0, sheet.data.start) + withContent(sheet.data, rows.join("")) + xml.slice(sheet.data.end);
}

function cannotMove(sheet: SheetPart, row: number, why: string): RangeError {
  return cannotWrite(sheet, row, 0, `cannot move down for a new row, since ${why}; insert a blank row above it`);
}
