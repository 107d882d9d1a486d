// Decides which new text is a rewording of which old one, among the texts of one list or script.

/** Texts that share less than this part of their letter pairs are taken to be unrelated. */
const MIN_LIKENESS = 0.4;
/** A text is compared with this many on each side of its own position, so that the time grows linearly. */
const REACH = 40;

interface Worded {
  readonly source: string;
}

/** Pairs the most alike first. If one old and one new text remain, they are a pair however they differ. */
export function pairRewordings<Old extends Worded, New extends Worded>(
  olds: readonly Old[],
  news: readonly New[],
): Map<New, Old> {
  const pairs = new Map<New, Old>();
  const [freeOlds, freeNews] = [new Set(olds), new Set(news)];
  for (const { old, now } of olds.length * news.length > 1 ? alikeTexts(olds, news) : []) {
    if (!freeOlds.has(old) || !freeNews.delete(now)) continue;
    freeOlds.delete(old);
    pairs.set(now, old);
  }
  if (freeOlds.size === 1 && freeNews.size === 1) pairs.set([...freeNews][0] as New, [...freeOlds][0] as Old);
  return pairs;
}

function alikeTexts<Old extends Worded, New extends Worded>(olds: readonly Old[], news: readonly New[]) {
  const described = olds.map((old) => ({ old, letters: letterPairsOf(old.source) }));
  const found = news.flatMap((now, index) => {
    const own = letterPairsOf(now.source);
    const middle = Math.round((index * olds.length) / news.length);
    return described.slice(Math.max(0, middle - REACH), middle + REACH).flatMap(({ old, letters }) => {
      let shared = 0;
      for (const pair of own) if (letters.has(pair)) shared += 1;
      const likeness = (2 * shared) / (own.size + letters.size);
      return likeness >= MIN_LIKENESS ? { old, now, likeness } : [];
    });
  });
  return found.sort((a, b) => b.likeness - a.likeness);
}

function letterPairsOf(text: string): Set<string> {
  const padded = ` ${text.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, i) => padded.slice(i, i + 2)));
}
