// Gives a plain scalar the value that YAML 1.2's core schema gives it. That value counts where the project's schema
// leaves the type open.
import { readDecimal } from "../decimal.js";
import type { Scalar } from "../edit.js";

const WORDS = new Map<string, Scalar>([
  ...["", "~", "null", "Null", "NULL"].map((word) => [word, null] as const),
  ...["true", "True", "TRUE"].map((word) => [word, true] as const),
  ...["false", "False", "FALSE"].map((word) => [word, false] as const),
  ...[".nan", ".NaN", ".NAN"].map((word) => [word, Number.NaN] as const),
]);
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const IN_OTHER_BASE = /^0(?:x[\da-fA-F]+|o[0-7]+)$/;
const INFINITY = /^[-+]?\.(?:inf|Inf|INF)$/;
/** Every number starts with a character that comes no later than this. */
const NINE = 0x39;

export function coreValue(text: string): Scalar {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (text.charCodeAt(0) > NINE) return text;
  if (DECIMAL.test(text)) return readDecimal(text);
  if (IN_OTHER_BASE.test(text)) return readDecimal(String(BigInt(text)));
  return INFINITY.test(text) ? (text[0] === "-" ? -1 : 1) / 0 : text;
}
