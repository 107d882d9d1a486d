// Converts between the names of cells, such as `B7` or `A1:C9`, and their rows and columns. As in a grid, rows count
// from 1 and columns from 0.

import { MAX_COLUMNS, MAX_ROWS } from "../spreadsheet.js";
import { columnLetters } from "../table/columns.js";

/** A rectangle of cells. All four of its edges are inside it. */
export interface CellArea {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

export const LAST_ROW = MAX_ROWS;
export const LAST_COLUMN = MAX_COLUMNS - 1;
export const WHOLE_SHEET: CellArea = { top: 1, left: 0, bottom: LAST_ROW, right: LAST_COLUMN };

/** The letters may be in either case. */
export function columnOf(letters: string): number {
  let column = 0;
  for (let i = 0; i < letters.length; i += 1) column = column * 26 + (letters.charCodeAt(i) & 31);
  return column - 1;
}

export function cellName(row: number, column: number): string {
  return columnLetters(column) + row;
}

export function cellArea(row: number, column: number): CellArea {
  return { top: row, left: column, bottom: row, right: column };
}

/** Reads `B7`, `A1:C9`, whole columns such as `A:C`, or whole rows such as `1:9`. Dollar signs make no difference. */
export function areaOf(name: string): CellArea | undefined {
  const match = /^([a-z]{0,3})(\d*)(?::([a-z]{0,3})(\d*))?$/i.exec(name.replaceAll("$", ""));
  const [, firstLetters, firstRow, lastLetters = firstLetters, lastRow = firstRow] = match ?? [];
  if (!firstLetters && !firstRow) return undefined;
  const rows = firstRow && lastRow ? [Number(firstRow), Number(lastRow)] : [1, LAST_ROW];
  const columns = firstLetters && lastLetters ? [columnOf(firstLetters), columnOf(lastLetters)] : [0, LAST_COLUMN];
  const [top, bottom, left, right] = [Math.min(...rows), Math.max(...rows), Math.min(...columns), Math.max(...columns)];
  return top >= 1 && bottom <= LAST_ROW && right <= LAST_COLUMN ? { top, left, bottom, right } : undefined;
}

export function areaName({ top, left, bottom, right }: CellArea): string {
  return cellName(top, left) + (top === bottom && left === right ? "" : `:${cellName(bottom, right)}`);
}

export function overlap(a: CellArea, b: CellArea): boolean {
  return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
}

/** Returns the smallest area that holds both. */
export function enclosing(a: CellArea, b: CellArea): CellArea {
  const [top, left] = [Math.min(a.top, b.top), Math.min(a.left, b.left)];
  return { top, left, bottom: Math.max(a.bottom, b.bottom), right: Math.max(a.right, b.right) };
}
