// Writes a string as a YAML scalar: plain where every reader takes that for the same string, and else in quotes or as
// a block.
import { coreValue } from "./core-schema.js";

export type QuoteMark = '"' | "'";

/** These are the characters that only an escape can write, and those that some readers take for line ends. */
const NEEDS_ESCAPE = /[^\P{Cc}\n\t]|[\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;
const BREAKS_PLAIN = /^$|^[\s,[\]{}#&*!|>'"%@`]|^[-?:](\s|$)|^(---|\.\.\.)|\s$|:(\s|$)|\s#|[\n\t]/;
const BREAKS_PLAIN_IN_FLOW = /[,[\]{}]|^[?:]/;
/** YAML 1.1, which many games' readers follow, has more booleans and numbers than 1.2, and has dates. */
const OTHER_TYPES_IN_1_1 = [
  /^(?:y|n|yes|no|on|off|<<|=)$/i,
  /^[-+]?(?:0[bx][\da-f_]+|\d[\d_]*(?::[0-5]?\d)*(?:\.[\d_]*)?(?:e[-+]\d+)?|\.[\d_]+)$/i,
  /^\d{4}-\d\d?-\d\d?(?:[t ].*)?$/i,
];

export function canBePlain(text: string, inFlow: boolean): boolean {
  return !BREAKS_PLAIN.test(text) && !NEEDS_ESCAPE.test(text) && !(inFlow && BREAKS_PLAIN_IN_FLOW.test(text));
}

/** Tells whether a reader that has no schema would take the plain text for something other than a string. */
export function looksTyped(text: string): boolean {
  return typeof coreValue(text) !== "string" || OTHER_TYPES_IN_1_1.some((pattern) => pattern.test(text));
}

export function plainOrQuoted(text: string, mark: QuoteMark, inFlow: boolean): string {
  return canBePlain(text, inFlow) && !looksTyped(text) ? text : quoted(text, mark);
}

export function quoted(text: string, mark: QuoteMark): string {
  if (mark === "'" && !NEEDS_ESCAPE.test(text) && !text.includes("\n")) return `'${text.replaceAll("'", "''")}'`;
  const escaped = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(new RegExp(NEEDS_ESCAPE, "gu"), escaped);
}

/**
 * Returns the text as a block scalar whose lines start with `indent`, or undefined if that would need an indicator of
 * indentation or would keep blank lines at its end. A folded block is kept only for a text of one line.
 */
export function asBlock(text: string, indent: string, isFolded = false): string | undefined {
  const body = text.replace(/\n$/, "");
  if (NEEDS_ESCAPE.test(text) || /^\s|^$|\s$|\n[ \t]+\n/.test(body)) return undefined;
  const header = (isFolded && !body.includes("\n") ? ">" : "|") + (body === text ? "-" : "");
  return `${header}\n${body.replace(/^(?=.)/gm, indent)}`;
}
