// Compares the translation of an ICU message with its source. Languages differ in what they must tell apart, so a
// translation may add or drop a choice, as long as it prints the same values and needs no others.
import { either, quote } from "../../diagnostics/phrases.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { checkMessage } from "../../runtime/format/language/check-message.js";
import { pluralCategoryOf } from "../../runtime/format/language/counts.js";
import type { MessageChoice, MessagePart } from "../../runtime/format/language/parse-message.js";
import type { LanguageRules, PluralCategory, PluralRules } from "../../runtime/format/language/rules.js";

/**
 * A translation needs the categories of the whole numbers up to this one. Those of fractions, and the `many` that
 * French has for millions, may be left to `other`, as translators nearly always leave them.
 */
const MAX_COUNT = 1000;

/** Says what a translation has that its source lacks, and the reverse. */
export function differenceOf(extra: readonly string[], missing: readonly string[]): string | undefined {
  const [has, lacks] = [either(extra, "and"), either(missing, "and")];
  if (has && lacks) return `it has ${has}, where the source has ${lacks}`;
  return has ? `it has ${has}, which the source lacks` : lacks ? `it lacks the source's ${lacks}` : undefined;
}

export function messageProblem(source: string, translation: string, rules: LanguageRules): string | undefined {
  const { parts: given, problem } = checkMessage(translation);
  if (problem) return problem.message;
  const wanted = checkMessage(source).parts;
  const onlyIn = (some: readonly MessagePart[], others: readonly MessagePart[], test = (_: MessagePart) => true) => {
    const known = namesOf(others.filter(test));
    return [...namesOf(some.filter(test))].filter((name) => !known.has(name)).map((name) => `{${name}}`);
  };
  const difference = differenceOf(onlyIn(given, wanted), onlyIn(wanted, given, isPrinted));
  if (difference) return difference;
  const [counted] = onlyIn(given, wanted, needsNumber);
  if (counted) return `it needs ${counted} to be a number, which the source does not say that it is`;
  for (const part of given.filter((each) => "branches" in each)) {
    const found = part.kind === "select" ? selectProblem(part, wanted) : pluralProblem(part, rules);
    if (found) return found;
  }
  return undefined;
}

function namesOf(parts: readonly MessagePart[]): Set<string> {
  return new Set(parts.flatMap((part) => ("name" in part ? part.name : [])));
}

function isPrinted(part: MessagePart): boolean {
  if (!("branches" in part)) return true;
  return [...part.branches.values()].some(({ parts }) => parts.some(({ kind }) => kind === "count"));
}

function needsNumber({ kind }: MessagePart): boolean {
  return kind === "number" || kind === "plural" || kind === "selectordinal";
}

/** A new branch together with a lost one means that the branch's name was translated, and will never be chosen. */
function selectProblem({ name, branches }: MessageChoice, source: readonly MessagePart[]): string | undefined {
  const known = source.flatMap((part) =>
    part.kind === "select" && part.name === name ? [...part.branches.keys()] : [],
  );
  const extra = [...branches.keys()].filter((selector) => !known.includes(selector));
  const missing = [...new Set(known)].filter((selector) => !branches.has(selector));
  return extra.length > 0 && missing.length > 0 ? differenceOf(extra.map(quote), missing.map(quote)) : undefined;
}

function pluralProblem({ kind, name, offset, branches }: MessageChoice, rules: LanguageRules): string | undefined {
  const missing = [...countsByCategory(kind === "plural" ? rules.cardinal : rules.ordinal)].flatMap(
    ([category, counts]) => {
      // A branch such as `=1` stands in for a category if it leaves no count over.
      const left = branches.has(category) ? undefined : counts.find((each) => !branches.has(`=${each + offset}`));
      return left === undefined ? [] : `${quote(category)} (as for ${left})`;
    },
  );
  return missing.length > 0 ? `its ${kind} of {${name}} lacks ${either(missing, "and")}` : undefined;
}

const countsByCategory = oncePer((rules: PluralRules) => {
  const counts = new Map<PluralCategory, number[]>();
  for (let count = 0; count <= MAX_COUNT; count += 1) {
    const category = pluralCategoryOf(count, rules);
    if (!counts.get(category)?.push(count)) counts.set(category, [count]);
  }
  return counts;
});
