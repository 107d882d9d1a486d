// Makes an edit's changes in one sheet. A removed row is emptied, so nothing has to move. A new row takes a blank row
// if one is in its place, and otherwise the rows below it move down.
import { splice } from "../../diagnostics/text-edit.js";
import { lastStartingBy } from "../sorted-search.js";
import type { RowTokens, SheetChanges } from "./changes.js";
import type { SheetCell } from "./dependents.js";
import { growTables, growthEdits, type SheetGrowth } from "./excel-tables.js";
import { formulaCellsOf, unsharingEdits } from "./formulas.js";
import { findElement, findElements, isFlagSet, withAttribute, withContent } from "./markup.js";
import { moveRows, type RowMap } from "./move-rows.js";
import { cannotWrite } from "./refusals.js";
import { areaIn, SheetXml } from "./sheet-xml.js";
import type { SheetPart, Workbook } from "./workbook.js";
import { inOrder, writeCells } from "./write-cells.js";

/** The cells are named by where they are after the edit. */
export interface WrittenCells {
  readonly changed: SheetCell[];
  /** A cell of each new row that has moved the rows below it. */
  readonly inserted: SheetCell[];
}

export function writeSheet(workbook: Workbook, sheet: SheetPart, changes: SheetChanges): WrittenCells {
  freeFromFormulas(workbook, sheet, changes);
  const emptied = emptyRows(workbook, sheet, changes.removed);
  writeCells(workbook, sheet, changes.cells);
  const { newRowOf, inserted } = makeRoom(workbook, sheet, changes.added);

  const added = new Map<number, RowTokens>();
  const modelRows = new Map<number, number>();
  const lastNewRows = new Map<number, number>();
  for (const [row, rows] of changes.added) {
    const after = newRowOf(row);
    for (const [i, tokens] of rows.entries()) {
      added.set(after + 1 + i, new Map([...tokens].filter(([, token]) => token !== "")));
      modelRows.set(after + 1 + i, after);
    }
    lastNewRows.set(after, after + rows.length);
  }
  writeCells(workbook, sheet, added, modelRows);

  const moved = [...emptied, ...changes.cells].map(([row, tokens]) => [newRowOf(row), tokens] as const);
  const cells = new Map([...moved, ...added]);
  growRanges(workbook, sheet, { cells, lastNewRows });
  return {
    changed: [...moved, ...added].flatMap(([row, tokens]) =>
      [...tokens.keys()].map((column) => ({ sheet, row, column })),
    ),
    inserted: inserted.map((row) => ({ sheet, row, column: 0 })),
  };
}

/** Refuses to write over a formula. A removed row loses its formulas, so no other cell may go on sharing one. */
function freeFromFormulas(workbook: Workbook, sheet: SheetPart, { cells, removed }: SheetChanges): void {
  workbook.parts.edit(sheet.part, (xml) => {
    const formulas = formulaCellsOf(new SheetXml(sheet.name, xml));
    for (const { row, column, array } of formulas) {
      const splitsArray = array && removed.has(row) !== removed.has(array.top);
      if (cells.get(row)?.has(column) || splitsArray)
        throw cannotWrite(sheet, row, column, "has a formula; change it in a spreadsheet program");
    }
    if (formulas.some(({ row }) => removed.has(row))) workbook.dropCalculationOrder();
    return unsharingEdits(formulas, ({ row }) => removed.has(row));
  });
}

/** Empties the rows' cells, which keep their styles, and parts the merged cells that start in them. */
function emptyRows(workbook: Workbook, sheet: SheetPart, rows: ReadonlySet<number>): Map<number, RowTokens> {
  const emptied = new Map<number, RowTokens>();
  if (rows.size === 0) return emptied;
  workbook.parts.edit(sheet.part, (xml) => {
    const stored = new SheetXml(sheet.name, xml);
    const covered = stored.mergedAreas().filter(({ top }) => !rows.has(top));
    for (const row of stored.rows()) {
      if (!rows.has(row.number)) continue;
      const around = covered.filter(({ top, bottom }) => top < row.number && row.number <= bottom);
      const isCovered = (column: number) => around.some(({ left, right }) => left <= column && column <= right);
      const filled = stored.cellsOf(row).filter(({ value, formula }) => value !== undefined || formula);
      emptied.set(row.number, new Map(filled.flatMap(({ column }) => (isCovered(column) ? [] : [[column, ""]]))));
    }
    return stored.elementsAfterRows("mergeCells").flatMap((list) => {
      const all = findElements(list.content, "mergeCell");
      const kept = all.filter((each) => !rows.has(areaIn(each)?.top ?? 0));
      const startTag = withAttribute(list.startTag, "count", String(kept.length));
      const content = kept.map(({ start, end }) => list.content.slice(start, end)).join("");
      if (kept.length === all.length) return [];
      return splice(list.start, list.end, content && withContent({ ...list, startTag }, content));
    });
  });
  writeCells(workbook, sheet, emptied);
  return emptied;
}

/** Returns each row's number once there is room for the new rows, and the first new row of each gap that was made. */
function makeRoom(
  workbook: Workbook,
  sheet: SheetPart,
  added: SheetChanges["added"],
): { newRowOf: RowMap; inserted: number[] } {
  const gaps: { after: number; total: number }[] = [];
  const newRowOf: RowMap = (row) => row + (gaps[lastStartingBy(gaps, row - 1, ({ after }) => after)]?.total ?? 0);
  if (added.size === 0) return { newRowOf, inserted: [] };
  const stored = new SheetXml(sheet.name, workbook.parts.read(sheet.part));
  const merged = stored.mergedAreas();
  // A row that other new rows follow must stay above them.
  const taken = new Set(Array.from(added.keys(), (row) => row + 1));
  const used = new Set<number>();
  for (const { number, element } of stored.rows())
    if (isFlagSet(element, "hidden") || findElement(element.content, "v|is|f")) used.add(number);
  for (const [after, rows] of inOrder(added)) {
    const isFree = (row: number) =>
      !used.has(row) && (row === after + 1 || !taken.has(row)) && !merged.some((m) => m.top <= row && row <= m.bottom);
    if (!rows.every((_, i) => isFree(after + 1 + i)))
      gaps.push({ after, total: (gaps.at(-1)?.total ?? 0) + rows.length });
  }
  if (gaps[0]) moveRows(workbook, sheet, newRowOf, gaps[0].after + 1);
  return { newRowOf, inserted: gaps.map(({ after }) => newRowOf(after) + 1) };
}

function growRanges(workbook: Workbook, sheet: SheetPart, growth: SheetGrowth): void {
  growTables(workbook, sheet, growth);
  workbook.parts.edit(sheet.part, (xml) =>
    new SheetXml(sheet.name, xml).elementsAfterRows("autoFilter").flatMap((filter) => growthEdits(filter, growth)),
  );
}
