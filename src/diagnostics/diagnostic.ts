// The diagnostic record: plain data, so that it can be sorted, cached and sent.
import type { Code } from "./codes.js";
import type { Span } from "./source-text.js";

/** Lines and columns count from 1, and the file is relative to bake.json. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Note extends Partial<Location> {
  readonly message: string;
}

export interface Diagnostic extends Location {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly notes: readonly Note[];
  /** The source line, or the part of a long one around the place, with the range to underline. */
  readonly excerpt?: { readonly text: string; readonly start: number; readonly end: number };
}

export type Report = (diagnostic: Diagnostic) => void;

/** A span, or the name of a file that has no text to point into. */
export type Place = Span | string;

const EXCERPT_REACH = 80;

export function error(code: Code, place: Place, message: string, ...notes: (Note | string | undefined)[]): Diagnostic {
  return {
    severity: "error",
    code,
    message,
    ...locate(place),
    notes: notes.flatMap((note) => (note === undefined ? [] : typeof note === "string" ? { message: note } : note)),
    ...(typeof place !== "string" && { excerpt: excerptOf(place) }),
  };
}

export function warning(...parts: Parameters<typeof error>): Diagnostic {
  return { ...error(...parts), severity: "warning" };
}

export function note(place: Place, message: string): Note {
  return { message, ...locate(place) };
}

export function locate(place: Place): Location {
  if (typeof place === "string") return { file: place, line: 1, column: 1 };
  const line = place.source.lineAt(place.start);
  return { file: place.source.file, line: line.number, column: place.start - line.start + 1 };
}

function excerptOf({ source, start, end }: Span): Diagnostic["excerpt"] {
  const line = source.lineAt(start);
  const from = start - line.start > 2 * EXCERPT_REACH ? start - EXCERPT_REACH : line.start;
  const to = Math.min(line.end, start + 2 * EXCERPT_REACH);
  return { text: source.text.slice(from, to), start: start - from, end: Math.max(start, Math.min(end, to)) - from };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "error";
}

/** The same for two diagnostics that tell of one cause, as when many assets inherit one bad value. */
export function causeOf({ file, line, column, code, message }: Diagnostic): string {
  return `${file}:${line}:${column}:${code}:${message}`;
}

/** In the order of files and places, with each cause once. */
export function sortDiagnostics(diagnostics: Iterable<Diagnostic>): Diagnostic[] {
  const order = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);
  const sorted = [...diagnostics].sort(
    (a, b) =>
      order(a.file, b.file) ||
      a.line - b.line ||
      a.column - b.column ||
      order(causeOf(a), causeOf(b)) ||
      order(JSON.stringify(a.notes), JSON.stringify(b.notes)),
  );
  return sorted.filter((diagnostic, i) => i === 0 || causeOf(diagnostic) !== causeOf(sorted[i - 1] as Diagnostic));
}
