// Finds the formulas whose cached values an edit may have made stale: those that read a changed cell, those that read
// these, and so on.
import { AreaIndex } from "./area-index.js";
import { cellArea } from "./areas.js";
import { type FormulaCell, formulaCellsOf } from "./formulas.js";
import { Precedents } from "./precedents.js";
import { SheetXml } from "./sheet-xml.js";
import type { SheetPart, Workbook } from "./workbook.js";

export interface SheetCell {
  readonly sheet: SheetPart;
  readonly row: number;
  readonly column: number;
}

/** A formula's cell, and the changed cell that it may depend on. */
export interface Dependent extends SheetCell {
  readonly cause: SheetCell;
}

/** `inserted` has a cell of each new row that has moved the rows below it. */
export function dependentsOf(
  workbook: Workbook,
  changed: readonly SheetCell[],
  inserted: readonly SheetCell[],
): Dependent[] {
  const precedents = new Precedents(workbook);
  const indexes = new Map(workbook.sheets.map((sheet) => [sheet, new AreaIndex<SheetCell>()]));
  // The map also serves as the queue of the search. It gives each stale cell its cause.
  const causes = new Map(changed.map((cell) => [cell, cell]));
  for (const sheet of workbook.sheets) {
    for (const formula of formulaCellsOf(new SheetXml(sheet.name, workbook.parts.read(sheet.part)))) {
      const reader: SheetCell = { sheet, row: formula.row, column: formula.column };
      const areas = precedents.of(sheet, formula);
      for (const read of areas) indexes.get(read.sheet)?.add(read.area, reader);
      // A range that gains a row may count differently, and `ROW` gives another number for a cell that has moved.
      const own = usesRowNumbers(formula) ? [...areas, { sheet, area: cellArea(reader.row, 0) }] : undefined;
      const cause = inserted.find(({ sheet: grown, row }) =>
        (own ?? areas).some(({ sheet: read, area }) => read === grown && row <= area.bottom && (own || area.top < row)),
      );
      if (cause) causes.set(reader, cause);
    }
  }
  for (const [cell, cause] of causes)
    for (const reader of indexes.get(cell.sheet)?.take(cell.row, cell.column) ?? [])
      if (!causes.has(reader)) causes.set(reader, cause);
  return [...causes].flatMap(([cell, cause]) => (cell === cause ? [] : { ...cell, cause }));
}

function usesRowNumbers({ text = "" }: FormulaCell): boolean {
  return /\b(?:ROW|CELL)\(/i.test(text);
}
