// Tells which PO files a language is translated from, and reads one of them.
import { type Diagnostic, type Report, warning } from "../diagnostics/diagnostic.js";
import type { Recorder } from "../files/recorder.js";
import { gettextNameOf, type LanguageOptions, poFileOf } from "../repo/options/languages.js";
import { normalTag, withMoreGeneral } from "../runtime/format/language/tags.js";
import type { PoFile } from "./po/entries.js";
import { readPoFile } from "./po/read.js";

/** Returns the language and each more general one that it falls back to before the source, as `pt-BR` does to `pt`. */
export function withFallbacks({ source, others }: LanguageOptions, language: string): string[] {
  const tags = withMoreGeneral(language);
  const beforeSource = tags.includes(normalTag(source)) ? tags.slice(0, tags.indexOf(normalTag(source))) : tags;
  return beforeSource.flatMap((tag) => others.filter((other) => normalTag(other) === tag));
}

/** Returns undefined if the file has errors, or is missing, which only means that nothing is translated yet. */
export function readLanguage(
  options: LanguageOptions,
  language: string,
  recorder: Recorder,
  report: Report,
): PoFile | undefined {
  const file = poFileOf(options, language);
  return recorder.digest(file) === null ? undefined : readPoFile(file, recorder, report);
}

/** Warns if a language has no PO file, and one lies there under gettext's spelling of its tag. */
export function misnamedFileWarning(options: LanguageOptions, language: string, recorder: Recorder): Diagnostic[] {
  const [file, misnamed] = [poFileOf(options, language), poFileOf(options, gettextNameOf(language))];
  if (recorder.digest(file) !== null || recorder.digest(misnamed) === null) return [];
  return [warning("bad-translation", misnamed, `this file is not read, since ${language} is in ${file}`, "rename it")];
}
