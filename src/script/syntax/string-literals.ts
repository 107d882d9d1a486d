// Reads and writes the string literals of scripts.
import type { Range } from "../../diagnostics/source-text.js";
import { isWellFormed } from "../../runtime/format/data/utf8.js";
import type { ScriptHint } from "../fixes.js";
import type { Lexeme } from "./tree.js";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", '"': '"', "'": "'", "\\": "\\" };

/** Returns the value of a string literal, with each line end as "\n". A bad escape is reported and left out. */
export function unquote(
  { text, start }: Lexeme,
  reportError: (range: Range, message: string, hint: ScriptHint) => void,
): string {
  return text
    .slice(1, -1)
    .replace(/\r\n?|\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|(.))/gu, (whole, long, short, letter, offset) => {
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

/** Returns the string literal that has `text` as its value. */
export function toStringLiteral(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/[\p{Cc}\u2028\u2029]/gu, (letter) =>
      letter === "\n" ? "\\n" : `\\u{${letter.charCodeAt(0).toString(16)}}`,
    );
  return `"${escaped}"`;
}
