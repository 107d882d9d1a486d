// Excel can mark a range as a table, which formulas then use by its name and those of its columns. This file reads
// such tables, and keeps them and a sheet's filter in step with new rows and columns.
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { areaName, type CellArea } from "./areas.js";
import type { RowTokens } from "./changes.js";
import {
  attributeEdit,
  attributeOf,
  escapeCharacters,
  findElement,
  findElements,
  type PartElement,
  unescapeCharacters,
  withAttribute,
  withContent,
} from "./markup.js";
import { cannotWrite } from "./refusals.js";
import { areaIn } from "./sheet-xml.js";
import { textOfToken } from "./text-syntax.js";
import type { SheetPart, Workbook } from "./workbook.js";

export interface ExcelTable {
  readonly name: string;
  readonly part: string;
  readonly area: CellArea;
  readonly columns: readonly string[];
  readonly hasHeader: boolean;
}

/** Where a sheet has grown: the cells that were written, and for each row that new rows follow, the last of those. */
export interface SheetGrowth {
  readonly cells: ReadonlyMap<number, RowTokens>;
  readonly lastNewRows: ReadonlyMap<number, number>;
}

export function excelTablesOf({ parts }: Workbook, sheet: SheetPart): ExcelTable[] {
  return parts.partsOf(sheet.part, "table").flatMap((part) => {
    const xml = parts.read(part);
    const table = findElement(xml, "table");
    const area = areaIn(table);
    const name = attributeOf(table, "displayName") ?? attributeOf(table, "name") ?? "";
    const columns = findElements(xml, "tableColumn").map((each) => unescapeCharacters(attributeOf(each, "name") ?? ""));
    return area ? { name, part, area, columns, hasHeader: attributeOf(table, "headerRowCount") !== "0" } : [];
  });
}

/** Returns the edit that makes a table or a filter take in the new rows below it, and the new headings beside it. */
export function growthEdits(element: PartElement, { cells, lastNewRows }: SheetGrowth, hasHeader = true): TextEdit[] {
  const area = areaIn(element);
  if (!area) return [];
  const bottom = lastNewRows.get(area.bottom) ?? area.bottom;
  const right = area.right + (hasHeader ? newHeadings(area, cells).length : 0);
  if (bottom === area.bottom && right === area.right) return [];
  return [attributeEdit(element, "ref", areaName({ ...area, bottom, right }))];
}

export function growTables(workbook: Workbook, sheet: SheetPart, growth: SheetGrowth): void {
  for (const { name, part, area, columns, hasHeader } of excelTablesOf(workbook, sheet)) {
    const header = hasHeader ? growth.cells.get(area.top) : undefined;
    // Excel takes a workbook for damaged if a table's headings differ from its cells, and formulas may use them.
    const renamed = columns.findIndex((_, i) => header?.has(area.left + i));
    if (renamed >= 0)
      throw cannotWrite(sheet, area.top, area.left + renamed, `is a heading of the table ${name}; change it in Excel`);
    const headings = hasHeader ? newHeadings(area, growth.cells) : [];
    const grow = (element: PartElement | undefined) => (element ? growthEdits(element, growth, hasHeader) : []);
    workbook.parts.edit(part, (xml) => [
      ...["table", "autoFilter"].flatMap((each) => grow(findElement(xml, each))),
      ...(headings.length > 0 ? findElements(xml, "tableColumns") : []).map((list) => withColumns(list, headings)),
    ]);
  }
}

function newHeadings({ top, right }: CellArea, cells: SheetGrowth["cells"]): string[] {
  const headings: string[] = [];
  const next = () => cells.get(top)?.get(right + 1 + headings.length);
  for (let token = next(); token; token = next()) headings.push(textOfToken(token));
  return headings;
}

function withColumns(list: PartElement, headings: readonly string[]): TextEdit {
  const columns = findElements(list.content, "tableColumn");
  const lastId = Math.max(0, ...columns.map((column) => Number(attributeOf(column, "id"))));
  // The headings of a table must differ, although those of a list's columns are the same.
  const names = [...columns.map((column) => attributeOf(column, "name") ?? ""), ...headings];
  const repeated = names.find((name, i) => names.findIndex((each) => each.toUpperCase() === name.toUpperCase()) < i);
  if (repeated) throw new RangeError(`an Excel table cannot have two columns called "${repeated}"`);
  const added = headings.map((name, i) =>
    withAttribute(`<${list.prefix}tableColumn id="${lastId + 1 + i}"/>`, "name", escapeCharacters(name)),
  );
  const startTag = withAttribute(list.startTag, "count", String(names.length));
  return splice(list.start, list.end, withContent({ ...list, startTag }, list.content + added.join("")));
}
