// Finds the row that names a sheet's columns. People put titles and notes above it, so it need not be the first.
import type { TableOptions } from "../read-options.js";
import { isSameName } from "./columns.js";
import type { Cell, Row } from "./grid.js";

/** A header is compared with this many rows below it, and is looked for in as many. */
export const SAMPLED_ROWS = 100;
/** Text that is a number in some country. */
export const NUMBER = /^\s*[+-]?\d[\d.,]*\s*%?\s*$/;

/** Returns whether a cell holds anything. One with only white space looks empty, and so it is. */
export function isFilled(cell: Cell | undefined): cell is Cell {
  if (cell === undefined) return false;
  const first = cell.text.charCodeAt(0);
  return (first > 0x20 && first < 0x7f) || cell.fault !== undefined || cell.text.trim() !== "";
}

/** Returns a row's cell if it is filled, without making the row's other cells. */
export function filledCell(row: Row, column: number): Cell | undefined {
  const cell = row.cellAt ? row.cellAt(column) : row.cells[column];
  return isFilled(cell) ? cell : undefined;
}

/** Returns a row's first filled cell, unless that is to the right of the column `last`. */
export function firstCell(row: Row, last = Number.POSITIVE_INFINITY): Cell | undefined {
  const end = Math.min(row.width ?? row.cells.length, last + 1);
  let cell: Cell | undefined;
  for (let column = 0; !cell && column < end; column += 1) cell = filledCell(row, column);
  return cell;
}

/** Returns whether a cell's text starts with one of the markers of the option `comment`. */
export function isComment(cell: Cell | undefined, { comment }: TableOptions): boolean {
  if (comment === undefined || !cell || cell.fault) return false;
  const text = cell.text.trimStart();
  return typeof comment === "string" ? text.startsWith(comment) : comment.some((marker) => text.startsWith(marker));
}

/** `rows` are those that are neither blank nor skipped by their number. */
export function findHeader(rows: readonly Row[], key: string | undefined, options: TableOptions): Row | undefined {
  if (options.header !== undefined) return rows.find(({ number }) => number === options.header);
  const isPlain = (row: Row) => options.comment === undefined || !isComment(firstCell(row), options);
  if (key === undefined) return firstWideRow(rows.slice(0, 10 * SAMPLED_ROWS).filter(isPlain)) ?? rows.find(isPlain);
  // A header may itself start with the marker, as Luban's `##var` does.
  return rowWithKey(rows.filter(isPlain), key) ?? rowWithKey(rows, key);
}

function rowWithKey(rows: readonly Row[], key: string): Row | undefined {
  const holdsKey = (row: Row) => row.cells.some((cell) => cell && isSameName(cell.text, key));
  const index = rows.findIndex(holdsKey);
  const [row, next] = [rows[index], rows[index + 1]];
  // A title may be the very word that the key's column is called, as `Weapon` is.
  return row && next && widthOf(row) === 1 && widthOf(next) > 1 && holdsKey(next) ? next : row;
}

/** Returns the first row that is as wide as most of those below it, and is not the title of a much wider row of names. */
function firstWideRow(rows: readonly Row[]): Row | undefined {
  const widths = rows.slice(0, 2 * SAMPLED_ROWS).map(widthOf);
  let names: Row | undefined;
  for (const [index, row] of rows.slice(0, SAMPLED_ROWS).entries()) {
    // A row with a number in it is data, so the header is above it, however narrow that is. Below a title of one cell
    // it may be a header of levels such as `id, 1, 2`, unless it starts with the number.
    if (names && !holdsOnlyNames(row)) return names;
    if (index > 0 && NUMBER.test(firstCell(row)?.text ?? "")) return rows[index - 1];
    const width = widths[index] as number;
    const below = widths.slice(index + 1, index + 1 + SAMPLED_ROWS);
    const next = rows[index + 1];
    const isTitle = next && holdsOnlyNames(next) && (below[0] as number) >= 2 * width;
    if (!isTitle && 2 * below.filter((other) => other <= width).length >= below.length) return row;
    if (width > 1 && holdsOnlyNames(row)) names = row;
  }
  return undefined;
}

/** Counts a row's filled cells. A title that is merged across the whole table counts as one. */
function widthOf({ cells }: Row): number {
  const filled = cells.filter(isFilled);
  return filled.filter(({ isMerged }) => !isMerged).length <= 1 ? 1 : filled.length;
}

function holdsOnlyNames({ cells }: Row): boolean {
  return !cells.some((cell) => cell && NUMBER.test(cell.text));
}
