// Whether a field's values are the keys of some type.
import { count, either, quote } from "../../diagnostics/phrases.js";
import type { InferredSchema } from "./form.js";

export type KeysByType = ReadonlyMap<string, ReadonlySet<string>>;

const LEAST_SHARE = 0.75;

/** `x-ref` if every value is a key. If most are, a comment, since the rest would be errors. */
export function referenceOf(values: readonly string[], name: string, keys: KeysByType): InferredSchema {
  const distinct = [...new Set(values.map((value) => value.normalize("NFC")))];
  let best: { type: string; misses: string[] } | undefined;
  for (const [type, known] of keys) {
    const isNamed = [" ", "s "].some((end) => ` ${wordsOf(name)} `.includes(` ${wordsOf(type)}${end}`));
    // Any small number is some type's key, so the field's name must say which.
    const misses = distinct.filter((value) => !known.has(value) || (!isNamed && /^-?\d+$/.test(value)));
    const hits = distinct.length - misses.length;
    if (hits === 0 || hits < LEAST_SHARE * distinct.length) continue;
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
