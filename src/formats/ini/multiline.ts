// Finds where a value ends under the `multiline` option. Only a quote or a bracket that opens the value counts, as in
// `"text`, `{` or `Array[int]([`, so that the `(` or the apostrophe of a sentence never takes the lines after it.
import { type Diagnostic, error, note } from "../../diagnostics/diagnostic.js";
import type { Range, SourceText } from "../../diagnostics/source-text.js";
import { skipSpace } from "../white-space.js";

/** Godot writes `&"name"` and `^"path"`, and puts the name of a type before a bracket. */
const OPENING = /[&^]?"|[\w.]*[([{]/y;
const ENTRY_OR_HEADER = /[^\s"=([{][^\r\n"=([{]*=|\[[^\r\n",\]]*\]/y;

export interface Extent {
  /** The offset of the quote or bracket that opens the value. */
  readonly open: number;
  /** The offset after the closing quote or bracket, or else where the search gave up. */
  readonly end: number;
  readonly isClosed: boolean;
  /** The comments between the brackets, which are no part of the value. */
  readonly comments: readonly Range[];
}

/**
 * Follows the quote or bracket that opens the value at `start`, no further than `limit`. Returns undefined if the value
 * opens with neither.
 */
export function findExtent(
  text: string,
  start: number,
  limit: number,
  startsComment: (at: number) => boolean,
): Extent | undefined {
  OPENING.lastIndex = start;
  if (!OPENING.test(text)) return undefined;
  const open = OPENING.lastIndex - 1;
  if (text[open] !== '"') return followBrackets(text, open, limit, startsComment);
  const close = closingQuote(text, open, limit);
  return { open, end: Math.min(close + 1, limit), isClosed: close < limit, comments: [] };
}

function followBrackets(text: string, open: number, limit: number, startsComment: (at: number) => boolean): Extent {
  const comments: Range[] = [];
  /** For each open bracket, this says whether it is the last sign on its line, as a block's is. */
  const areBlocks: boolean[] = [];
  let previous = "";
  for (let at = open; at < limit; at += 1) {
    const sign = text[at] as string;
    if (sign === "\n" || sign === "\r") {
      if ("([{".includes(previous)) areBlocks[areBlocks.length - 1] = true;
      const next = skipSpace(text, at, limit);
      // After `mood = (sad`, an entry or a header is likelier to be what it seems than more of the value.
      ENTRY_OR_HEADER.lastIndex = next;
      if (!areBlocks.at(-1) && previous !== "," && !startsComment(next) && ENTRY_OR_HEADER.test(text))
        return { open, end: at, isClosed: false, comments };
      at = next - 1;
    } else if (startsComment(at)) {
      comments.push({ start: at, end: endOfLine(text, at) });
      at = endOfLine(text, at) - 1;
    } else if (sign !== " " && sign !== "\t") {
      previous = sign;
      // A quote after a digit stands for inches, and opens nothing.
      if (sign === '"' && !/\d/.test(text[at - 1] as string)) at = closingQuote(text, at, limit);
      else if ("([{".includes(sign)) areBlocks.push(false);
      else if (")]}".includes(sign)) areBlocks.pop();
      // In `Array[int]([`, a second bracket goes on where the first closes.
      if (areBlocks.length === 0 && !text.startsWith("](", at)) return { open, end: at + 1, isClosed: true, comments };
    }
  }
  return { open, end: limit, isClosed: false, comments };
}

/** Returns the offset of the quote that closes the one at `open`, or `limit`. `\"` and `""` close nothing. */
export function closingQuote(text: string, open: number, limit: number): number {
  for (let at = open + 1; at < limit; at += 1) {
    if (text[at] === "\\" || (text[at] === '"' && text[at + 1] === '"')) at += 1;
    else if (text[at] === '"') return at;
  }
  return limit;
}

/** Returns what the text between two quotes stands for. A backslash before any other sign is plain text. */
export function unescapeQuoted(inside: string): string {
  return withLineFeeds(inside).replace(/\\(["\\])|"(")/g, "$1$2");
}

export function withoutComments(text: string, start: number, { end, comments }: Extent): string {
  const starts = [start, ...comments.map((comment) => comment.end)];
  return withLineFeeds(starts.map((from, i) => text.slice(from, comments[i]?.start ?? end).trimEnd()).join(""));
}

export function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

const LINE_END = /[\r\n]/g;

export function endOfLine(text: string, at: number): number {
  LINE_END.lastIndex = at;
  return LINE_END.test(text) ? LINE_END.lastIndex - 1 : text.length;
}

export function unclosedValue(source: SourceText, { open, end, isClosed }: Extent): Diagnostic {
  const sign = source.text[open];
  const hint =
    sign === '"'
      ? 'end the value with ", and write a quote inside it as \\" and a backslash as \\\\'
      : "close it, or put the value in quotes if it is plain text";
  const range = source.range(open, open + 1);
  if (!isClosed) return error("syntax", range, `this ${sign} is never closed`, hint);
  const closing = note(source.range(end - 1, end), "it closes here, and more text follows");
  return error("syntax", range, `this ${sign} is not closed at the end of a line`, closing, hint);
}
