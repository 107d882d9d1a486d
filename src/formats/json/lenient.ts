// Rewrites the JSON that `json.lenient` allows as the JSON that jsonc-parser reads. One parser thus serves both, with
// the same messages, and each offset that it gives is mapped back to the text as it was written.
import type { Range } from "../../diagnostics/source-text.js";
import { lastStartingBy } from "../sorted-search.js";
import { restOfLine } from "../typing.js";

const NAME_LETTERS = String.raw`[\p{L}\p{M}\p{N}_$.\-]+`;
/** Matches a comment, the opening quote of a string, or a word. */
const TOKEN = String.raw`(?:#|//)[^\r\n]*|/\*[\s\S]*?(?:\*/|$)|["']|${NAME_LETTERS}`;
const GAP = /(?:\s+|(?:#|\/\/)[^\r\n]*|\/\*[\s\S]*?\*\/)*/y;
const ESCAPED: Readonly<Record<string, string>> = { "\\'": "'", '"': '\\"', "\t": "\\t" };

export interface LenientToken extends Range {
  /** A `name` may be bare or in quotes. A string that is `unclosed` ends with its first line, and is the last token. */
  readonly kind: "comment" | "name" | "string" | "unclosed";
}

/** Yields the comments, names and strings of a text. */
export function* lenientTokens(text: string): Generator<LenientToken> {
  const pattern = new RegExp(TOKEN, "gu");
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { index: start, 0: found } = match;
    const isString = found === '"' || found === "'";
    const end = isString ? endOfString(text, start) : pattern.lastIndex;
    if (end === undefined) {
      yield { kind: "unclosed", start, end: start + restOfLine(text, start).length };
      return;
    }
    pattern.lastIndex = end;
    if (found[0] === "#" || found[0] === "/") yield { kind: "comment", start, end };
    else if (text[afterGap(text, end)] === ":") yield { kind: "name", start, end };
    else if (isString) yield { kind: "string", start, end };
  }
}

/** Returns the offset after the white space and comments that start at `at`. */
export function afterGap(text: string, at: number): number {
  GAP.lastIndex = at;
  GAP.test(text);
  return GAP.lastIndex;
}

/** Returns the offset after a string's closing quote, or undefined if that quote is missing. */
function endOfString(text: string, start: number): number | undefined {
  let hasBreak = false;
  for (let at = start + 1; at < text.length; at += 1) {
    const letter = text[at];
    if (letter === text[start]) return hasBreak && hasRunOn(text, start, at + 1) ? undefined : at + 1;
    if (letter === "\\") at += 1;
    else hasBreak ||= letter === "\n" || letter === "\r";
  }
  return undefined;
}

/**
 * Tells whether a string of several lines lacks its closing quote, and has run on to a quote that is another's. Most
 * often that one opens the next string, so that words follow it.
 */
function hasRunOn(text: string, start: number, end: number): boolean {
  const after = restOfLine(text, end).trimStart();
  // The next string may look like a comment, as "#ff0000" does, and then its own closing quote is left over.
  if (/^(#|\/[/*])/.test(after)) {
    if (after.split(text[start] as string).length % 2 === 0) return true;
  } else if (!/^([,\]}]|$)/.test(after)) return true;
  // The quote may also be the last letter of a comment, some entries further on.
  const lines = text.slice(start, end).split(/[\r\n]/);
  return /,\s*((#|\/\/).*)?$/.test(lines[0] as string) && /(^|\s)(#|\/\/)/.test(lines.at(-1) as string) && after === "";
}

/** A token that is written otherwise in the strict text, where it ends at `strictEnd`. */
interface Rewrite extends Range {
  readonly strictEnd: number;
}

export class StrictText {
  readonly text: string;
  private readonly rewrites: Rewrite[] = [];

  constructor(written: string) {
    let text = "";
    let copied = 0;
    let rest = written.length;
    for (const { kind, start, end } of lenientTokens(written)) {
      const token = written.slice(start, end);
      const strict = kind === "unclosed" ? '"' : strictToken(token);
      if (kind === "unclosed") rest = end;
      else if (strict === token) continue;
      text += written.slice(copied, start) + strict;
      copied = end;
      this.rewrites.push({ start, end, strictEnd: text.length });
    }
    this.text = text + written.slice(copied, rest);
  }

  /** Returns where the start or the end of a token of the strict text is in the written text. */
  writtenOffset(at: number): number {
    const last = this.rewrites[lastStartingBy(this.rewrites, at, ({ strictEnd }) => strictEnd)];
    return last ? at - last.strictEnd + last.end : at;
  }
}

/** Tells whether a range of a text overlaps a comment, a name or a string that only `json.lenient` allows. */
export function needsLenience(text: string, range: Range): boolean {
  for (const { kind, start, end } of lenientTokens(text)) {
    if (start >= range.end || kind === "unclosed") break;
    const token = text.slice(start, end);
    if (end > range.start && strictToken(token) !== token) return true;
  }
  return false;
}

/** A line break in a string becomes `\n`, so that a value does not depend on the line ends of a checkout. */
function strictToken(token: string): string {
  const [first] = token;
  if (first === "/") return token;
  if (first === "#") return " ";
  if (first !== '"' && first !== "'") return `"${token}"`;
  const strict = (part: string) => ESCAPED[part] ?? (part[0] === "\\" ? part : "\\n");
  return `"${token.slice(1, -1).replace(/\\[\s\S]|["\t\n]|\r\n?/g, strict)}"`;
}

/** The pattern is made here, since looking up its Unicode classes would slow the start of every build. */
export function isBareName(text: string): boolean {
  return new RegExp(`^${NAME_LETTERS}$`, "u").test(text);
}
