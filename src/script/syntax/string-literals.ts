// Reads and writes the string literals of scripts.
import type { Range } from "../../diagnostics/source-text.js";
import { isWellFormed } from "../../runtime/format/data/utf8.js";
import type { ScriptHint } from "../fixes.js";
import type { Lexeme } from "./tree.js";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", '"': '"', "'": "'", "\\": "\\" };
const LINE_END_OR_ESCAPE = /\r\n?|\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|(.))/gu;

/** Returns the value of a string literal, with each line end as "\n". A bad escape is reported and left out. */
export function unquote(
  { text, start }: Lexeme,
  reportError: (range: Range, message: string, hint: ScriptHint) => void,
): string {
  return text.slice(1, -1).replace(LINE_END_OR_ESCAPE, (whole, long, short, letter, offset) => {
    if (whole[0] === "\r") return "\n";
    const codePoint = Number.parseInt(long ?? short, 16);
    const character = letter ? ESCAPES[letter] : codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : undefined;
    if (character !== undefined && isWellFormed(character)) return character;
    const note = 'write \\\\ for a backslash; there are also \\" \\n \\t and \\u{263A}';
    const range = { start: start + 1 + offset, end: start + 1 + offset + whole.length };
    // Digits that give no character show that an escape was meant, so doubling the backslash would not mend them.
    reportError(range, `${whole} is no escape`, letter ? { note, range, text: `\\${whole}` } : note);
    return "";
  });
}

/** Returns the offset in a string literal, with its quotes, at which an offset in its value is written. */
export function offsetInLiteral(literal: string, offsetInValue: number): number {
  let offset = 1 + offsetInValue;
  for (const { 0: written, index } of literal.matchAll(LINE_END_OR_ESCAPE)) {
    if (index >= offset) break;
    offset += written.length - unquote({ text: `"${written}"`, start: 0, end: 0 }, () => {}).length;
  }
  return offset;
}

/** Returns the string literal that has `text` as its value. */
export function toStringLiteral(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/[\p{Cc}\u2028\u2029]/gu, (letter) =>
      letter === "\n" ? "\\n" : `\\u{${letter.charCodeAt(0).toString(16)}}`,
    );
  return `"${escaped}"`;
}
