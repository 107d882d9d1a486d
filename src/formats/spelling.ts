// Spells numbers and booleans as the file's other values are spelled: `15%`, `1.0`, `0x1F`, `007`, `Yes`. One number
// rarely shows its whole style: `0x10` has no letter case, and `1.25` may or may not be padded to two places. So each
// example proposes a style, and the style that reproduces the most examples wins.
import { toDecimal } from "./decimal.js";
import type { Node } from "./document.js";
import { type Scalar, scalarText, scalarTextLike } from "./edit.js";

/** A number or a boolean, with the text that a file has for it. */
export interface Spelling {
  readonly value: number | bigint | boolean;
  readonly text: string;
}

type Speller = (value: number | bigint) => string;

const HEXADECIMAL = /^([+-]?)(0x)([\da-f]+)/i;
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(\.\d*)?(?:(e)([+-]?)(\d+))?([ \t]*%)?/i;
/** A number that needs more zeros than this is written with an exponent, much as JavaScript writes it. */
const MAX_ZEROS = 20;

/** Returns how a number or a boolean is spelled, without any comment after it. Other values give undefined. */
export function spellingAt(node: Node, value: unknown): Spelling | undefined {
  if (value === true && node.kind === "element" && !node.text) return { value, text: "" };
  const own = node.kind === "element" ? node.text : node;
  if (own?.kind !== "text" && own?.kind !== "literal") return undefined;
  if (typeof value !== "number" && typeof value !== "bigint" && typeof value !== "boolean") return undefined;
  const raw = own.kind === "text" ? own.text.trim() : own.source.text.slice(own.start, own.end);
  // A table's editor puts the decimal comma back.
  const written = own.kind === "text" && own.numbers?.decimal === "," ? raw.replace(",", ".") : raw;
  const match =
    typeof value === "boolean" ? /^\w+/.exec(written) : (HEXADECIMAL.exec(written) ?? DECIMAL.exec(written));
  return match ? { value, text: match[0] } : undefined;
}

/**
 * Returns a function that spells values in the style of the examples. `replaced` is the value being overwritten, and
 * only a style that reproduces its text, or that it proposed itself, can win.
 */
export function spellerLike(examples: readonly Spelling[], replaced?: Spelling): (value: Scalar) => string {
  const all = replaced ? [replaced, ...examples] : examples;
  const word = all.find(({ value }) => typeof value === "boolean")?.text;
  const numbers = all.flatMap(({ value, text }) => (typeof value === "boolean" ? [] : { value, text }));
  let best: { spell: Speller; count: number } | undefined;
  for (const example of new Set(numbers.map(({ text }) => text))) {
    const spell = spellerOf(example);
    const reproduced = numbers.filter(({ value, text }) => spell(value) === text);
    if (!best || (reproduced.length > best.count && (!replaced || reproduced[0] === numbers[0])))
      best = { spell, count: reproduced.length };
    // No later style can do better, and weighing them all would take most of the time of a large import.
    if (best.count === numbers.length) break;
  }
  return (value) => {
    if (best && (typeof value === "number" || typeof value === "bigint")) return best.spell(value);
    return value === true && word === "" ? "" : scalarTextLike(value, word ?? "");
  };
}

function spellerOf(example: string): Speller {
  const spellMagnitude = hexadecimalSpeller(example) ?? decimalSpeller(example);
  const plus = example.startsWith("+") ? "+" : "";
  return (value) => {
    const magnitude = Object.is(value, -0) ? undefined : spellMagnitude(value < 0 ? -value : value);
    return magnitude === undefined ? scalarText(value) : (value < 0 ? "-" : plus) + magnitude;
  };
}

/** Spells a number that is not negative, or returns undefined if the style cannot hold that number. */
type MagnitudeSpeller = (magnitude: number | bigint) => string | undefined;

function hexadecimalSpeller(example: string): MagnitudeSpeller | undefined {
  const [, , prefix, digits] = HEXADECIMAL.exec(example) ?? [];
  if (!digits) return undefined;
  return (magnitude) => {
    if (typeof magnitude === "number" && !Number.isSafeInteger(magnitude)) return undefined;
    const written = magnitude.toString(16).padStart(digits.length, "0");
    return prefix + (/[a-f]/.test(digits) ? written : written.toUpperCase());
  };
}

function decimalSpeller(example: string): MagnitudeSpeller {
  const [, , whole = "", point = "", letter, powerSign, power = "", percent = ""] = DECIMAL.exec(example) ?? [];
  // Only a leading or a trailing zero shows that a number is padded. A point as in `1.5` is kept for whole numbers too,
  // except in a percentage or before an exponent, where the number reads as a fraction without it.
  const width = whole.startsWith("0") ? whole.length : Math.min(whole.length, 1);
  const isPadded = point === "." || point.endsWith("0");
  const hasPoint = isPadded || (point !== "" && !percent && !letter);
  const decimals = isPadded ? point.length - 1 : Number(hasPoint);

  const positional = (digits: string, exponent: number) => {
    if (Math.abs(exponent + digits.length) > MAX_ZEROS) return undefined;
    const padded = exponent < 0 ? digits.padStart(-exponent, "0") : digits + "0".repeat(exponent);
    const cut = padded.length + Math.min(exponent, 0);
    const fraction = padded.slice(cut).padEnd(decimals, "0");
    return padded.slice(0, cut).padStart(width, "0") + (fraction || hasPoint ? `.${fraction}` : "");
  };

  return (magnitude) => {
    const decimal = toDecimal(magnitude);
    const digits = String(decimal.digits).replace(/(?<=.)0+$/, "");
    const shift = String(decimal.digits).length - digits.length + (percent ? 2 : 0);
    const exponent = digits === "0" ? 0 : decimal.exponent + shift;
    const scale = letter ? exponent + digits.length - 1 : 0;
    const mantissa = positional(digits, exponent - scale);
    if (mantissa === undefined) return undefined;
    // 5 is written `5` and not `5e0`, unless the example's exponent (`power`) is padded, as in `1.5e+03`. Such a file
    // comes from a tool that always prints an exponent.
    if (!letter || (scale === 0 && !power.startsWith("0"))) return mantissa + percent;
    const sign = scale < 0 ? "-" : powerSign === "+" || (power.startsWith("0") && powerSign) ? "+" : "";
    const scaleText = String(Math.abs(scale)).padStart(power.startsWith("0") ? power.length : 1, "0");
    return mantissa + letter + sign + scaleText + percent;
  };
}
