// Ends the reading of a file, from however deep in a parser.
import type { Diagnostic, Report } from "../diagnostics/diagnostic.js";

export class ParseError extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

/** What `read` gives, unless it throws a refusal, which is reported. */
export function catchParseError<T>(report: Report, read: () => T): T | undefined {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof ParseError)) throw cause;
    report(cause.diagnostic);
    return undefined;
  }
}
