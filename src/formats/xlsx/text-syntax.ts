// Defines the text that a workbook is read as, so that ranges, edits and diffs work on it as on any source:
//
//   sheet "Units"
//   Units!1 | id | name | hp | flying | born
//   Units!2 | bat | "007" | 2 | TRUE | 2024-03-01 | @XFD far away
//   Units!3 | ^bat |  | #DIV/0! | =C2+1
//   hidden unread sheet "Notes"
//
// A cell's token shows its type, and a string is quoted if it could be taken for another. `^` marks the value of a
// merged range, `=` a formula with no value, and `@` names a cell's column. An edit writes a new row as `Units!3+`.

import { printable, quoteSheet } from "../../diagnostics/print.js";
import { columnLetters } from "../table/columns.js";
import type { Cell, NewCell } from "../table/grid.js";
import { columnOf } from "./areas.js";
import { DATE_TEXT } from "./dates.js";

export const SEPARATOR = " | ";
export const MERGED_MARK = "^";
export const HEADING = /^(hidden )?(unread )?sheet (".*")$/s;

const NUMBER_TEXT = /^-?\d+(?:\.\d+)?(?:e[+-]\d+|%)?$/;
const NEEDS_QUOTES = /^["#=^@\s]|\s$| \||[^ -~\xa0-\uffff]|^$/;
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"/sy;
/** A run of more empty cells than this is not written out. */
const LONGEST_GAP = 8;

export function headingOf(name: string, isHidden: boolean, isRead: boolean): string {
  return `${isHidden ? "hidden " : ""}${isRead ? "" : "unread "}sheet ${JSON.stringify(name)}\n`;
}

/** Returns what stands before the row's number on each of a sheet's lines. */
export function labelOf(sheet: string): string {
  return `${printable(quoteSheet(sheet))}!`;
}

/** Returns what follows a row's number on its line. `tokens` has the row's cells by their columns. */
export function joinTokens(tokens: readonly (string | undefined)[], columns: Iterable<number> = tokens.keys()): string {
  let [line, next] = ["", 0];
  for (const column of columns) {
    const token = tokens[column];
    if (!token) continue;
    if (column === next) line += SEPARATOR + token;
    else line += column - next > LONGEST_GAP ? inColumn(column, token) : SEPARATOR.repeat(column - next + 1) + token;
    next = column + 1;
  }
  return line;
}

/** Returns a cell that can be added to the end of a line, whatever its column. */
export function inColumn(column: number, token: string): string {
  return `${SEPARATOR}@${columnLetters(column)} ${token}`;
}

/** Calls `visit` with the range of each token, empty ones included. `from` is just past the row's number. */
export function visitTokens(
  line: string,
  from: number,
  visit: (column: number, start: number, end: number) => void,
): void {
  for (let end = from, column = 0; end < line.length; column += 1) {
    let start = end + SEPARATOR.length;
    if (line[start] === "@") {
      const space = line.indexOf(" ", start);
      column = columnOf(line.slice(start + 1, space));
      start = space + 1;
    }
    if (line[start] === MERGED_MARK) start += 1;
    QUOTED.lastIndex = start;
    end = line.indexOf(SEPARATOR, line[start] === '"' && QUOTED.test(line) ? QUOTED.lastIndex : start);
    if (end < 0) end = line.length;
    visit(column, start, end);
  }
}

/** Returns the type that a token shows, or undefined for a string or a fault. */
export function storedTypeOf(token: string): Cell["stored"] {
  // Numbers and dates start with a digit or a minus sign, so most strings are told by their first character.
  if (token.charCodeAt(0) > 0x39) return token === "TRUE" || token === "FALSE" ? "boolean" : undefined;
  return NUMBER_TEXT.test(token) ? "number" : DATE_TEXT.test(token) ? "date" : undefined;
}

export function textOfToken(token: string): string {
  return token[0] === '"' ? (JSON.parse(token) as string) : token;
}

export function stringToken(text: string): string {
  return NEEDS_QUOTES.test(text) || storedTypeOf(text) ? JSON.stringify(text) : text;
}

/** Returns the token of an error, which starts with `#`, or of a formula, which starts with `=`. It is only shown. */
export function faultToken(mark: "#" | "=", text: string): string {
  return mark + text.replace(/[|\p{Cc}]/gu, " ").trim();
}

/** A cell whose text is not of the type that it asks for becomes a string. */
export function tokenOf(cell: NewCell | undefined): string {
  if (!cell || cell.text === "") return "";
  const text = cell.stored === "boolean" ? cell.text.toUpperCase() : cell.text;
  return cell.stored && storedTypeOf(text) === cell.stored ? text : stringToken(cell.text);
}
