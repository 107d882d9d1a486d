// A reader throws a `ParseError` to stop reading a file, however deep in the text it is. The error carries the
// diagnostic to report.
import type { Diagnostic, Report } from "../diagnostics/diagnostic.js";

export class ParseError extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

/** Returns what `read` returns. If `read` throws a `ParseError`, this reports its diagnostic and returns undefined. */
export function catchParseError<T>(report: Report, read: () => T): T | undefined {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof ParseError)) throw cause;
    report(cause.diagnostic);
    return undefined;
  }
}
