// Tells a tool how far a language is translated, and what a build would report in its PO file. It reads through the
// project's recorder, and so sees an editor's unsaved text.
import { type Diagnostic, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { quote } from "../diagnostics/phrases.js";
import { poFileOf } from "../repo/options/languages.js";
import type { Project } from "../repo/project.js";
import { groupBy } from "../runtime/format/data/group-by.js";
import type { LanguageRules } from "../runtime/format/language/rules.js";
import { problemOf } from "./checks/check-translation.js";
import type { ProjectText } from "./extract.js";
import { misnamedFileWarning, readLanguage } from "./languages.js";
import { pairRewordings } from "./merge/pairing.js";
import { entryKey, keyOf, type PoEntry, type PoFile } from "./po/entries.js";
import { languageRules } from "./rules.js";
import { isFinished, onePerEntry, Translator } from "./translator.js";

export interface TextReview {
  readonly text: ProjectText;
  /**
   * A text is done if the language's own file has a translation that a build uses. It is stale if the one that it has
   * is fuzzy, fails a check or was made for an earlier wording.
   */
  readonly status: "done" | "stale" | "missing";
  /** The entry that has the text's translation, whether that is used or stale. */
  readonly entry: PoEntry | undefined;
}

export interface LanguageReview {
  /** The path of the language's PO file, which need not exist. */
  readonly file: string;
  /** This is undefined if the file is missing or has errors. */
  readonly po: PoFile | undefined;
  /** A review of each text, in the order given. */
  readonly texts: readonly TextReview[];
  readonly diagnostics: readonly Diagnostic[];
}

/** `language` is one of the `others` of bake.json. `texts` is what `extractTexts` gives. */
export function reviewLanguage(
  { setup, recorder }: Project,
  language: string,
  texts: readonly ProjectText[],
): LanguageReview {
  const options = setup.file.languages;
  if (!options?.others.includes(language)) throw new Failure(`the project is not translated into ${quote(language)}`);
  const file = poFileOf(options, language);
  const found = misnamedFileWarning(options, language, recorder);
  const po = readLanguage(options, language, recorder, (diagnostic) => found.push(diagnostic));
  const translator = translatorOf(po, language);
  const reviews = reviewTexts(po, translator, texts);
  return { file, po, texts: reviews, diagnostics: sortDiagnostics([...found, ...onePerEntry(translator.diagnostics)]) };
}

/** `texts` must have all the texts of each of its contexts, since an entry that none of them has counts as outdated. */
export function reviewTexts(po: PoFile | undefined, translator: Translator, texts: readonly ProjectText[]) {
  const reviews = texts.map((text): TextReview => {
    const { context, source, uses } = text;
    const used = uses.map((use) => translator.translate(context, use.text));
    const entries = [entryKey(context, source), source].flatMap((key) => po?.byKey.get(key) ?? []);
    if (!used.includes(undefined))
      return { text, status: "done", entry: entries.find((each) => isFinished(each) && each.translation === used[0]) };
    const entry = entries.find(({ translation }) => translation !== "");
    return { text, status: entry ? "stale" : "missing", entry };
  });
  const outdated = po && outdatedEntries(po, reviews);
  return reviews.map((review): TextReview => {
    const entry = outdated?.get(review.text);
    return entry?.translation ? { text: review.text, status: "stale", entry } : review;
  });
}

/** Returns the first reason why one of the text's uses could not have the translation. */
export function problemIn({ uses }: ProjectText, translation: string, rules: LanguageRules): string | undefined {
  return uses.map(({ text }) => problemOf(text, translation, rules)).find((problem) => problem);
}

export function translatorOf(po: PoFile | undefined, language: string): Translator {
  return new Translator({
    rules: languageRules(language),
    find: (key) => [po?.byKey.get(key)].find((entry) => entry && isFinished(entry)),
    rangeOf: ({ start, end }) => (po as PoFile).text.range(start, end),
  });
}

/** Pairs the missing texts with the entries whose source text their context no longer has, as an update would. */
function outdatedEntries({ byKey }: PoFile, reviews: readonly TextReview[]): Map<ProjectText, PoEntry> {
  const current = new Set(reviews.map(({ text }) => keyOf(text)));
  const orphans = [...byKey].flatMap(([key, entry]) => (entry.context === undefined || current.has(key) ? [] : entry));
  const olds = groupBy(orphans, ({ context }) => context);
  const missing = reviews.flatMap(({ text, status }) => (status === "missing" && olds.has(text.context) ? text : []));
  return new Map(
    [...groupBy(missing, ({ context }) => context)].flatMap(([context, texts]) => {
      // A text that already has an empty entry is no rewording, unless another tool added that entry.
      const news = texts.filter((text) => !byKey.has(keyOf(text)));
      return [...pairRewordings(olds.get(context) ?? [], news.length > 0 ? news : texts)];
    }),
  );
}
