// Filters and counts the texts for the studio's table. It remembers what that needs of each text, so that an edit only
// has the texts that it touches looked at again.
import type { ContextGroup } from "../../../locale/text-index.js";
import { searchable, wordsOf } from "../listing.js";
import type { TextFilter, TextPage, TextStatus } from "./api.js";
import type { ProjectTranslations } from "./translations.js";

/** One query looks at about this many translations, so that a large project does not keep the watcher from its work. */
const CELLS_PER_QUERY = 20_000;
/** The filtered lists of this many views are kept. */
const MOST_VIEWS = 4;

interface TextSummary {
  /** The status in each language. */
  readonly statuses: readonly TextStatus[];
  readonly words: string;
}

/** A text, by its group and its index there. */
export type ListedText = readonly [group: ContextGroup, index: number, source: string];

type TextList = Pick<TextPage, "counts" | "isPartial"> & { readonly listed: readonly ListedText[] };

export class TextListing {
  private readonly summaries = new Map<ContextGroup, readonly TextSummary[]>();
  private readonly views = new Map<string, TextList & { readonly version: number }>();
  private version = 0;

  constructor(private readonly translations: ProjectTranslations) {}

  forget(groups: readonly ContextGroup[]): void {
    for (const group of groups) this.summaries.delete(group);
    if (groups.length > 0) this.version += 1;
  }

  list(filter: TextFilter): TextList {
    const { views } = this;
    this.summariseMore();
    const id = JSON.stringify([filter.view, filter.status, filter.language, filter.search]);
    const last = views.get(id);
    const list = last?.version === this.version ? last : { ...this.filtered(filter, last), version: this.version };
    views.delete(id);
    views.set(id, list);
    if (views.size > MOST_VIEWS) views.delete(views.keys().next().value as string);
    return list;
  }

  private filtered({ status, language, search }: TextFilter, last: TextList | undefined): TextList {
    const { index, options } = this.translations;
    const columns = options.others.flatMap((each, i) => (language === undefined || each === language ? i : []));
    const words = wordsOf(search);
    const listsAll = !status && words.length === 0;
    const shown = new Map<ContextGroup, Set<string>>();
    for (const [group, , source] of listsAll ? [] : (last?.listed ?? []))
      shown.set(group, (shown.get(group) ?? new Set<string>()).add(source));
    const counts = { done: 0, stale: 0, missing: 0, warning: 0 };
    const listed: ListedText[] = [];
    for (const group of index.groups) {
      const summaries = this.summaries.get(group);
      for (const [i, { source }] of group.texts.entries()) {
        const summary = summaries?.[i];
        let hasStatus = !status;
        for (const column of summary ? columns : []) {
          const own = summary?.statuses[column] as TextStatus;
          counts[own] += 1;
          hasStatus ||= own === status || (own === "warning" && status === "stale");
        }
        const matches = hasStatus && words.every((word) => summary?.words.includes(word));
        if (matches || shown.get(group)?.has(source)) listed.push([group, i, source]);
      }
    }
    counts.stale += counts.warning;
    return { listed, counts, isPartial: this.summaries.size < index.groups.length };
  }

  private summariseMore(): void {
    const { translations, summaries } = this;
    if (summaries.size === translations.index.groups.length) return;
    const groups: ContextGroup[] = [];
    let room = CELLS_PER_QUERY / translations.options.others.length;
    for (const group of translations.index.groups) {
      if (summaries.has(group)) continue;
      groups.push(group);
      room -= group.texts.length;
      if (room <= 0) break;
    }
    const cells = translations.cellsOf(groups);
    for (const group of groups) {
      const made = group.texts.map((text) => {
        const own = cells.get(text) ?? [];
        const words = searchable([text.context, text.source, ...own.map(({ translation }) => translation)].join("\n"));
        return { statuses: own.map(({ status }) => status), words };
      });
      summaries.set(group, made);
    }
    this.version += 1;
  }
}
