// Decides how a table writes numbers. A spreadsheet saves them as its user's country does, and no file says which.
import type { NumberStyle } from "../document.js";
import type { TableOptions } from "../read-options.js";
import type { Grid, Row } from "./grid.js";
import { filledCell } from "./header.js";

/** Numbers whose last mark can only be a decimal one, since three digits do not follow it, or only a zero leads it. */
export const CLEAR_FRACTION = {
  ".": /^[+-]?(?:0\.\d+|[\d,]+\.(?:\d{1,2}|\d{4,}))\s?%?$/,
  ",": /^[+-]?(?:0,\d+|[\d.]+,(?:\d{1,2}|\d{4,}))\s?%?$/,
};

export function numberStyleOf(grid: Pick<Grid, "decimal">, options: TableOptions, rows: readonly Row[]): TableNumbers {
  return new TableNumbers(options.decimal ?? grid.decimal ?? ".", options.decimal !== undefined, rows);
}

export class TableNumbers implements NumberStyle {
  private fractions: Record<"." | ",", Set<number>> | undefined;

  constructor(
    readonly decimal: "." | ",",
    readonly isStated: boolean,
    private readonly rows: readonly Row[],
  ) {}

  pointsSeen(column?: number): "none" | "some" | "only" {
    this.fractions ??= this.findFractions();
    const { ".": points, ",": commas } = this.fractions;
    if (points.size === 0) return "none";
    return commas.size === 0 && column !== undefined && points.has(column) ? "only" : "some";
  }

  /** A point in another column may be part of a version, so only a column's own numbers vouch for it. */
  ofColumn(column: number): NumberStyle {
    return { decimal: this.decimal, isStated: this.isStated, pointsSeen: () => this.pointsSeen(column) };
  }

  /** Returns the columns that have a clear fraction with each mark. */
  private findFractions() {
    const columns = { ".": new Set<number>(), ",": new Set<number>() };
    for (const row of this.rows) {
      for (let column = 0; column < (row.width ?? row.cells.length); column += 1) {
        const text = filledCell(row, column)?.text ?? "";
        for (const mark of [".", ","] as const) if (CLEAR_FRACTION[mark].test(text)) columns[mark].add(column);
      }
    }
    return columns;
  }
}
