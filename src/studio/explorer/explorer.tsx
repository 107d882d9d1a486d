// The explorer, which lists all assets in groups at the left of the page. The watcher groups and searches them, and the
// page fetches only the rows that it shows.
import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { ExplorerRow, Grouping, RowQuery } from "../../server/studio/api.js";
import { Icon, IconButton } from "../icons.js";
import { usePagedRows } from "../paging.js";
import { useQuery, useSession } from "../session/hooks.js";
import { hrefOf, hrefOfAssets, navigate } from "../session/route.js";
import { listenForSlash } from "../slash-key.js";
import { ActionDialog, type AssetAction } from "./actions.js";

const ROW_HEIGHT = 26;
const GROUPINGS: readonly Grouping[] = ["type", "package", "folder"];
const MOST_SELECTED = 500;

export function Explorer({ selection }: { selection: readonly string[] }) {
  const session = useSession();
  const [query, setQuery] = useState<RowQuery>({ by: "type", search: "", open: [] });
  const [cursor, setCursor] = useState({ at: -1, anchor: -1 });
  const [action, setAction] = useState<AssetAction>();
  const list = useRef<HTMLDivElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const pickedInList = useRef<string | undefined>(undefined);
  const scrollTarget = useRef<number | undefined>(undefined);
  const useRows = (window: { offset: number; count: number }) => useQuery("rows", { ...query, ...window }).value;
  const { rows, virtual, page } = usePagedRows(list, ROW_HEIGHT, useRows);
  // Errors come first in the summary, so reversing it makes an asset's error win over its warning.
  const severities = new Map(session.summary?.diagnostics.toReversed().map(({ id, severity }) => [id, severity]));
  const [first] = selection;
  const isConnected = !!session.socket.peer;
  const setOpen = (group: string, isOpen: boolean) =>
    setQuery((now) => ({ ...now, open: [...new Map(now.open).set(group, isOpen)] }));

  // The list scrolls to an asset that was reached by a link, but not to one that was picked in the list itself.
  useEffect(() => {
    if (first === undefined || first === pickedInList.current || !isConnected) return;
    const show = (found?: { group: string; index: number }) => {
      if (!found) return;
      scrollTarget.current = found.index;
      setOpen(found.group, true);
      setCursor({ at: found.index, anchor: found.index });
    };
    session.ask("reveal", { ...query, id: first }).then(show, () => {});
  }, [first, query.by, isConnected]);
  useEffect(() => {
    if (scrollTarget.current === undefined || scrollTarget.current >= (page?.total ?? 0)) return;
    const { startIndex = 0, endIndex = 0 } = virtual.range ?? {};
    if (scrollTarget.current <= startIndex || scrollTarget.current >= endIndex)
      virtual.scrollToIndex(scrollTarget.current, { align: "center" });
    scrollTarget.current = undefined;
  });
  useEffect(() => listenForSlash(search.current), []);

  const select = (ids: readonly string[]) => {
    pickedInList.current = ids[0];
    if (ids.length > MOST_SELECTED) session.showToast(`At most ${MOST_SELECTED} assets can be edited together`);
    navigate(hrefOfAssets(ids.slice(0, MOST_SELECTED)));
  };
  const moveTo = async (at: number, isRange: boolean) => {
    if (at < 0 || at >= (page?.total ?? 0)) return;
    const anchor = isRange && cursor.anchor >= 0 ? cursor.anchor : at;
    setCursor({ at, anchor });
    virtual.scrollToIndex(at);
    const loadedRow = anchor === at ? page?.items[at - page.offset] : undefined;
    const window = { offset: Math.min(at, anchor), count: Math.min(Math.abs(at - anchor) + 1, 2 * MOST_SELECTED) };
    const items = loadedRow ? [loadedRow] : (await session.ask("rows", { ...query, ...window })).items;
    const ids = items.flatMap((row) => ("id" in row ? row.id : []));
    if (ids.length > 0) select(ids);
  };
  const onClick = (event: MouseEvent, index: number, row: ExplorerRow) => {
    event.preventDefault();
    list.current?.focus();
    const isToggle = event.ctrlKey || event.metaKey;
    if ("id" in row && !isToggle) return moveTo(index, event.shiftKey);
    setCursor({ at: index, anchor: index });
    if ("group" in row) return setOpen(row.group, !row.isOpen);
    return select(selection.includes(row.id) ? selection.filter((id) => id !== row.id) : [...selection, row.id]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey } = event;
    const { at } = cursor;
    const row = page?.items[at - page.offset];
    const last = (page?.total ?? 0) - 1;
    const to = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: Math.min(at + 20, last),
      PageUp: Math.max(at - 20, 0),
      Home: 0,
      End: last,
    }[key];
    const shortcutAction =
      key === "F2"
        ? "rename"
        : key === "Delete"
          ? "delete"
          : key === "d" && (event.ctrlKey || event.metaKey) && "duplicate";
    if (to !== undefined) void moveTo(to, shiftKey);
    else if (shortcutAction && (selection.length === 1 || (shortcutAction === "delete" && first)))
      setAction(shortcutAction);
    else if (row && "group" in row && ["Enter", " ", "ArrowLeft", "ArrowRight"].includes(key))
      setOpen(row.group, key === "ArrowRight" || (key !== "ArrowLeft" && !row.isOpen));
    else if (key === "Enter") document.querySelector<HTMLElement>("main .grid :is(input, select, textarea)")?.focus();
    else return;
    event.preventDefault();
  };

  return (
    <aside className="explorer">
      <div className="bar">
        <input
          ref={search}
          type="search"
          placeholder="Search  /"
          aria-label="Search assets"
          value={query.search}
          onChange={({ target }) => {
            setQuery({ ...query, search: target.value, open: [] });
            setCursor({ at: -1, anchor: -1 });
            virtual.scrollToOffset(0);
          }}
          onKeyDown={(event) => {
            if (!["ArrowDown", "Enter"].includes(event.key)) return;
            event.preventDefault();
            list.current?.focus();
            void moveTo(1, false);
          }}
        />
        <IconButton icon="plus" label="New asset" onClick={() => setAction("create")} />
      </div>
      <div className="bar segments">
        {GROUPINGS.map((by) => (
          <button
            type="button"
            key={by}
            aria-pressed={by === query.by}
            onClick={() => {
              pickedInList.current = undefined;
              setQuery({ ...query, by, open: [] });
            }}
          >
            {by}
          </button>
        ))}
      </div>
      <div
        ref={list}
        className="rows"
        role="tree"
        aria-label="Assets"
        aria-multiselectable
        tabIndex={0}
        aria-activedescendant={`row-${cursor.at}`}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtual.getTotalSize() }}>
          {rows.map(
            ({ index, start, item }) =>
              item && (
                <a
                  key={index}
                  id={`row-${index}`}
                  role="treeitem"
                  tabIndex={-1}
                  href={"id" in item ? hrefOf("asset", item.id) : location.hash}
                  className={`${"id" in item ? (severities.get(item.id) ?? "") : "group"} ${index === cursor.at ? "cursor" : ""}`}
                  aria-level={"id" in item ? 2 : 1}
                  aria-expanded={"id" in item ? undefined : item.isOpen}
                  aria-selected={"id" in item && selection.includes(item.id)}
                  style={{ translate: `0 ${start}px` }}
                  onClick={(event) => onClick(event, index, item)}
                >
                  <RowLabel row={item} showsType={query.by !== "type"} />
                </a>
              ),
          )}
        </div>
        {page?.total === 0 && (
          <p className="quiet empty">{query.search ? "Nothing matches" : "There are no assets yet"}</p>
        )}
      </div>
      {action && <ActionDialog action={action} ids={selection} onClose={() => setAction(undefined)} />}
    </aside>
  );
}

function RowLabel({ row, showsType }: { row: ExplorerRow; showsType: boolean }) {
  if ("group" in row)
    return (
      <>
        <Icon name={row.isOpen ? "open" : "shut"} />
        <span title={row.group}>{row.group}</span>
        <small>{row.count.toLocaleString("en")}</small>
      </>
    );
  const { type, key } = splitAddress(row.id);
  return (
    <>
      <span title={row.id}>{key}</span>
      <small>
        {[showsType && type, row.isExternal && "external", row.isTemplate && "template"].filter(Boolean).join(" ")}
      </small>
    </>
  );
}
