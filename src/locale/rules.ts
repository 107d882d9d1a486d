// Gives the rules that are baked with a language. They come from one version of CLDR, and never from Node's `Intl`, so
// a build has the same bytes on every machine. Import this file on first use, since its tables are large.
import ordinals from "cldr-core/supplemental/ordinals.json" with { type: "json" };
import plurals from "cldr-core/supplemental/plurals.json" with { type: "json" };
import {
  ENGLISH_RULES,
  type LanguageRules,
  type NumberRules,
  PLURAL_CATEGORIES,
  type PluralOperand,
  type PluralRelation,
  type PluralRules,
} from "../runtime/format/language/rules.js";
import { withMoreGeneral } from "../runtime/format/language/tags.js";
import numberTable from "./rules-numbers.json" with { type: "json" };

/** CLDR's rules as text, by tag and then by `pluralRule-count-<category>`. */
type WrittenRules = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** The former codes of some languages, which Java and older games still use. */
const CURRENT_CODES = new Map(Object.entries({ in: "id", iw: "he", ji: "yi", mo: "ro", tl: "fil" }));

const knownRules = new Map<string, LanguageRules>();

/** Returns the rules of the tag, or of the nearest more general one. A language that CLDR lacks gets English's. */
export function languageRules(tag: string): LanguageRules {
  if (!knownRules.has(tag)) knownRules.set(tag, findRules(tag));
  return knownRules.get(tag) as LanguageRules;
}

function findRules(tag: string): LanguageRules {
  const tags = withMoreGeneral(tag).map((each) => each.replace(/^[a-z]+/, (code) => CURRENT_CODES.get(code) ?? code));
  const cardinal = pluralRules(plurals.supplemental["plurals-type-cardinal"], tags);
  const ordinal = pluralRules(ordinals.supplemental["plurals-type-ordinal"], tags);
  const numbers = tags.flatMap((each) => numberTable.rows.find((row) => row.tags.split(" ").includes(each)) ?? [])[0];
  return {
    cardinal: cardinal ?? ENGLISH_RULES.cardinal,
    ordinal: ordinal ?? (cardinal ? {} : ENGLISH_RULES.ordinal),
    numbers: { ...ENGLISH_RULES.numbers, ...(numbers?.differences as Partial<NumberRules> | undefined) },
  };
}

function pluralRules(table: WrittenRules, tags: readonly string[]): PluralRules | undefined {
  const byTag = new Map(Object.entries(table).map(([tag, rules]) => [tag.toLowerCase(), rules]));
  const written = tags.map((tag) => byTag.get(tag)).find((rules) => rules);
  if (!written) return undefined;
  const rules = PLURAL_CATEGORIES.flatMap((category) => {
    // Samples follow the condition, which is empty for `other`.
    const condition = written[`pluralRule-count-${category}`]?.replace(/@.*/, "").trim();
    return condition ? [[category, condition.split(" or ").map((all) => all.split(" and ").map(parseRelation))]] : [];
  });
  return Object.fromEntries(rules);
}

/** No number is printed with zeros at the end of its decimals, so `w` and `t` equal `v` and `f`. `c` is `e`. */
const SAME_OPERANDS: Readonly<Record<string, PluralOperand>> = { w: "v", t: "f", c: "e" };

/** Parses a relation such as `n % 100 != 11..14,20`. */
function parseRelation(text: string): PluralRelation {
  const [, operand, modulo, sign, list] = /^([nivwftce])(?: % (\d+))? (!?=) ([\d.,]+)$/.exec(text) ?? [];
  if (!operand || !list) throw new Error(`CLDR has a plural rule of an unknown form: ${text}`);
  const ranges = list.split(",").map((range): [number, number] => {
    const [low, high = low] = range.split("..");
    return [Number(low), Number(high)];
  });
  return {
    operand: SAME_OPERANDS[operand] ?? (operand as PluralOperand),
    ...(modulo && { modulo: Number(modulo) }),
    ranges,
    ...(sign === "!=" && { not: true }),
  };
}
