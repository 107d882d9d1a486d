// Defines `Spreadsheet`, which is what `bake export` and `bake import` need of a format: a new file for one table, and
// that table again after a designer has saved it. The limits are Excel's, and hold in every format that Excel opens.
import type { Report } from "../diagnostics/diagnostic.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import type { NumberStyle } from "./document.js";
import type { NewCell, Row } from "./table/grid.js";

export const MAX_CELL_LENGTH = 32_767;
export const MAX_CELL_LINES = 254;
export const MAX_COLUMNS = 16_384;
export const MAX_ROWS = 1_048_576;
/** A spreadsheet keeps this many digits of a number. */
export const SPREADSHEET_DIGITS = 15;

export interface Spreadsheet {
  /**
   * True if the file stores each cell's type, and has room for styles, menus, help and a snapshot. Otherwise it is
   * plain text, and the program that opens it guesses the types.
   */
  readonly isWorkbook: boolean;
  write(table: ExportedTable): Uint8Array;
  /** Returns undefined after reporting an error. */
  read(file: string, bytes: Uint8Array, names: TableNames, report: Report): SavedTable | undefined;
}

/** The names by which a table is found in a file: its own, which a workbook's sheet has, and that of its first column. */
export interface TableNames {
  readonly name: string;
  readonly keyHeader: string;
}

export interface ExportedTable {
  readonly name: string;
  readonly columns: readonly ExportedColumn[];
  readonly rows: readonly (readonly (ExportedCell | undefined)[])[];
  /** Rows of text that a workbook keeps out of sight, and gives back unchanged. */
  readonly snapshot: readonly (readonly string[])[];
}

export interface ExportedColumn {
  readonly header: string;
  readonly help?: string | undefined;
  /** True if what is typed in the column should stay text, even if it looks like a number or a date. */
  readonly isText: boolean;
  readonly menu?: CellMenu | undefined;
}

export interface CellMenu {
  readonly choices: readonly NewCell[];
  /** True if the column takes nothing but the choices. */
  readonly isClosed: boolean;
}

export interface ExportedCell extends NewCell {
  /** This is set if the asset does not write the value itself. */
  readonly origin?: "inherited" | "default" | undefined;
}

export interface SavedTable {
  readonly rows: readonly Row[];
  readonly snapshot: readonly Row[] | undefined;
  /** This says how the cells write numbers, if the file stores them as text. */
  readonly numbers?: NumberStyle | undefined;
  /** Returns where a cell is, even if it is empty. */
  rangeOf(row: Row, column: number): SourceRange;
}
