// Formats a diagnostic for a person at a terminal, or as an annotation for GitHub Actions.
import type { Diagnostic, Note, Position } from "./diagnostic.js";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

/** Gives text a style. `coloured` does so with ANSI escapes, and `plain` leaves the text as it is. */
export type Paint = (style: keyof typeof STYLES, text: string) => string;

export const plain: Paint = (_, text) => text;
export const coloured: Paint = (style, text) => `\x1b[${STYLES[style]}m${text}\x1b[0m`;

export function formatPosition(position: Position): string {
  return position.cell ? formatLine(position) : `${formatLine(position)}:${position.column}`;
}

/** Returns `file:line`, or for a cell of a workbook `file Sheet!B7`. */
export function formatLine(position: Partial<Position>): string {
  return position.cell ? `${position.file} ${formatCell(position)}` : `${position.file}:${position.line}`;
}

export function formatCell({ sheet = "", cell }: Partial<Position>): string {
  return `${quoteSheet(sheet)}!${cell}`;
}

/** Writes a sheet's name as a formula does: in single quotes, unless it is one word that is not the name of a cell. */
export function quoteSheet(name: string): string {
  const isBare = /^[\p{L}_][\p{L}\p{M}\d_.]*$/u.test(name) && !/^(?:[a-z]{1,3}\d+|(?:r\d*)?(?:c\d*)?)$/i.test(name);
  return isBare ? name : `'${name.replaceAll("'", "''")}'`;
}

export function formatDiagnostic(diagnostic: Diagnostic, paint: Paint = plain): string {
  const { severity, message, code, excerpt, line } = diagnostic;
  const colour = severity === "error" ? "red" : "yellow";
  const position = paint("bold", `${printable(formatPosition(diagnostic))}:`);
  const lines = [`${position} ${paint(colour, `${severity}:`)} ${printable(message)} ${paint("dim", `[${code}]`)}`];
  if (excerpt?.text) {
    const { text, start, end } = excerpt;
    const carets = "^".repeat(Math.max(1, blankAsWideAs(text.slice(start, end)).length));
    lines.push(`${paint("dim", `  ${line} |`)} ${printable(text)}`);
    const gutter = paint("dim", `  ${" ".repeat(String(line).length)} |`);
    lines.push(`${gutter} ${blankAsWideAs(text.slice(0, start))}${paint(colour, carets)}`);
  }
  return [...lines, ...diagnostic.notes.map((note) => `  ${printable(formatNote(note))}`)].join("\n");
}

/** `fromRoot` turns a path from bake.json into one from the repository's root, which is what GitHub expects. */
export function formatAnnotation(diagnostic: Diagnostic, fromRoot: (file: string) => string): string {
  const { severity, file, line, column, code, message, notes } = diagnostic;
  const data = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string) => data(text).replace(/[:,]/g, encodeURIComponent);
  const where = `file=${property(fromRoot(file))},line=${line},col=${column},title=${property(code)}`;
  // GitHub cannot show a line of a workbook, so the message names the cell.
  const heading = diagnostic.cell ? `${formatCell(diagnostic)}: ${message}` : message;
  return `::${severity} ${where}::${data([heading, ...notes.map(formatNote)].join("\n"))}`;
}

export function formatNote(note: Note): string {
  return note.file === undefined ? note.message : `${note.message} (${formatPosition(note as Position)})`;
}

/** Replaces control characters other than tabs, so that content cannot send escape sequences to the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, "\ufffd");
}

/** The characters that take two columns on a terminal: East Asian scripts and emoji. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]|\p{Emoji_Presentation}/u;

/** Returns white space that is as wide as `text` on a terminal, so that carets line up under an excerpt. */
function blankAsWideAs(text: string): string {
  return text.replace(/[^\t]/gu, (letter) => (/\p{M}/u.test(letter) ? "" : WIDE.test(letter) ? "  " : " "));
}
