// Finds the translations that differ between two revisions. It compares what a build would use, so a comment, a place or
// a draft that is still fuzzy is no change. Only a project with languages loads this file.
import { type Diagnostic, isError, positionOf } from "../../diagnostics/diagnostic.js";
import { extractTexts } from "../../locale/extract.js";
import { entryKey, keyOf, translationRange } from "../../locale/po/entries.js";
import { type LanguageReview, reviewLanguage, type TextReview } from "../../locale/review.js";
import { poFileOf } from "../../repo/options/languages.js";
import type { Project } from "../../repo/project.js";
import { groupBy } from "../../runtime/format/data/group-by.js";

/** `before` or `after` is undefined where the language's file has no translation that a build uses. */
export interface TranslationChange {
  readonly language: string;
  readonly context: string;
  readonly source: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  readonly file: string;
  readonly line: number;
}

/** It is made while the project is at the later revision. Only the languages whose files differ are read. */
export class TranslationComparer {
  private readonly laterDigests: ReadonlyMap<string, string | null>;
  private changed: readonly string[] = [];
  private earlier = new Map<string, LanguageReview>();

  constructor(private readonly project: Project) {
    this.laterDigests = this.digests();
  }

  /** Call this at the earlier revision. The errors of its PO files are added to `errors`. */
  noteEarlier(errors: Diagnostic[]): void {
    const digests = this.digests();
    this.changed = [...this.laterDigests].flatMap(([tag, digest]) => (digests.get(tag) === digest ? [] : tag));
    this.earlier = this.reviews(errors);
  }

  /** Call this at the later revision again. */
  changes(errors: Diagnostic[]): TranslationChange[] {
    return [...this.reviews(errors)].flatMap(([tag, later]) => changesIn(tag, this.earlier.get(tag), later));
  }

  private digests(): Map<string, string | null> {
    const { setup, recorder } = this.project;
    const options = setup.file.languages;
    return new Map(options?.others.map((tag) => [tag, recorder.digest(poFileOf(options, tag))]));
  }

  private reviews(errors: Diagnostic[]): Map<string, LanguageReview> {
    const { project } = this;
    const known = this.changed.filter((tag) => project.setup.file.languages?.others.includes(tag));
    const texts = known.length > 0 ? extractTexts(project) : [];
    const reviews = new Map(known.map((tag) => [tag, reviewLanguage(project, tag, texts)]));
    for (const { diagnostics } of reviews.values()) errors.push(...diagnostics.filter(isError));
    return reviews;
  }
}

/** Only the later revision's texts are listed, since a text that is gone shows as a change of its asset. */
function changesIn(language: string, earlier: LanguageReview | undefined, later: LanguageReview): TranslationChange[] {
  if ([earlier, later].some((review) => review?.diagnostics.some(isError))) return [];
  const { file, po } = later;
  const olds = new Map(earlier?.texts.map((review) => [keyOf(review.text), review]));
  const present = new Set(later.texts.map(({ text }) => keyOf(text)));
  const gone = [...olds].flatMap(([key, review]) => (present.has(key) ? [] : review));
  const goneBySource = groupBy(gone, ({ text }) => text.source);
  const goneByContext = groupBy(gone, ({ text }) => text.context);
  const keptPairs = new Set(gone.map((review) => entryKey(review.text.source, usedIn(review) ?? "")));
  return later.texts.flatMap((review) => {
    const { context, source } = review.text;
    const [own, after] = [olds.get(keyOf(review.text)), usedIn(review)];
    // A text that was renamed or moved together with its translation is no change.
    if (!own && (after === undefined || keptPairs.has(entryKey(source, after)))) return [];
    const [former, another] = goneBySource.get(source) ?? goneByContext.get(context) ?? [];
    const old = own ?? (another ? undefined : former);
    const before = old && usedIn(old);
    if (before === after) return [];
    const { line } = positionOf(po && review.entry ? translationRange(po, review.entry) : file);
    return { language, context, source, before, after, file, line };
  });
}

function usedIn({ status, entry }: TextReview): string | undefined {
  return status === "done" ? entry?.translation : undefined;
}
