// Chooses the entry of one PO file that translates a text, and reports the entries that fail their checks. A build and
// the tools both go through here, so that they agree on what is translated.
import { type Diagnostic, type RangeOrFile, sortDiagnostics, warning } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source-text.js";
import type { LanguageRules } from "../runtime/format/language/rules.js";
import { type CheckedText, problemOf } from "./checks/check-translation.js";
import { entryKey, type PoEntry } from "./po/entries.js";

/** What choosing needs of an entry. */
export type FinishedEntry = Pick<PoEntry, "translation" | "translationStart" | "end">;

export interface TranslationFile {
  readonly rules: LanguageRules;
  /** Returns the entry with that `entryKey`, unless it is empty or fuzzy. */
  find(key: string): FinishedEntry | undefined;
  rangeOf(range: Range): RangeOrFile;
}

export function isFinished({ translation, isFuzzy }: PoEntry): boolean {
  return translation !== "" && !isFuzzy;
}

export class Translator {
  private readonly refusals = new Map<string, Diagnostic>();

  constructor(private readonly file: TranslationFile) {}

  /** The warnings for the entries that were refused so far. An entry may have several, for different fields. */
  get diagnostics(): Diagnostic[] {
    return [...this.refusals.values()];
  }

  /** An entry with the text's context wins. One without a context serves if there is none that can be used. */
  translate(context: string, text: CheckedText): string | undefined {
    return this.usable(entryKey(context, text.source), text) ?? this.usable(text.source, text);
  }

  private usable(key: string, text: CheckedText): string | undefined {
    const { file, refusals } = this;
    const entry = file.find(key);
    const problem = entry && problemOf(text, entry.translation, file.rules);
    if (!entry || !problem) return entry?.translation;
    const { translationStart: start, end } = entry;
    const [id, message] = [`${start} ${problem}`, `this translation is not used: ${problem}`];
    if (!refusals.has(id)) refusals.set(id, warning("bad-translation", file.rangeOf({ start, end }), message));
    return undefined;
  }
}

/** Sorts the warnings of translators, and keeps one for each entry. */
export function onePerEntry(refusals: readonly Diagnostic[]): Diagnostic[] {
  const sorted = sortDiagnostics(refusals);
  return sorted.filter(({ file, line }, i) => file !== sorted[i - 1]?.file || line !== sorted[i - 1]?.line);
}
