// Defines a diagnostic, which is an error or a warning at a range of a file, and the functions that make one. A
// diagnostic is plain data, so that it can be sorted, cached and sent to another process.
import type { DiagnosticCode } from "./codes.js";
import type { SourceRange } from "./source-text.js";

/** Lines and columns count from 1, and the file is relative to bake.json. A column is a UTF-16 code unit. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** In a workbook, these name the cell, as "Units" and "B7" do. `line` and `column` are then its row and column. */
  readonly sheet?: string;
  readonly cell?: string;
}

/** A range given by lines and columns. The end is just past the range's last character. */
export interface PositionRange extends Position {
  readonly endLine: number;
  readonly endColumn: number;
}

/** A line of explanation under a diagnostic, which may point to a second position. */
export interface Note extends Partial<Position> {
  readonly message: string;
}

/** A range, and the text that should replace it. */
export interface Replacement extends PositionRange {
  readonly text: string;
}

export interface Diagnostic extends PositionRange {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly notes: readonly Note[];
  /** The replacements that together make the change which a note suggests. */
  readonly fix?: readonly Replacement[];
  /** The source line, or the part of a long line around the range, with the offsets in it to underline. */
  readonly excerpt?: { readonly text: string; readonly start: number; readonly end: number };
}

/**
 * A note that proposes `right` for the first `wrong` in the diagnostic's range. A suggestion that has no message gives
 * a fix and prints nothing.
 */
export interface Suggestion extends Partial<Note> {
  readonly wrong: string;
  readonly right: string;
  /** True if `right` is already written in the file's syntax, and so needs no escaping. */
  readonly isEscaped?: boolean;
  /** The range in which to look for `wrong`, if that is not the range of the diagnostic. */
  readonly within?: SourceRange;
}

/** An extra argument of `error` or `warning`, which becomes a note, a fix or both. An undefined hint is skipped. */
export type Hint = string | Note | Suggestion | undefined;

export type Report = (diagnostic: Diagnostic) => void;

/** A range, or the name of a file that has no text to point into. */
export type RangeOrFile = SourceRange | string;

/** An excerpt of a long line shows this many characters before the range's start, and twice as many after it. */
const EXCERPT_MARGIN = 80;
const THROUGH_ALIAS = "the value is used through this alias";
/** Each format escapes or quotes these characters in its own way, so a suggested name that has one gets no fix. */
const NEEDS_ESCAPING = /["'&<\\\r\n]|.[,;#=]./;

export function error(code: DiagnosticCode, range: RangeOrFile, message: string, ...hints: Hint[]): Diagnostic {
  const suggestion = hints.find(isSuggestion);
  const within = suggestion?.within ?? range;
  const fix = suggestion && typeof within !== "string" ? fixOf(within, suggestion) : undefined;
  return {
    severity: "error",
    code,
    message,
    ...positionRangeOf(range),
    notes: [...hints, aliasNoteOf(range)].flatMap(notesOf),
    ...(fix && { fix }),
    ...(typeof range !== "string" && { excerpt: excerptOf(range) }),
  };
}

export function warning(...parts: Parameters<typeof error>): Diagnostic {
  return { ...error(...parts), severity: "warning" };
}

export function note(range: RangeOrFile, message: string): Note {
  return { message, ...positionOf(range) };
}

function aliasNoteOf(range: RangeOrFile): Note | undefined {
  if (typeof range === "string" || range.aliasAt === undefined) return undefined;
  return note(range.source.range(range.aliasAt), THROUGH_ALIAS);
}

/** Tells whether the diagnostic is about a value as an alias repeats it. Its position is where the value was typed. */
export function isThroughAlias({ notes }: Diagnostic): boolean {
  return notes.some(({ message }) => message === THROUGH_ALIAS);
}

export function isSuggestion(hint: Hint): hint is Suggestion {
  return typeof hint === "object" && "right" in hint;
}

export function positionOf(range: RangeOrFile): Position {
  if (typeof range === "string") return { file: range, line: 1, column: 1 };
  const { source, start } = range;
  const cell = source.cellAt(start);
  if (cell) return onlyPosition({ file: source.file, ...cell });
  const line = source.lineAt(start);
  return { file: source.file, line: line.number, column: start - line.start + 1 };
}

/** Returns the position of a diagnostic, a note or the like, without its other fields. */
export function onlyPosition({ file, line, column, sheet, cell }: Position): Position {
  return sheet === undefined ? { file, line, column } : { file, line, column, sheet, cell };
}

export function positionRangeOf(range: RangeOrFile): PositionRange {
  const end = positionOf(typeof range === "string" ? range : range.source.range(Math.max(range.start, range.end)));
  return { ...positionOf(range), endLine: end.line, endColumn: end.column + (end.cell ? 1 : 0) };
}

function notesOf(hint: Hint): Note[] {
  if (!isSuggestion(hint)) return hint === undefined ? [] : [typeof hint === "string" ? { message: hint } : hint];
  const { message, file } = hint;
  if (message === undefined) return [];
  return [file === undefined ? { message } : { message, ...onlyPosition(hint as Position) }];
}

/**
 * Returns the replacements that carry out a suggestion. There are none if the range does not hold the wrong text
 * literally, as when an XML entity or a plugin produced that text, or if it is in a workbook, which is no text file.
 */
function fixOf(
  { source, start, end, repeatedAt }: SourceRange,
  { wrong, right, isEscaped }: Suggestion,
): Replacement[] | undefined {
  const offset = source.cellAt(start) ? -1 : source.text.slice(start, end).indexOf(wrong);
  if (offset < 0 || wrong === right || (wrong === "" && end > start) || (!isEscaped && NEEDS_ESCAPING.test(right)))
    return undefined;
  return (repeatedAt === undefined ? [start] : [start, repeatedAt]).map((at) => ({
    ...positionRangeOf(source.range(at + offset, at + offset + wrong.length)),
    text: right,
  }));
}

function excerptOf({ source, start, end }: SourceRange): Diagnostic["excerpt"] {
  const line = source.lineAt(start);
  const lineStart = Math.min(start, source.cellAt(start)?.rowStart ?? line.start);
  const from = start - lineStart > 2 * EXCERPT_MARGIN ? start - EXCERPT_MARGIN : lineStart;
  const to = Math.min(line.end, start + 2 * EXCERPT_MARGIN);
  return { text: source.text.slice(from, to), start: start - from, end: Math.max(start, Math.min(end, to)) - from };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "error";
}

/** Returns a key that two diagnostics share if they have one cause, as when many assets inherit one bad value. */
export function causeOf({ file, sheet = "", line, column, code, message }: Diagnostic): string {
  return `${file}:${sheet}:${line}:${column}:${code}:${message}`;
}

/** Sorts by file and position, and keeps one diagnostic for each cause. */
export function sortDiagnostics(diagnostics: Iterable<Diagnostic>): Diagnostic[] {
  const order = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);
  const sorted = [...diagnostics].sort(
    (a, b) =>
      order(a.file, b.file) ||
      order(a.sheet ?? "", b.sheet ?? "") ||
      a.line - b.line ||
      a.column - b.column ||
      order(causeOf(a), causeOf(b)) ||
      order(JSON.stringify(a.notes), JSON.stringify(b.notes)),
  );
  return sorted.filter((diagnostic, i) => i === 0 || causeOf(diagnostic) !== causeOf(sorted[i - 1] as Diagnostic));
}
