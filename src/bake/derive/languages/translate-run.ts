// Translates the texts of one run into one language.
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { contextOf } from "../../../locale/extract.js";
import { pseudoTranslation } from "../../../locale/pseudo.js";
import { type TranslationFile, Translator } from "../../../locale/translator.js";
import { toPointer } from "../../../runtime/format/data/paths.js";
import type { TextRun } from "./text-runs.js";

export interface TranslatedRun {
  /** The assets that have a translation, as `packTranslations` takes them. */
  readonly assets: [key: string, translations: [place: string, translation: string][]][];
  /** The indexes of those of `messagesOf` the run that have no translation. */
  readonly untranslated: readonly number[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The first of `files` that has a usable translation gives it. The pseudo-language has no files. */
export function translateRun({ type, assets }: TextRun, files: readonly TranslationFile[]): TranslatedRun {
  const translators = files.map((file) => new Translator(file));
  const translated: TranslatedRun["assets"] = [];
  const untranslated: number[] = [];
  let messages = 0;
  for (const { key, texts } of assets) {
    const translations: [string, string][] = [];
    for (const text of texts) {
      const context = contextOf(type, key, text);
      let translation = files.length === 0 ? pseudoTranslation(text) : undefined;
      for (const translator of translators) translation ??= translator.translate(context, text);
      if (translation !== undefined) translations.push([text.range ? text.source : toPointer(text.path), translation]);
      if (!text.isMessage || text.range) continue;
      if (translation === undefined) untranslated.push(messages);
      messages += 1;
    }
    if (translations.length > 0) translated.push([key, translations]);
  }
  return { assets: translated, untranslated, diagnostics: translators.flatMap(({ diagnostics }) => diagnostics) };
}
