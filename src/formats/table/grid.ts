// Defines the grid: the rows and cells of a file, before any of them is known to be a header or a record. CSV and XLSX
// each give a grid, and the rest of this folder reads and edits tables through it alone.
import type { Range } from "../../diagnostics/source-text.js";
import type { TextEdit } from "../../diagnostics/text-edit.js";
import type { TextNode } from "../document.js";
import type { ReadOptions } from "../read-options.js";

export interface Grid {
  /** A CSV file has one sheet, with no name. */
  readonly sheets: readonly Sheet[];
  /** The decimal mark that the file's syntax suggests. By default it is a point. */
  readonly decimal?: "." | ",";
  /** Returns the text edits that make all of these changes to one sheet, or undefined if the file cannot take them. */
  editsFor(sheet: Sheet, changes: readonly GridChange[]): TextEdit[] | undefined;
}

/** What the editor of tables needs to know of a format. */
export interface GridWriting {
  /** True if a cell can be stored as a number, a boolean or a date. */
  readonly storesTypes?: boolean;
  /** Returns the text of a new file that has these rows. `like` is the grid of a file to imitate. */
  textOfRows(rows: readonly NewRow[], like: Grid | undefined, options: ReadOptions): string;
}

export interface Sheet {
  readonly name: string | undefined;
  readonly isHidden: boolean;
  /** The rows in order. Blank rows may be left out. */
  readonly rows: readonly Row[];
}

export interface Row extends Range {
  /** The number that a spreadsheet shows beside the row, counted from 1. */
  readonly number: number;
  /** The cells by their column, counted from 0. An empty cell is undefined. */
  readonly cells: readonly (Cell | undefined)[];
  /** A row that makes its `cells` on demand may have these two, which are `cells.length` and `cells[column]`. */
  readonly width?: number;
  cellAt?(column: number): Cell | undefined;
}

/** A workbook's cell may have `stored` and `fault`. */
export interface Cell extends TextNode {
  readonly syntax: "cell";
  /** True if the cell only shows the value of the merged range that it is part of. */
  readonly isMerged?: boolean | undefined;
}

/** What to write in a cell. A workbook stores a number or a boolean as such, and any other text as a string. */
export interface NewCell {
  readonly text: string;
  readonly stored?: Cell["stored"];
  /** The cell that this one copies, whose quotes a CSV file keeps. */
  readonly copyOf?: Cell;
}

export function copyOf(cell: Cell): NewCell {
  return { text: cell.text, stored: cell.stored, copyOf: cell };
}

/** The cells of a new row, by their columns. */
export type NewRow = readonly (NewCell | undefined)[];

/** Rows go by their numbers before any of the changes. A cell that is undefined is emptied. */
export type GridChange =
  | { readonly op: "set"; readonly row: number; readonly column: number; readonly cell: NewCell | undefined }
  | { readonly op: "insertRow"; readonly after: number; readonly cells: NewRow }
  | { readonly op: "removeRow"; readonly row: number };
