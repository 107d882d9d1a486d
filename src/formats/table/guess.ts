// Guesses the option `table` for a sheet, for `bake init`. A build never guesses: it warns or stops instead.
import type { TableOptions } from "../read-options.js";
import type { Cell, Grid, Row, Sheet } from "./grid.js";
import { filledCell, findHeader, firstCell, isComment, isFilled, NUMBER } from "./header.js";
import { CLEAR_FRACTION } from "./numbers.js";

/** A value for an option, with what shows that the sheet needs it. */
export interface Guess<Value> {
  readonly value: Value;
  /** A sentence with no full stop. */
  readonly reason: string;
  readonly cell: Cell;
}

export interface SheetGuess {
  readonly options: { readonly [Name in keyof TableOptions]?: Guess<TableOptions[Name]> };
  readonly header: Row;
  /** The rows of data, under these options. */
  readonly rows: readonly Row[];
  /** The first value in a column that has no name. */
  readonly nameless: Cell | undefined;
}

const MARKERS = ["#", "//"];
const COLOUR = /^#(?:[\da-f]{3,4}){1,2}$/i;
const TYPE_NAME =
  /^(?:u?int(?:eger|\d+)?|u?long|short|byte|float|double|number|bool(?:ean)?|str(?:ing)?|text|enum|(?:list|array|map)\b.*)[?!]?(?:\[\])?$/i;
/** Tools put up to this many rows of types, descriptions and the like below the names. */
const MAX_ROWS_ABOUT_COLUMNS = 4;

/** Returns undefined for a sheet that has no rows to read. */
export function guessOptions(grid: Grid, sheet: Sheet): SheetGuess | undefined {
  const all = sheet.rows.filter((row) => firstCell(row));
  const marked = markedHeader(all);
  const comment = guessComment(all);
  const settings = { comment: comment?.value, header: marked?.value };
  const header = findHeader(all, undefined, settings);
  if (!header) return undefined;
  const left = header.cells.findIndex((cell) => isFilled(cell) && !isComment(cell, settings));
  const below = all.filter((row) => row.number > header.number && !isComment(firstCell(row, left), settings));
  const skip = guessSkip(below);
  const rows = below.slice(skip?.value.length);
  const cells = rows.flatMap((row) => row.cells.filter(isFilled));
  const isNameless = (cell: Cell | undefined, column: number) => isFilled(cell) && !filledCell(header, column);
  const nameless = rows.find((row) => row.cells.some(isNameless))?.cells.find(isNameless);
  return { options: { header: marked, skip, comment, decimal: guessDecimal(grid, cells) }, header, rows, nameless };
}

/** Finds a header that looks like a comment, as in Luban, where a column of its own has `##var` and `##type`. */
function markedHeader(rows: readonly Row[]): Guess<number> | undefined {
  const markOf = (row: Row) => filledCell(row, 0)?.text.trim() ?? "";
  const firstPlain = rows.findIndex((row) => !markOf(row).startsWith("#"));
  const marked = rows
    .slice(0, firstPlain < 0 ? undefined : firstPlain)
    .filter((row) => row.cells.filter(isFilled).length > 1);
  const header = marked.find((row) => !/^##(comment|desc|type|group)$/.test(markOf(row)));
  const hasMarkColumn = header && (markOf(header).startsWith("##") || rows.every((row) => /^(#|$)/.test(markOf(row))));
  if (!header || !hasMarkColumn) return undefined;
  return { value: header.number, reason: "The header starts like a comment", cell: header.cells[0] as Cell };
}

function guessComment(rows: readonly Row[]): Guess<string | string[]> | undefined {
  const header = findHeader(rows, undefined, {});
  const left = Math.max(0, header?.cells.findIndex(isFilled) ?? 0);
  const starts = rows.flatMap((row) => firstCell(row, left) ?? []);
  const colours = starts.filter(({ text }) => COLOUR.test(text));
  if (colours[0] && 2 * colours.length >= starts.length)
    return { value: [], reason: "Rows that start with # are data", cell: colours[0] };
  // `#` alone heads a column of row numbers.
  const cells = [...starts, ...(header?.cells.filter(isFilled) ?? [])].filter(
    (cell) => cell.text !== "#" || !header?.cells.includes(cell),
  );
  const markers = MARKERS.filter((comment) => cells.some((cell) => isComment(cell, { comment })));
  const cell = cells.find((each) => isComment(each, { comment: markers }));
  const value = markers.length === 1 ? (markers[0] as string) : markers;
  return cell && { value, reason: "Rows and columns that start so are comments", cell };
}

/** Finds the rows below the header that describe the columns: they name types, or have words where numbers belong. */
function guessSkip(rows: readonly Row[]): Guess<number[]> | undefined {
  const isNumber = (row: Row, column: number) => NUMBER.test(filledCell(row, column)?.text ?? "");
  const isText = (row: Row, column: number) => !!filledCell(row, column) && !isNumber(row, column);
  const firstData = rows.findIndex((row) => row.cells.some((_, column) => isNumber(row, column)));
  const data = rows.slice(Math.max(0, firstData));
  const numeric = [...(data[0]?.cells.keys() ?? [])].filter(
    (column) => isNumber(data[0] as Row, column) && !data.some((row) => isText(row, column)),
  );
  const describes = (row: Row, index: number) => {
    const filled = row.cells.filter(isFilled);
    const words = index < firstData ? numeric.filter((column) => isText(row, column)) : [];
    // One word among numbers is more likely a slip, unless it stands where the key would.
    const hasWords =
      words.length > 1 || (words.length === 1 && firstCell(row)?.start === row.cells[words[0] as number]?.start);
    return hasWords || (filled.length > 1 && filled.every(({ text }) => TYPE_NAME.test(text.trim())));
  };
  const skipped = rows.slice(0, rows.slice(0, MAX_ROWS_ABOUT_COLUMNS).findLastIndex(describes) + 1);
  const cell = skipped[0] && firstCell(skipped[0]);
  return cell && { value: skipped.map(({ number }) => number), reason: "These rows describe the columns", cell };
}

/** Settles the decimal mark if some number needs that, and the others agree on one. */
function guessDecimal(grid: Grid, cells: readonly Cell[]): Guess<"." | ","> | undefined {
  const find = (pattern: RegExp) => cells.find(({ text, stored }) => !stored && pattern.test(text));
  // Where commas make lists, `101,102` is more likely two numbers, and only a leading zero rules that out.
  const needsOption = find(grid.decimal === "," ? /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/ : /^[+-]?[1-9]\d{0,2},0\d\d$/);
  const point = find(CLEAR_FRACTION["."]);
  const comma = grid.decimal === "," ? find(CLEAR_FRACTION[","]) : undefined;
  const cell = needsOption && !(point && comma) ? (point ?? comma) : undefined;
  return cell && { value: point ? "." : ",", reason: `Numbers have a decimal ${point ? "point" : "comma"}`, cell };
}
