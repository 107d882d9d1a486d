// The Texts tab: a table of every text by language, with filters that are kept in the route.
import { type CSSProperties, useEffect, useMemo, useRef, useState } from "react";
import type { TextFilter, TextPage, TextRow, TextStatus } from "../../server/studio/api.js";
import { usePagedRows } from "../paging.js";
import { useQuery, useSession } from "../session/hooks.js";
import { hrefOf } from "../session/route.js";
import { listenForSlash } from "../slash-key.js";
import { directionOf, TranslationInput } from "./translation-input.js";

/** This must match the height of a row in styles/texts.css. */
const ROW_HEIGHT = 58;
const STATUSES: readonly TextStatus[] = ["done", "stale", "missing", "warning"];

export function TextsPage({ query }: { query: URLSearchParams }) {
  const { summary } = useSession();
  if (!summary) return null;
  if (summary.languages) return <Texts query={query} {...summary.languages} />;
  return <p className="empty quiet">{summary.failure ? "" : "This project is not translated."}</p>;
}

function Texts({ query, source, others }: { query: URLSearchParams; source: string; others: readonly string[] }) {
  const status = STATUSES.find((each) => each === query.get("status"));
  const language = others.find((each) => each === query.get("language"));
  const search = query.get("search") ?? "";
  const searchField = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [presses, setPresses] = useState(0);
  // Rows keep their places while they are edited, until a filter is changed or pressed again.
  const filter = useMemo(
    (): TextFilter => ({ status, language, search, view: String(Math.random()) }),
    [status, language, search, presses],
  );
  const { rows, virtual, page } = usePagedRows(scroller, ROW_HEIGHT, (window) => useTextPage({ ...filter, ...window }));
  const { drawn, onFocus } = useDrawnRows(rows, page?.total ?? 0, filter);
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [filter]);
  useEffect(() => listenForSlash(searchField.current), []);
  // The route follows a key only later, so the field holds its own text, and takes the route's when it is not in use.
  useEffect(() => {
    if (searchField.current && searchField.current !== document.activeElement) searchField.current.value = search;
  }, [search]);
  const change = (changed: Record<string, string>) => {
    const settings = Object.entries({ ...Object.fromEntries(query), ...changed }).filter(([, value]) => value);
    location.replace(hrefOf("texts", "", settings));
    setPresses(presses + 1);
  };
  const languages = language ? [language] : others;
  return (
    <main className="table-page">
      <div className="bar texts-bar">
        <select
          aria-label="Language"
          value={language ?? ""}
          onChange={({ target }) => change({ language: target.value })}
        >
          <option value="">All languages</option>
          {others.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <input
          ref={searchField}
          type="search"
          aria-label="Search texts"
          placeholder="Part of a text, a translation or a key"
          onChange={({ target }) => change({ search: target.value })}
        />
        <div className="segments">
          {[undefined, ...STATUSES].map((each) => (
            <button
              key={each ?? ""}
              type="button"
              aria-pressed={each === status}
              onClick={() => change({ status: each ?? "" })}
            >
              <span className={each && "language"} data-status={each}>
                {each ?? "all"}
              </span>{" "}
              {each && page?.counts[each].toLocaleString("en")}
            </button>
          ))}
        </div>
      </div>
      <div ref={scroller} className="texts" style={{ "--languages": languages.length } as CSSProperties}>
        <header>
          {[source, ...languages].map((each) => (
            <b key={each}>{each}</b>
          ))}
        </header>
        <div style={{ height: virtual.getTotalSize() }}>
          {drawn.map((row) => (
            <Row key={row.key} row={row.item} top={row.start} onFocus={() => onFocus(row)} {...{ source, languages }} />
          ))}
        </div>
      </div>
      <div className="status quiet">
        {page
          ? `${page.total.toLocaleString("en")} ${page.total === 1 ? "text" : "texts"}`
          : "Reading the translations…"}
        {page?.isPartial && ". Still counting…"}
      </div>
    </main>
  );
}

/** Fetches a page, and goes on asking until the watcher has looked at every text. */
function useTextPage(query: TextFilter & { offset: number; count: number }): TextPage | undefined {
  const [round, setRound] = useState(0);
  const { value } = useQuery("texts", { ...query, round });
  useEffect(() => {
    if (value?.isPartial) setRound((last) => last + 1);
  }, [value]);
  return value;
}

interface PlacedRow<Item> {
  readonly index: number;
  readonly start: number;
  readonly item: Item;
}

type DrawnRow = PlacedRow<TextRow> & { readonly key: string };

/** Adds the row that last had the focus to those in view, so that a scroll does not take away what is being typed. */
function useDrawnRows(rows: readonly PlacedRow<TextRow | undefined>[], total: number, filter: TextFilter) {
  const focused = useRef<{ row: DrawnRow; filter: TextFilter }>(undefined);
  const drawn = rows.flatMap(({ item, ...place }): DrawnRow[] =>
    item ? [{ ...place, item, key: JSON.stringify([item.context, item.source]) }] : [],
  );
  const last = focused.current?.filter === filter ? focused.current.row : undefined;
  const inView = drawn.find(({ key }) => key === last?.key);
  const isOutOfView = last && !inView && last.index < total && !drawn.some(({ index }) => index === last.index);
  const row = isOutOfView ? last : inView;
  focused.current = row && { row, filter };
  return {
    // The rows stay in order, since an element that is moved loses the focus.
    drawn: isOutOfView ? [...drawn, last].sort((a, b) => a.index - b.index) : drawn,
    onFocus(own: DrawnRow) {
      focused.current = { row: own, filter };
    },
  };
}

interface RowProps {
  readonly row: TextRow;
  readonly top: number;
  readonly onFocus: () => void;
  /** The tags of the source language, and of the languages to show. */
  readonly source: string;
  readonly languages: readonly string[];
}

function Row({ row, top, onFocus, source, languages }: RowProps) {
  return (
    <section style={{ top }} aria-label={row.context} onFocus={onFocus}>
      <div className="source-text">
        <a href={hrefOfText(row)} title={row.context}>
          {row.context}
        </a>
        <p dir={directionOf(source)} lang={source}>
          {row.source}
        </p>
      </div>
      {row.translations
        .filter(({ language }) => languages.includes(language))
        .map((cell) => (
          <TranslationInput key={cell.language} row={row} cell={cell} />
        ))}
    </section>
  );
}

function hrefOfText({ id, pointer, line, quest }: TextRow): string {
  const place: [string, string] = pointer === undefined ? ["line", String(line)] : ["at", pointer];
  return quest ? hrefOf("quest", quest, [place]) : hrefOf("asset", id, [place]);
}
