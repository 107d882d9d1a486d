// Guesses whether a field refers to another type, by comparing the field's values with the keys of each type.
import { count, either, quote } from "../../diagnostics/phrases.js";
import type { InferredSchema } from "./inferred-schema.js";

export type KeysByType = ReadonlyMap<string, ReadonlySet<string>>;

/** A field is taken for a reference only if at least this share of its distinct values are keys. */
const MIN_KEY_SHARE = 0.75;

/** Returns `x-ref` if every value is a key. If only most are, it returns a comment, since the rest would be errors. */
export function referenceOf(values: readonly string[], name: string, keys: KeysByType): InferredSchema {
  const distinct = [...new Set(values.map((value) => value.normalize("NFC")))];
  let best: { type: string; misses: string[] } | undefined;
  for (const [type, known] of keys) {
    const isNamed = [" ", "s "].some((end) => ` ${wordsOf(name)} `.includes(` ${wordsOf(type)}${end}`));
    // A small number is often some type's key by chance, so a number counts only if the field is named after the type.
    const misses = distinct.filter((value) => !known.has(value) || (!isNamed && /^-?\d+$/.test(value)));
    const hits = distinct.length - misses.length;
    if (hits === 0 || hits < MIN_KEY_SHARE * distinct.length) continue;
    if (!best || misses.length < best.misses.length || (misses.length === best.misses.length && isNamed))
      best = { type, misses };
  }
  if (!best) return {};
  if (best.misses.length === 0) return { "x-ref": best.type };
  const but = `${count(best.misses.length, "value")} (${either(best.misses.map(quote), "and")})`;
  return { $comment: `Probably "x-ref": "${best.type}". It would refuse ${but}.` };
}

function wordsOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}]+/gu, " ")
    .trim()
    .toLowerCase();
}
