// What a message needs to know of a language: its plural rules, and how it writes numbers. A build's manifest stores
// these as JSON, so that every runtime prints the same text, whatever its platform knows of the language.

export const PLURAL_CATEGORIES = ["zero", "one", "two", "few", "many", "other"] as const;
export type PluralCategory = (typeof PLURAL_CATEGORIES)[number];

/**
 * The operands of CLDR's plural rules: the absolute value `n`, its whole part `i`, and the count `v` and the value `f`
 * of its decimals. The exponent `e` is always 0, since no number is printed in a compact form.
 */
export type PluralOperand = "n" | "i" | "v" | "f" | "e";

/** Tests whether the operand, or its remainder by `modulo`, is a whole number in one of the inclusive ranges. */
export interface PluralRelation {
  readonly operand: PluralOperand;
  readonly modulo?: number;
  readonly ranges: readonly (readonly [number, number])[];
  /** Present if the relation holds when the test fails. */
  readonly not?: true;
}

/**
 * A category applies if all the relations of any one of its lists hold. No two categories apply to one number, and
 * `other`, which is not listed, takes the rest.
 */
export type PluralRules = { readonly [Category in PluralCategory]?: readonly (readonly PluralRelation[])[] };

export interface NumberPattern {
  /** The text of a number, in which `#` stands for the digits. */
  readonly positive: string;
  readonly negative: string;
  /** How many digits the last group of the whole part has, and how many each earlier one. 0 means no grouping. */
  readonly groups: readonly [number, number];
}

export interface NumberRules {
  /** The ten digits, from zero. */
  readonly digits: string;
  readonly decimal: string;
  readonly group: string;
  /** Digits are grouped only if at least this many stand before the last group. */
  readonly minimumGrouping: number;
  readonly infinity: string;
  readonly nan: string;
  readonly plain: NumberPattern;
  readonly percent: NumberPattern;
}

export interface LanguageRules {
  readonly cardinal: PluralRules;
  readonly ordinal: PluralRules;
  readonly numbers: NumberRules;
}

function endsIn(digit: number): PluralRelation[][] {
  return [
    [
      { operand: "n", modulo: 10, ranges: [[digit, digit]] },
      { operand: "n", modulo: 100, ranges: [[10 + digit, 10 + digit]], not: true },
    ],
  ];
}

/** The rules of a build that has no languages. */
export const ENGLISH_RULES: LanguageRules = {
  cardinal: {
    one: [
      [
        { operand: "i", ranges: [[1, 1]] },
        { operand: "v", ranges: [[0, 0]] },
      ],
    ],
  },
  ordinal: { one: endsIn(1), two: endsIn(2), few: endsIn(3) },
  numbers: {
    digits: "0123456789",
    decimal: ".",
    group: ",",
    minimumGrouping: 1,
    infinity: "∞",
    nan: "NaN",
    plain: { positive: "#", negative: "-#", groups: [3, 3] },
    percent: { positive: "#%", negative: "-#%", groups: [3, 3] },
  },
};

/** Returns the categories that a message needs for these rules, with `other` last. */
export function categoriesOf(rules: PluralRules): PluralCategory[] {
  return PLURAL_CATEGORIES.filter((category) => category === "other" || category in rules);
}
