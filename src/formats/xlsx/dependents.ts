// Finds the formulas whose cached values an edit may have made stale: those that read a changed cell, those that read
// these, and so on.
import { type CellArea, cellArea, overlap } from "./areas.js";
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

/** An area, with the formulas that read it and are not yet known to be stale. */
interface ReadArea {
  readonly area: CellArea;
  readonly readers: SheetCell[];
}

/** An area is listed under each of its rows or each of its columns, if it has no more than this many. */
const MOST_LISTINGS = 32;

/** Keeps the areas that formulas read in one sheet, so that a cell's readers are found without trying them all. */
class ReaderIndex {
  private readonly byName = new Map<string, ReadArea>();
  private readonly lists = new Map<string, ReadArea[]>();

  add(area: CellArea, reader: SheetCell): void {
    const { top, left, bottom, right } = area;
    const name = `${top} ${left} ${bottom} ${right}`;
    if (this.byName.get(name)?.readers.push(reader)) return;
    const read: ReadArea = { area, readers: [reader] };
    this.byName.set(name, read);
    const [kind, first, last] = bottom - top < MOST_LISTINGS ? ["row", top, bottom] : ["column", left, right];
    const count = last - first + 1;
    const keys = count > MOST_LISTINGS ? ["large"] : Array.from({ length: count }, (_, i) => `${kind} ${first + i}`);
    for (const key of keys) if (!this.lists.get(key)?.push(read)) this.lists.set(key, [read]);
  }

  /** Returns the readers of a cell that have not been returned before. */
  take({ row, column }: SheetCell): SheetCell[] {
    const cell = cellArea(row, column);
    return [`row ${row}`, `column ${column}`, "large"].flatMap((key) => {
      const listed = this.lists.get(key) ?? [];
      const readers = listed.flatMap((read) => (overlap(read.area, cell) ? read.readers.splice(0) : []));
      const rest = readers.length > 0 && listed.filter((read) => read.readers.length > 0);
      if (rest) this.lists.set(key, rest);
      return readers;
    });
  }
}

/** `inserted` has a cell of each new row that has moved the rows below it. */
export function dependentsOf(
  workbook: Workbook,
  changed: readonly SheetCell[],
  inserted: readonly SheetCell[],
): Dependent[] {
  const precedents = new Precedents(workbook);
  const indexes = new Map(workbook.sheets.map((sheet) => [sheet, new ReaderIndex()]));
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
    for (const reader of indexes.get(cell.sheet)?.take(cell) ?? []) if (!causes.has(reader)) causes.set(reader, cause);
  return [...causes].flatMap(([cell, cause]) => (cell === cause ? [] : { ...cell, cause }));
}

function usesRowNumbers({ text = "" }: FormulaCell): boolean {
  return /\b(?:ROW|CELL)\(/i.test(text);
}
