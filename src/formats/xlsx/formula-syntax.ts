// Finds the references in a formula, and rewrites them. Nothing here calculates a formula, so it needs no grammar.
import { columnLetters } from "../table/columns.js";
import { areaOf, columnOf, LAST_COLUMN, LAST_ROW } from "./areas.js";

/** One operand or function of a formula. A token with none of these fields is a `:` between two computed places. */
export interface FormulaToken {
  /** The sheet before the `!`, unquoted. It may be a run of sheets, as in `Jan:Dec`, or start with `[1]`. */
  readonly sheet?: string | undefined;
  /** Cells as they are written, such as `$A1:B9` or `C:C`. */
  readonly area?: string | undefined;
  /** The name of a function, a table or a defined name, in upper case. A number is taken for a name too. */
  readonly name?: string | undefined;
  /** The part of a table that is meant, with its brackets, as in `[[#This Row],[hp]]`. */
  readonly specifier?: string | undefined;
}

const LETTER = String.raw`[^\s"'!()[\]{},;:+\-*/^&=<>%#@$]`;
const SHEET = String.raw`(?<prefix>'(?:[^']|'')+'!|(?:\[\d+\])?(?:${LETTER}+(?::${LETTER}+)?)?!)`;
const [COLUMN, ROW] = [String.raw`\$?[A-Z]{1,3}`, String.raw`\$?\d+`];
const AREA = `(?<area>${COLUMN}${ROW}(?::${COLUMN}${ROW})?|${COLUMN}:${COLUMN}|${ROW}:${ROW})(?!${LETTER}|[([])`;
const SPECIFIER = String.raw`(?<specifier>\[(?:'.|[^'[\]]|\[(?:'.|[^'[\]])*\])*\])`;
const LITERAL = `(?<literal>"[^"]*"|#[A-Z/0_]+[!?]?)`;
const TOKEN = new RegExp(
  String.raw`${LITERAL}|${SHEET}?(?:${AREA}|(?=${LETTER}|\[)(?<name>${LETTER}+)?${SPECIFIER}?)|:`,
  "gis",
);

export function tokensOfFormula(formula: string): FormulaToken[] {
  return [...formula.matchAll(TOKEN)].flatMap(({ 0: whole, groups = {} }) =>
    groups.literal || whole === "" ? [] : tokenOf(groups),
  );
}

function tokenOf({ prefix, area, name, specifier }: Record<string, string | undefined>): FormulaToken {
  const sheet = prefix?.startsWith("'") ? prefix.slice(1, -2).replaceAll("''", "'") : prefix?.slice(0, -1);
  // A word such as `ZZZ1` lies beyond the last column, and so is a name.
  if (area && areaOf(area)) return { sheet, area };
  return { sheet, name: (name ?? area)?.toUpperCase(), specifier };
}

function replaceAreas(formula: string, replace: (area: string, sheet: string | undefined) => string): string {
  return formula.replace(TOKEN, (whole: string, ...rest: unknown[]) => {
    const { sheet, area } = tokenOf(rest.at(-1) as Record<string, string | undefined>);
    return area ? whole.slice(0, -area.length) + replace(area, sheet) : whole;
  });
}

/** Returns the formula as it reads when it is copied this far down and to the right. */
export function copiedFormula(formula: string, down: number, right: number): string {
  const wrapped = (number: number, count: number) => ((number % count) + count) % count;
  const move = (part: string) => {
    if (part.startsWith("$")) return part;
    if (/\d/.test(part)) return String(wrapped(Number(part) - 1 + down, LAST_ROW) + 1);
    return columnLetters(wrapped(columnOf(part) + right, LAST_COLUMN + 1));
  };
  return replaceAreas(formula, (area) => area.replace(/\$?(?:[a-z]+|\d+)/gi, move));
}

/** Gives one sheet's rows their new numbers. `isOnSheet` gets the sheet that a reference names, if any. */
export function withMovedRows(
  formula: string,
  isOnSheet: (sheet: string | undefined) => boolean,
  newRowOf: (row: number) => number,
): string {
  const move = (row: string) => String(Math.min(newRowOf(Number(row)), LAST_ROW));
  return replaceAreas(formula, (area, sheet) => (isOnSheet(sheet) ? area.replace(/\d+/g, move) : area));
}
