// Filters and counts the texts for the studio's table. It remembers what that needs of each text, so that an edit only
// has the texts that it touches looked at again.
import type { ContextGroup } from "../../../locale/text-index.js";
import { groupBy } from "../../../runtime/format/data/group-by.js";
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

/** A text, by its group, its index there and its wording. */
export type ListedText = readonly [group: ContextGroup, index: number, source: string];

type TextList = Pick<TextPage, "counts" | "isPartial"> & { readonly listed: readonly ListedText[] };

export class TextListing {
  private readonly summaries = new Map<ContextGroup, readonly TextSummary[]>();
  private readonly views = new Map<string, TextList & { readonly version: number }>();
  /** How many of the summaries have each status, by language. */
  private readonly counts: Record<TextStatus, number[]> = { done: [], stale: [], missing: [], warning: [] };
  private version = 0;

  constructor(private readonly translations: ProjectTranslations) {}

  forget(groups: readonly ContextGroup[]): void {
    for (const group of groups) {
      this.count(this.summaries.get(group) ?? [], -1);
      this.summaries.delete(group);
    }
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
    const hasStatus = (own: TextStatus | undefined) => own === status || (own === "warning" && status === "stale");
    const matches = (summary: TextSummary | undefined) =>
      summary &&
      (!status || columns.some((column) => hasStatus(summary.statuses[column]))) &&
      words.every((word) => summary.words.includes(word));
    const shown = groupBy(listsAll ? [] : (last?.listed ?? []), ([group]) => group);
    const listed: ListedText[] = [];
    for (const group of index.groups) {
      const summaries = listsAll ? undefined : this.summaries.get(group);
      let sources: Set<string> | undefined;
      group.texts.forEach(({ source }, i) => {
        const isWanted = listsAll || matches(summaries?.[i]);
        if (!isWanted && shown.has(group)) sources ??= new Set(shown.get(group)?.map((each) => each[2]));
        if (isWanted || sources?.has(source)) listed.push([group, i, source]);
      });
    }
    const sum = (own: TextStatus) => columns.reduce((total, column) => total + (this.counts[own][column] ?? 0), 0);
    const warning = sum("warning");
    const counts = { done: sum("done"), stale: sum("stale") + warning, missing: sum("missing"), warning };
    return { listed, counts, isPartial: this.summaries.size < index.groups.length };
  }

  private count(summaries: readonly TextSummary[], change: 1 | -1): void {
    for (const { statuses } of summaries)
      statuses.forEach((status, column) => {
        this.counts[status][column] = (this.counts[status][column] ?? 0) + change;
      });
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
      this.count(made, 1);
    }
    this.version += 1;
  }
}
