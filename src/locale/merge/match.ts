// Finds the translation that a PO file has for each text of the project, even if the text has moved or changed since
// the file was last updated. It changes nothing: merge.ts turns the matches into edits.
import { fieldOf } from "../../repo/texts/writers.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import type { ProjectText } from "../extract.js";
import { withLineBreaksOf } from "../po/edit.js";
import { commentsOf, keyOf, type PoEntry, type PoFile } from "../po/entries.js";
import { bestOf, isDisputed } from "../po/repeats.js";
import { pairRewordings } from "./pairing.js";

export interface TextMatch {
  /** The entry that the translation comes from, which may have another context or source text. */
  readonly entry: PoEntry;
  /** True if that entry has no context, and goes on serving the text as it is. */
  readonly isShared?: boolean;
  readonly translation: string;
  readonly isFuzzy: boolean;
  /** The text that the translation was made for, if the source text has just been found to differ from it. */
  readonly previous?: string | undefined;
}

/** A text as the template had it at the last update. */
export type FormerText = Pick<PoEntry, "context" | "source">;

/** A text that the file has nothing for is left out of the result. */
export function matchTexts(
  file: PoFile,
  texts: readonly ProjectText[],
  template: readonly FormerText[],
): Map<ProjectText, TextMatch> {
  const groups = groupBy(file.entries, keyOf);
  const entries = new Map(Array.from(groups, ([key, group]) => [key, bestOf(group)]));
  const wanted = new Set(texts.map(keyOf));
  const asItIs = (entry: PoEntry): TextMatch => ({
    entry,
    translation: entry.translation,
    isFuzzy: entry.isFuzzy || isDisputed(groups.get(keyOf(entry)) ?? []),
  });
  const withContext = [...entries.values()].filter(({ context }) => context !== undefined);
  const orphans = withContext.filter((entry) => !wanted.has(keyOf(entry)));
  const orphansBySource = groupBy(orphans.filter(isTranslated), ({ source }) => source);
  const matches = new Map<ProjectText, TextMatch>();

  const findExact = (text: ProjectText): TextMatch | undefined => {
    const [own, shared] = [entries.get(keyOf(text)), entries.get(text.source)];
    if (own?.translation) return asItIs(own);
    // The translation that players see today goes before any that is obsolete.
    const moved = orphansBySource.get(text.source)?.filter(({ isObsolete }) => !isObsolete || !shared?.translation);
    const donation = moved && donationFor(text, moved.map(asItIs));
    if (shared?.translation && (donation?.isFuzzy ?? true)) return { ...asItIs(shared), isShared: true };
    return donation;
  };
  for (const text of texts) {
    const match = findExact(text);
    if (match) matches.set(text, match);
  }

  // An entry with no context does not say where its text was, but the template does.
  const formerlyShared = template.flatMap((former) => {
    const isGone = !wanted.has(keyOf(former)) && !entries.has(keyOf(former));
    const entry = isGone && entries.get(former.source);
    return entry && !entry.isObsolete ? { context: former.context, source: former.source, entry } : [];
  });
  const live = orphans.flatMap((entry) => (entry.isObsolete ? [] : { ...entry, entry }));
  const olds = groupBy([...live, ...formerlyShared], ({ context }) => context);
  const unmatched = texts.filter((text) => !matches.has(text));
  for (const [context, news] of groupBy(unmatched, (text) => text.context)) {
    const isNew = (text: ProjectText) => !entries.has(keyOf(text));
    // A text that already has an empty entry is no rewording, unless another tool added that entry.
    const candidates = news.some(isNew) ? news.filter(isNew) : news;
    for (const [text, { entry }] of pairRewordings(olds.get(context) ?? [], candidates)) {
      const translation = withLineBreaksOf(text.source, entry.translation);
      const previous = (entry.isFuzzy && commentsOf(file, entry).previous) || entry.source;
      if (translation) matches.set(text, { entry, translation, isFuzzy: true, previous });
      else if (entry.context !== undefined && !entry.plural && isNew(text) && !entries.has(text.source))
        matches.set(text, asItIs(entry));
    }
  }

  const elsewhere = new Map(withContext.filter(isTranslated).map((entry) => [entry.source, entry]));
  for (const text of unmatched.filter((each) => !matches.has(each))) {
    const [own, shared, other] = [entries.get(keyOf(text)), entries.get(text.source), elsewhere.get(text.source)];
    if (own) matches.set(text, asItIs(own));
    else if (shared && !shared.plural) matches.set(text, { ...asItIs(shared), isShared: true });
    // The same words may mean something else here, so their translation is only offered.
    else if (other) matches.set(text, { ...asItIs(other), isFuzzy: true });
  }
  return matches;
}

/** Chooses among the translations that a text had under other contexts. It is fuzzy unless the choice is clear. */
function donationFor(text: ProjectText, offers: readonly TextMatch[]): TextMatch | undefined {
  const rank = ({ entry }: TextMatch) => 2 * kinshipOf(text, entry.context as string) + Number(!entry.isObsolete);
  const highest = offers.reduce((most, offer) => Math.max(most, rank(offer)), 0);
  const best = offers.filter((offer) => rank(offer) === highest);
  const chosen = best.find(({ isFuzzy }) => !isFuzzy) ?? best[0];
  const isClear = highest >= 2 && best.every((offer) => offer.isFuzzy || offer.translation === chosen?.translation);
  return chosen && (isClear ? chosen : { ...chosen, isFuzzy: true });
}

/**
 * Tells how surely the same words under another context mean the same as a text: 2 if that is of the text's record, 1
 * if it is of its type and field, and otherwise 0.
 */
export function kinshipOf({ context, uses: [{ type, text }] }: ProjectText, other: string): number {
  const field = fieldOf(text.path);
  if (field !== "" && other.startsWith(`${context.slice(0, -field.length)}/`)) return 2;
  return Number(other.startsWith(`${type}:`) && other.endsWith(field));
}

function isTranslated({ translation }: PoEntry): boolean {
  return translation !== "";
}
