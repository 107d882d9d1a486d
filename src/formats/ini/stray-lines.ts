// Explains a line that is no entry, header or comment, and decides whether `strayLines` may skip it.
import { type Diagnostic, error, type Hint } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";

const MULTILINE_HINT = 'if the value above goes on here, give the source "ini": { "multiline": true }';
/** This matches `[a`, `a]` and `x[a]`. */
const BROKEN_HEADER = /^\[|^[^\s[\]]*\[[^\]]*\]|^[^[\]]+\]\s*(?:$|[:;#])/;
const CONFLICT_MARKER = /^(?:[<>|]{7}(?: |$)|={7}$)/;

export interface StrayLineContext {
  readonly maySkip: boolean;
  /** True if the entry above leaves a quote or a bracket open. */
  readonly followsOpenValue: boolean;
}

/** A broken header is never skipped, since its entries would join the section above. */
export function strayLine(source: SourceText, start: number, lineEnd: number, context: StrayLineContext): Diagnostic {
  const line = source.text.slice(start, lineEnd).trimEnd();
  const range = source.range(start, start + line.length);
  const isHeader = line.startsWith("[") || (context.maySkip && BROKEN_HEADER.test(line));
  const [message, ...hints] = isHeader ? explainHeader(line) : explainEntry(line);
  const diagnostic = error("syntax", range, message, ...(context.followsOpenValue ? [MULTILINE_HINT] : hints));
  if (!context.maySkip || isHeader || CONFLICT_MARKER.test(line)) return diagnostic;
  return { ...diagnostic, code: "stray-line", severity: "warning", message: `${message}, so the line is skipped` };
}

function explainHeader(line: string): [string, ...Hint[]] {
  const message = "this is not a section header";
  if (!line.includes("]")) return [message, "close it with ]"];
  if (/\]\s*:/.test(line)) return [message, "name its parents as [name]:[parent], or as [name]:first, second"];
  return [message, "a section's name stands alone on its line, as [name]"];
}

function explainEntry(line: string): [string, ...Hint[]] {
  if (line.startsWith("=")) return ["a name is missing before the ="];
  if (line.startsWith("//")) {
    const message = 'start a comment with ; or #, or give the source "ini": { "inlineComments": [";", "//"] }';
    return ["// starts no comment in INI", { message, wrong: "//", right: ";" }];
  }
  const hint = /^[\w.]+\s*:/.test(line)
    ? { message: "write = in place of the colon", wrong: ":", right: "=" }
    : "write name = value, or start a comment with ;";
  return ["this line has no =", hint];
}
