// Scans the parts of XML's grammar that the DOCTYPE and the elements share: names, comments and processing
// instructions.
import { error, type Hint, type Suggestion } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { ParseError } from "../parse-error.js";
import { skipSpace } from "../white-space.js";

const NAME_START = "A-Za-z_:\\u00c0-\\u1fff\\u200c\\u200d\\u2070-\\u2fef\\u3001-\\ufffd";
const NAME = new RegExp(`[${NAME_START}][${NAME_START}\\d.\\u00b7\\u203f\\u2040-]*`, "y");

export function malformed(source: SourceText, at: number, message: string, hint?: Hint): ParseError {
  return new ParseError(error("syntax", source.range(at, at + 1), message, hint));
}

/** Returns the hint for a character that XML takes as markup, where the author meant text. */
export function escapeHint(character: string, entity: string): Suggestion {
  return { message: `write it as ${entity}`, wrong: character, right: entity, isEscaped: true };
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** Returns the name that starts at `at`. Throws a `ParseError` with the message if there is none. */
export function nameAt(
  source: SourceText,
  at: number,
  message: string,
  hint?: (source: SourceText, at: number) => Hint,
): string {
  NAME.lastIndex = at;
  if (!NAME.test(source.text)) throw malformed(source, at, message, hint?.(source, at));
  return source.text.slice(at, NAME.lastIndex);
}

/** Returns the end of the comment or processing instruction at `at`, or undefined if something else is there. */
export function skipComment(source: SourceText, at: number): number | undefined {
  const { text } = source;
  if (text.startsWith("<!--", at)) {
    const dashes = text.indexOf("--", at + 4);
    if (!text.includes("-->", at + 4)) throw malformed(source, at, "this comment is never closed with -->");
    if (text[dashes + 2] !== ">") throw malformed(source, dashes, "XML allows no -- inside a comment");
    return dashes + 3;
  }
  if (!text.startsWith("<?", at)) return undefined;
  const end = text.indexOf("?>", at + 2);
  if (end < 0) throw malformed(source, at, "this is never closed with ?>");
  if (at > 0 && /^<\?xml[\s?]/i.test(text.slice(at, at + 6)) && at > skipSpace(text, 0)) {
    throw malformed(source, at, "the XML declaration must come first in the file");
  }
  return end + 2;
}

/** Skips white space, comments and processing instructions. */
export function skipComments(source: SourceText, from: number): number {
  let at = skipSpace(source.text, from);
  for (let end = skipComment(source, at); end !== undefined; end = skipComment(source, at)) {
    at = skipSpace(source.text, end);
  }
  return at;
}

export function normalizeLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
