// Counts how much of a language is translated, in all and by package.
import { groupBy } from "../runtime/format/data/group-by.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import type { TextReview } from "./review.js";

export interface TextCounts extends Record<TextReview["status"], number> {
  readonly total: number;
  /** The share that is done. It is rounded down to two decimals, so that 100 means all. */
  readonly percent: number;
}

export interface LanguageProgress extends TextCounts {
  readonly packages: Readonly<Record<string, TextCounts>>;
}

export function progressOfLanguage(reviews: readonly TextReview[]): LanguageProgress {
  const groups = [...groupBy(reviews, ({ text }) => text.package)].sort(([a], [b]) => compareUtf8(a, b));
  return { ...countTexts(reviews), packages: Object.fromEntries(groups.map(([name, own]) => [name, countTexts(own)])) };
}

function countTexts(reviews: readonly TextReview[]): TextCounts {
  const counts = { done: 0, stale: 0, missing: 0 };
  for (const { status } of reviews) counts[status] += 1;
  const total = reviews.length;
  return { ...counts, total, percent: total === 0 ? 100 : Math.floor((10_000 * counts.done) / total) / 100 };
}
