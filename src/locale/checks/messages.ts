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
  if (extra.length + missing.length === 0) return undefined;
  const [has, lacks] = [either(extra, "and"), either(missing, "and")];
  if (has && lacks) return `it has ${has}, where the source has ${lacks}`;
  return has ? `it has ${has}, which the source lacks` : `it lacks the source's ${lacks}`;
}

/** The names of a message's arguments, by what it does with them. */
interface Arguments {
  readonly all: string[];
  readonly printed: string[];
  readonly numbers: string[];
  /** The selectors of each `select`, after its argument's name. */
  readonly selectors: [name: string, selector: string][];
}

function argumentsByUse(parts: readonly MessagePart[]): Arguments {
  const found: Arguments = { all: [], printed: [], numbers: [], selectors: [] };
  for (const part of parts) {
    if (!("name" in part)) continue;
    const { name, kind } = part;
    found.all.push(name);
    if (isPrinted(part)) found.printed.push(name);
    if (kind === "select") for (const selector of part.branches.keys()) found.selectors.push([name, selector]);
    else if (kind !== "argument") found.numbers.push(name);
  }
  return found;
}

function isPrinted(part: MessagePart): boolean {
  if (!("branches" in part)) return true;
  for (const { parts } of part.branches.values()) if (parts.some(({ kind }) => kind === "count")) return true;
  return false;
}

/** A source is parsed once for all languages. One that is malformed has an error of its own, and gives undefined. */
const argumentsOfSource = oncePer(({ source }: { readonly source: string }) => {
  const { parts, problem } = checkMessage(source);
  return problem ? undefined : argumentsByUse(parts);
});

export function messageProblem(
  text: { readonly source: string },
  translation: string,
  rules: LanguageRules,
): string | undefined {
  const { parts, problem } = checkMessage(translation);
  if (problem) return problem.message;
  const [wanted, given] = [argumentsOfSource(text), argumentsByUse(parts)];
  if (!wanted) return undefined;
  const difference = differenceOf(onlyIn(given.all, wanted.all), onlyIn(wanted.printed, given.printed));
  if (difference) return difference;
  const [counted] = onlyIn(given.numbers, wanted.numbers);
  if (counted) return `it needs ${counted} to be a number, which the source does not say that it is`;
  for (const part of parts) {
    if (!("branches" in part)) continue;
    const found = part.kind === "select" ? selectProblem(part, wanted) : pluralProblem(part, rules);
    if (found) return found;
  }
  return undefined;
}

function onlyIn(some: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return some.filter((name) => known.size < known.add(name).size).map((name) => `{${name}}`);
}

/** A new branch together with a lost one means that the branch's name was translated, and will never be chosen. */
function selectProblem({ name, branches }: MessageChoice, source: Arguments): string | undefined {
  const known = new Set(source.selectors.flatMap(([each, selector]) => (each === name ? selector : [])));
  const extra = [...branches.keys()].filter((selector) => !known.has(selector));
  const missing = [...known].filter((selector) => !branches.has(selector));
  return extra.length > 0 && missing.length > 0 ? differenceOf(extra.map(quote), missing.map(quote)) : undefined;
}

function pluralProblem({ kind, name, offset, branches }: MessageChoice, rules: LanguageRules): string | undefined {
  const missing: string[] = [];
  for (const [category, counts] of countsByCategory(kind === "plural" ? rules.cardinal : rules.ordinal)) {
    // A branch such as `=1` stands in for a category if it leaves no count over.
    const left = branches.has(category) ? undefined : counts.find((each) => !branches.has(`=${each + offset}`));
    if (left !== undefined) missing.push(`${quote(category)} (as for ${left})`);
  }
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
