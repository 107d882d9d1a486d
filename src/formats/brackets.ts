// Splits the text of a list at its commas. `String.split` will not do, because a comma inside brackets, as in
// `Vector2(3, 4)`, separates no items.

const OPENING_BRACKET = /[([{]/;
const BRACKET_OR_QUOTE = /[()[\]{}"]/g;

/**
 * Maps the offset of each opening bracket to that of its closing bracket, or returns undefined if the text has no
 * opening bracket. Any kind of bracket closes any other, as in the interval `[0, 1)`. Quoted text between brackets is
 * skipped.
 */
export function matchBrackets(text: string): ReadonlyMap<number, number> | undefined {
  if (!OPENING_BRACKET.test(text)) return undefined;
  const closings = new Map<number, number>();
  const open: number[] = [];
  let quotedUntil = -1;
  for (const { 0: sign, index } of text.matchAll(BRACKET_OR_QUOTE)) {
    if (index <= quotedUntil) continue;
    // A bracket that ends its item, as in `Sad :(, Happy :)` or `Glad (:, Happy :)`, opens nothing.
    if (OPENING_BRACKET.test(sign) && (text.startsWith(", ", index + 1) || text.startsWith("(:, ", index))) continue;
    if (OPENING_BRACKET.test(sign)) open.push(index);
    else if (open.length === 0) continue;
    else if (sign !== '"') closings.set(open.pop() as number, index);
    // A quote after a digit stands for inches, and opens nothing.
    else if (!/\d/.test(text[index - 1] as string)) quotedUntil = text.indexOf('"', index + 1);
  }
  return closings;
}

export function splitAtCommas(text: string): string[] {
  const closings = matchBrackets(text);
  if (!closings) return text.split(",");
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at = (closings.get(at) ?? at) + 1) {
    if (text[at] !== ",") continue;
    parts.push(text.slice(start, at));
    start = at + 1;
  }
  parts.push(text.slice(start));
  return parts;
}

/** Returns whether the text would be split if it were written as an item of a list. */
export function holdsSeparator(text: string, separator: string): boolean {
  return separator === "," ? splitAtCommas(text).length > 1 : text.includes(separator);
}
