// Decides how a table writes numbers. A spreadsheet saves them as its user's country does, and no file says which.
import type { NumberStyle, TableOptions } from "../document.js";
import type { Grid, Row } from "./grid.js";

/** A number whose point can only be a decimal mark, since three digits do not follow it, or only a zero leads it. */
const WITH_DECIMAL_POINT = /^[+-]?(?:0\.\d+|[\d,]+\.(?:\d{1,2}|\d{4,}))\s?%?$/;

export function numberStyleOf(
  grid: Pick<Grid, "decimal">,
  { decimal }: TableOptions,
  rows: readonly Row[],
): NumberStyle {
  let hasPoints: boolean | undefined;
  return {
    decimal: decimal ?? grid.decimal ?? ".",
    isStated: decimal !== undefined,
    hasDecimalPoints() {
      hasPoints ??= rows.some(({ cells }) => cells.some((cell) => cell && WITH_DECIMAL_POINT.test(cell.text)));
      return hasPoints;
    },
  };
}
