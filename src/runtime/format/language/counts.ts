// Prints a number in a language, and finds its plural category. Both work on the number's shortest decimal digits,
// rounded half away from zero, so that the category always fits the digits that are printed.
import { type NumberRules, PLURAL_CATEGORIES, type PluralCategory, type PluralRules } from "./rules.js";

export type CountStyle = "plain" | "integer" | "percent";

const MAX_DECIMALS = 3;

export function printNumber(value: number | bigint, style: CountStyle, rules: NumberRules): string {
  const { positive, negative, groups } = style === "percent" ? rules.percent : rules.plain;
  const [before, after] = (value < 0 || Object.is(value, -0) ? negative : positive).split("#");
  if (typeof value === "number" && !Number.isFinite(value))
    return `${before}${Number.isNaN(value) ? rules.nan : rules.infinity}${after}`;
  const { whole, fraction } = roundedDigits(value, style === "plain" ? MAX_DECIMALS : 0, style === "percent" ? 2 : 0);
  const isGrouped = groups[0] > 0 && whole.length >= groups[0] + rules.minimumGrouping;
  const ascii =
    (isGrouped ? inGroups(whole, groups).join(rules.group) : whole) + (fraction && rules.decimal + fraction);
  const digits = [...rules.digits];
  return `${before}${ascii.replace(/\d/g, (digit) => digits[Number(digit)] as string)}${after}`;
}

export function pluralCategoryOf(value: number, rules: PluralRules): PluralCategory {
  if (!Number.isFinite(value)) return "other";
  const { whole, fraction } = roundedDigits(value, MAX_DECIMALS, 0);
  const operands = {
    n: Number(`${whole}.${fraction}`),
    i: Number(whole),
    v: fraction.length,
    f: Number(fraction),
    e: 0,
  };
  const applies = (category: PluralCategory) =>
    rules[category]?.some((relations) =>
      relations.every(({ operand, modulo, ranges, not = false }) => {
        const tested = modulo ? operands[operand] % modulo : operands[operand];
        return not !== (Number.isInteger(tested) && ranges.some(([low, high]) => low <= tested && tested <= high));
      }),
    );
  return PLURAL_CATEGORIES.find(applies) ?? "other";
}

/** Returns the digits of the absolute value times 10 to the power `shift`. The fraction has no zeros at its end. */
function roundedDigits(value: number | bigint, decimals: number, shift: number): { whole: string; fraction: string } {
  const [mantissa = "", exponent = 0] = String(value < 0 ? -value : value).split("e");
  const [before = "", after = ""] = mantissa.split(".");
  const digits = before + after;
  const kept = before.length + Number(exponent) + shift + decimals;
  const truncated = kept > 0 ? digits.slice(0, kept).padEnd(kept, "0") : "0";
  const roundsUp = kept >= 0 && digits.charAt(kept) >= "5";
  const rounded = String(BigInt(truncated) + (roundsUp ? 1n : 0n)).padStart(decimals + 1, "0");
  const point = rounded.length - decimals;
  return { whole: rounded.slice(0, point), fraction: rounded.slice(point).replace(/0+$/, "") };
}

function inGroups(whole: string, [last, earlier]: readonly [number, number]): string[] {
  const groups: string[] = [];
  for (let end = whole.length, size = last; end > 0; end -= size, size = Math.max(1, earlier))
    groups.unshift(whole.slice(Math.max(0, end - size), end));
  return groups;
}
