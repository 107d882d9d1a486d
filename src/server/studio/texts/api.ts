// The studio's queries about texts and their translations, and their results.
import type { TranslationDraft } from "../../../edit/translations/translate.js";
import type { Path } from "../../../runtime/format/data/paths.js";

export type { TranslateCommand, TranslationDraft } from "../../../edit/translations/translate.js";

export interface TextQueries {
  /** Returns the text that an asset or a template has in a field, or undefined if that is not translated. */
  fieldText(query: { readonly id: string; readonly path: Path; readonly source: string }): TextRow | undefined;
  texts(query: TextFilter & { readonly offset: number; readonly count: number; readonly round?: number }): TextPage;
  /** Returns why a build would not use a translation, if it would not. */
  translationProblem(draft: TranslationDraft): string | undefined;
}

/** A translation with a warning is one that fails a check. It counts as stale too, as in `bake locale status`. */
export type TextStatus = "done" | "stale" | "missing" | "warning";

export interface TextFilter {
  /** A text is listed if it has this status in any of the chosen languages. */
  readonly status?: TextStatus | undefined;
  /** All languages are chosen unless this names one. */
  readonly language?: string | undefined;
  /** Words that must be in the context, the source text or a translation. */
  readonly search: string;
  /** A text stays listed after an edit that makes it fail the filter, for as long as the page sends the same `view`. */
  readonly view: string;
}

export interface TextPage {
  readonly total: number;
  readonly offset: number;
  readonly items: readonly TextRow[];
  /** How many translations have each status in the chosen languages, whatever the search. */
  readonly counts: Readonly<Record<TextStatus, number>>;
  /** The counts and the filters still lack some texts. Each query adds more, so the page asks with a new `round`. */
  readonly isPartial: boolean;
}

export interface TextRow {
  readonly context: string;
  readonly source: string;
  /** Where the text was typed: a field of an asset, or a line of a script and perhaps of a quest in it. */
  readonly id: string;
  readonly pointer?: string | undefined;
  readonly line?: number | undefined;
  readonly quest?: string | undefined;
  readonly translations: readonly TranslationCell[];
}

export interface TranslationCell {
  readonly language: string;
  readonly status: TextStatus;
  readonly translation: string;
  /** Why a build does not use the translation, or the language's whole file. */
  readonly problem?: string | undefined;
  /** The source text that a stale translation was made for, if the file tells. */
  readonly former?: string | undefined;
  /** The translation is in an entry without a context, and other texts have the same wording. */
  readonly isShared?: boolean | undefined;
}
