// Detects INI text that is read as it is typed, though its author may have meant a comment or quotes. Each function
// returns the warning unevaluated. Only a string field reports it, since any other field either parses the text or
// refuses it.
import { warning } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { TextNode } from "../document.js";

type Ambiguity = TextNode["ambiguity"];

const BACKSLASH_HINT = 'write a quote inside quotes as "", or give the source "ini": { "escapes": true }';
const MARKER_HINT = 'give the source "ini": { "inlineComments": [";", "#"] }';

/**
 * Detects `a # b`, which may or may not hold a comment if the source has no `inlineComments`. `text` starts at `start`.
 */
export function possibleComment(source: SourceText, start: number, text: string): Ambiguity {
  if (!text.includes("#") && !text.includes(";")) return undefined;
  // The characters on both sides are included, since a list that is split at spaces has `#` as an item.
  const around = source.text.slice(start - 1, start + text.length + 1);
  const found = /[^\S\r\n]#[^\S\r\n]|[\u00a0\u202f];/.exec(around);
  if (!found) return undefined;
  const range = source.range(start + found.index, start + found.index + 1);
  const [message, advice] = found[0].includes("#")
    ? ["this # is read as text, and not as the start of a comment", `start it with ; or ${MARKER_HINT}`]
    : ["after a no-break space, this ; is read as text", "type a plain space before it"];
  return () =>
    warning("ambiguous-text", range, message, `for a comment, ${advice}`, "for text, put the value in quotes");
}

/** Detects text that starts with a quote and is not one quoted value. A quotation such as `"Run," he said` passes. */
export function unclosedQuote(source: SourceText, start: number, text: string, hasEscapes: boolean): Ambiguity {
  if (text[0] !== '"') return undefined;
  const hasBackslash = !hasEscapes && text.includes('\\"');
  const isQuotation = /^"[^"]+"(?:[\s,.:!?)'\u0080-\uffff-]|;\s|$)/u.test(text) && !hasOddQuotes(text);
  if (isQuotation && !hasBackslash) return undefined;
  const inner = hasEscapes ? '\\"' : '""';
  const hint = hasBackslash ? BACKSLASH_HINT : `end the value with ", and write a quote inside it as ${inner}`;
  const message = "the quote that opens this value does not close at its end, so it is read as text";
  return () => warning("ambiguous-text", source.range(start, start + text.length), message, hint);
}

/** Detects `"say \" ; twice"`, where the value ends at the second quote, and the third is lost in a comment. */
export function quoteInComment(source: SourceText, end: number, lineEnd: number): Ambiguity {
  if (source.text[end - 2] !== "\\" || !hasOddQuotes(source.text.slice(end, lineEnd))) return undefined;
  const message = "this quote ends the value, since a backslash is plain text";
  return () => warning("ambiguous-text", source.range(end - 2, end), message, BACKSLASH_HINT);
}

/** Detects `'Halt ; who goes'`, where the comment at `at` cuts `text` short, since single quotes do not quote. */
export function commentInSingleQuotes(source: SourceText, text: string, at: number): Ambiguity {
  if (text[0] !== "'" || text.endsWith("'")) return undefined;
  if (!source.text.slice(at, source.lineAt(at).end).trimEnd().endsWith("'")) return undefined;
  const message = "this starts a comment, since single quotes are plain text";
  return () => warning("ambiguous-text", source.range(at, at + 1), message, "put the value in double quotes");
}

/** Detects `(Text="a ; b")`, where the comment at `at` cuts the unquoted `text` between two quotes. */
export function commentInQuotes(source: SourceText, text: string, at: number): Ambiguity {
  if (!text.includes('"') || !hasOddQuotes(text) || /\d"[^"]*$/.test(text)) return undefined;
  if (!hasOddQuotes(source.text.slice(at, source.lineAt(at).end))) return undefined;
  const message = "this starts a comment, since the quotes around it are not around the whole value";
  const hint = 'put the value in quotes, and write a quote inside it as ""';
  return () => warning("ambiguous-text", source.range(at, at + 1), message, hint);
}

function hasOddQuotes(text: string): boolean {
  return text.split('"').length % 2 === 0;
}
