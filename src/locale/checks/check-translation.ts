// Decides whether a translation can stand in for its source text. One that cannot is not used, so each check refuses
// only what would show wrongly in a game.
import { count, either } from "../../diagnostics/phrases.js";
import type { AssetText } from "../../repo/catalog-entries.js";
import type { LanguageRules } from "../../runtime/format/language/rules.js";
import {
  haveSamePlaceholders,
  haveSameTags,
  type MarkupItem,
  type MarkupTag,
  placeholdersIn,
  tagsIn,
} from "./markup.js";
import { differenceOf, messageProblem } from "./messages.js";

export type CheckedText = Pick<AssetText, "source" | "isMessage" | "maxLength">;

/** Returns the first reason why the translation cannot be used, as a clause, or undefined if it can be. */
export function problemOf(text: CheckedText, translation: string, rules: LanguageRules): string | undefined {
  const { source, isMessage, maxLength } = text;
  return (
    (isMessage ? messageProblem(text, translation, rules) : placeholderProblem(source, translation)) ??
    tagProblem(source, translation) ??
    lengthProblem(translation, maxLength)
  );
}

function placeholderProblem(source: string, translation: string): string | undefined {
  if (haveSamePlaceholders(source, translation)) return undefined;
  const wanted = placeholdersIn(source);
  const given = placeholdersIn(translation, wanted);
  const [extra, missing] = [onlyIn(given, wanted), onlyIn(wanted, given)];
  if (extra.length === 0 || String(extra.toSorted()) !== String(missing.toSorted()))
    return differenceOf(extra, missing);
  return `it has ${either(extra, "and")} in another order than the source; number them, as in %2$s`;
}

function tagProblem(source: string, translation: string): string | undefined {
  if (haveSameTags(source, translation)) return undefined;
  const [wanted = [], given = []] = tagsIn([source, translation]);
  const difference = differenceOf(onlyIn(given, wanted), onlyIn(wanted, given));
  if (difference) return difference;
  const unpaired = unpairedIn(wanted);
  const end = unpairedIn(given).find((written) => !unpaired.includes(written));
  return end && `its ${end} does not pair up with its start tag, as it does in the source`;
}

/** Returns the end tags that come before their start tag, or less often than it. */
function unpairedIn(tags: readonly MarkupTag[]): string[] {
  const depths = new Map<string, number>();
  for (const { name, isEnd } of tags) {
    const depth = depths.get(name) ?? 0;
    if (depth >= 0) depths.set(name, depth + (isEnd ? -1 : 1));
  }
  return [...new Set(tags.filter(({ name, isEnd }) => isEnd && depths.get(name) !== 0).map(({ written }) => written))];
}

function onlyIn(some: readonly MarkupItem[], others: readonly MarkupItem[]): string[] {
  const ids = new Set(others.map(({ id }) => id));
  return [...new Set(some.filter(({ id }) => !ids.has(id)).map(({ written }) => written))];
}

/** JSON Schema counts a string's length in code points. */
function lengthProblem(translation: string, maxLength = Infinity): string | undefined {
  const length = translation.length > maxLength ? [...translation].length : 0;
  return length > maxLength
    ? `it has ${count(length, "character")}, and the field's maxLength is ${maxLength}`
    : undefined;
}
