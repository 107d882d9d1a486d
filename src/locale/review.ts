// Tells a tool how far a language is translated, and what a build would report in its PO file. It reads through the
// project's recorder, and so sees an editor's unsaved text.
import { type Diagnostic, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { quote } from "../diagnostics/phrases.js";
import { poFileOf } from "../repo/options/languages.js";
import type { Project } from "../repo/project.js";
import type { LanguageRules } from "../runtime/format/language/rules.js";
import { problemOf } from "./checks/check-translation.js";
import type { ProjectText } from "./extract.js";
import { misnamedFileWarning, readLanguage } from "./languages.js";
import { entryKey, type PoEntry, type PoFile } from "./po/entries.js";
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
  const outdated = outdatedEntries(po, texts);
  return texts.map((text): TextReview => {
    const { context, source, uses } = text;
    const used = uses.map((use) => translator.translate(context, use.text));
    const entries = [entryKey(context, source), source].flatMap((key) => po?.byKey.get(key) ?? []);
    if (!used.includes(undefined))
      return { text, status: "done", entry: entries.find((each) => isFinished(each) && each.translation === used[0]) };
    const entry = entries.find(({ translation }) => translation !== "") ?? outdated.get(context)?.shift();
    return { text, status: entry ? "stale" : "missing", entry };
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

/** Returns the translations whose source text their context no longer has, by context. */
function outdatedEntries(po: PoFile | undefined, texts: readonly ProjectText[]): Map<string, PoEntry[]> {
  const current = new Set(texts.map(({ context, source }) => entryKey(context, source)));
  const outdated = new Map<string, PoEntry[]>();
  for (const [key, entry] of po?.byKey ?? []) {
    const { context, translation } = entry;
    if (context === undefined || translation === "" || current.has(key)) continue;
    if (!outdated.get(context)?.push(entry)) outdated.set(context, [entry]);
  }
  return outdated;
}
