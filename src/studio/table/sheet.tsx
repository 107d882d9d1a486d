// The table's cells, of which only the visible ones are in the page.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its cells freely.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell.
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { TableQuery } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { handleAt } from "../../tree/handle.js";
import { kindOf } from "../grid/origin.js";
import { textOf } from "../grid/text.js";
import { lockOf } from "../grid/widgets.js";
import { usePagedRows } from "../paging.js";
import { useAnswer, useHandles, useSession } from "../session/hooks.js";
import { go, hrefOf, hrefOfAssets } from "../session/route.js";
import { CellEditor, type CellMove } from "./cell-editor.js";
import { Cells } from "./cells.js";
import { fromClipboard } from "./clipboard.js";
import { type Column, useColumns } from "./columns.js";
import { useEntries } from "./entries.js";
import { type Cell, useSelection } from "./selection.js";

const ROW = 28;
const KEYS = 220;
const LONGEST_CELL = 200;
const STEPS: Readonly<Record<string, CellMove>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-20, 0],
  PageDown: [20, 0],
  Home: [0, -1e9],
  End: [0, 1e9],
};

export function Sheet({ type, filter, columnFilter }: { type: string; filter: string; columnFilter: string }) {
  const session = useSession();
  const scroller = useRef<HTMLDivElement>(null);
  const [order, setOrder] = useState<Pick<TableQuery, "sort" | "sortedAt">>(() => ({ sortedAt: Date.now() }));
  const [editing, setEditing] = useState<{ id: string; column: Column; text: string | undefined }>();
  const entries = useEntries();
  const [fault, setFault] = useState<string>();
  const query = { type, filter, ...order };
  let refusal: string | undefined;
  let answered: string | undefined;
  const useIds = (window: { offset: number; count: number }) => {
    const answer = useAnswer("table", { ...query, ...window });
    refusal = answer.fault;
    answered = answer.isCurrent ? JSON.stringify(query) : undefined;
    return answer.value;
  };
  const { rows, virtual, page } = usePagedRows(scroller, ROW, useIds, ROW);
  const { anchor, cursor, range, select, isIn } = useSelection(page, answered);
  const ids = new Set([...rows.flatMap(({ item }) => item ?? []), ...entries.ids, ...(editing ? [editing.id] : [])]);
  const assets = new Map(useHandles(session.sources, [...ids]).map((handle) => [handle?.name, handle]));
  const keyField = session.summary?.types.find(({ name }) => name === type)?.keyField;
  const columns = useColumns(session.sources?.index.model, type, [...assets.values()], columnFilter).filter(
    ({ title }) => title !== keyField,
  );
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (i) => columns[i]?.width ?? 0,
    getItemKey: (i) => columns[i]?.title ?? i,
    paddingStart: KEYS,
    scrollPaddingStart: KEYS,
  });
  const cells = new Cells(session, query, columns);
  const total = page?.total ?? 0;
  const cursorId = page?.items[cursor[0] - page.offset];
  const cursorColumn = columns[cursor[1] - 1];

  const moveTo = (row: number, column: number, extends_ = false) => {
    const cell: Cell = [Math.max(0, Math.min(row, total - 1)), Math.max(0, Math.min(column, columns.length))];
    select([extends_ ? anchor : cell, cell]);
    virtual.scrollToIndex(cell[0]);
    if (cell[1] > 0) across.scrollToIndex(cell[1] - 1);
  };
  const report = (work: Promise<CommandResult>) =>
    work.then(
      (outcome) => setFault(outcome.ok ? undefined : `Nothing was changed: ${outcome.reason}`),
      ({ message }: Error) => setFault(`Nothing was done: ${message}`),
    );
  const begin = (text?: string) => {
    const [id, column] = [cursorId, cursorColumn];
    const asset = id === undefined ? undefined : assets.get(id);
    const lock = asset && column && lockOf(handleAt(asset, column.path) ?? asset);
    setFault(lock);
    if (id !== undefined && column && !lock) setEditing({ id, column, text: text ?? entries.at(id, column)?.text });
    else if (!column && text === undefined)
      void session
        .ask("table", { ...query, offset: range.top, count: Math.min(range.rows, 500) })
        .then(({ items }) => go(hrefOfAssets(items)));
  };
  const copy = () => {
    const text = cells.copy(range).then((copied) => new Blob([copied], { type: "text/plain" }));
    const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    void report(Promise.all([text, written]).then(() => ({ ok: true })));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const step = STEPS[key];
    const far = isCommand ? 1e9 : 1;
    if (editing || event.target !== scroller.current) return;
    if (step) moveTo(cursor[0] + step[0] * far, cursor[1] + step[1] * far, shiftKey);
    else if (key === "Enter" || key === "F2") begin();
    else if (key === "Escape") entries.drop(cursorId, cursorColumn);
    else if (key === "Delete" || key === "Backspace") void report(cells.write(range, [[""]], true));
    else if (isCommand && key === "a")
      select([
        [total - 1, columns.length],
        [0, 0],
      ]);
    else if (isCommand && key === "c") copy();
    else if (key.length === 1 && !isCommand && !event.altKey) begin(key);
    else return;
    event.preventDefault();
  };
  const cellProps = (row: number, column: number) => ({
    id: `cell-${row}-${column}`,
    "aria-selected": isIn(row, column),
    "data-cursor": cursor[0] === row && cursor[1] === column ? "" : undefined,
    // It does not scroll, which would take the cell away from under the click.
    onMouseDown: ({ shiftKey }: MouseEvent) => select([shiftKey ? anchor : [row, column], [row, column]]),
    onMouseEnter: (event: MouseEvent) => event.buttons === 1 && !editing && select([anchor, [row, column]]),
    onDoubleClick: () => editing || begin(),
  });
  const heading = (path: readonly string[], title: string, style: object, description?: string) => {
    const isSorted = String(order.sort?.path ?? []) === String(path) && (path.length === 0 || !!order.sort);
    const isDescending = isSorted && !!order.sort?.isDescending;
    return (
      <div
        key={title}
        role="columnheader"
        aria-sort={isSorted ? (isDescending ? "descending" : "ascending") : "none"}
        style={style}
      >
        <button
          type="button"
          title={description ?? title}
          onClick={() => setOrder({ sort: { path, isDescending: isSorted && !isDescending }, sortedAt: Date.now() })}
        >
          {title}
        </button>
      </div>
    );
  };
  const shownColumns = across.getVirtualItems().map(({ index, start, size }) => ({
    at: index + 1,
    column: columns[index] as Column,
    style: { left: start, width: size },
  }));
  const width = across.getTotalSize();

  return (
    <>
      <div
        ref={scroller}
        className="sheet"
        role="grid"
        tabIndex={0}
        aria-label={`Every ${type}`}
        aria-rowcount={total}
        aria-activedescendant={`cell-${cursor[0]}-${cursor[1]}`}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          if (editing) return;
          event.preventDefault();
          if (!event.clipboardData.types.includes("text/plain")) return setFault("There is no text to paste.");
          void report(cells.write(range, fromClipboard(event.clipboardData.getData("text/plain"))));
        }}
      >
        <div style={{ width, height: virtual.getTotalSize() }}>
          <div role="row" className="head">
            {heading([], "key", { width: KEYS })}
            {shownColumns.map(({ column, style }) => heading(column.path, column.title, style, column.description))}
          </div>
          {rows.map(({ index, start, item: id }) => {
            const asset = id === undefined ? undefined : assets.get(id);
            return (
              <div
                key={id ?? index}
                role="row"
                data-id={id}
                style={{ top: start }}
                className={editing && editing.id === id ? "editing" : undefined}
              >
                <div role="rowheader" style={{ width: KEYS }} {...cellProps(index, 0)}>
                  <a href={hrefOf("asset", id)} tabIndex={-1} title={id} draggable={false}>
                    {id && splitAddress(id).key}
                  </a>
                </div>
                {shownColumns.map(({ at, column, style }) => {
                  const handle = asset && handleAt(asset, column.path);
                  const isEdited = !!editing && editing.id === id && editing.column.title === column.title;
                  const entry = entries.at(id, column);
                  const kinds = [
                    handle && kindOf(handle),
                    column.isNumber && "numeric",
                    handle?.isReadOnly && "locked",
                    entry?.fault && "refused",
                  ];
                  return (
                    <div
                      key={column.title}
                      role="gridcell"
                      data-column={column.title}
                      className={kinds.filter(Boolean).join(" ")}
                      title={entry?.fault}
                      data-typing={entry && ""}
                      style={style}
                      {...cellProps(index, at)}
                    >
                      {isEdited ? (
                        <CellEditor
                          {...editing}
                          asset={asset}
                          isSaving={!!entry && !entry.fault}
                          onEnd={(text, step) => {
                            setEditing(undefined);
                            if (text !== undefined) entries.save({ ...editing, text });
                            else if (entry?.fault) entries.drop(id, column);
                            if (!step) return;
                            scroller.current?.focus();
                            moveTo(index + step[0], at + step[1]);
                          }}
                        />
                      ) : (
                        (entry?.text ?? textOf(handle?.value)).slice(0, LONGEST_CELL)
                      )}
                    </div>
                  );
                })}
              </div>
            );
          })}
        </div>
      </div>
      <footer className="status">
        {(refusal ?? fault) ? (
          <span className="fault" role="alert">
            {refusal ?? fault}
          </span>
        ) : (
          <span className="quiet">
            {total.toLocaleString("en")} rows · type to edit · Ctrl+C and Ctrl+V go to and from a spreadsheet · Delete
            reverts · <i>inherited and default values are faint</i>
          </span>
        )}
      </footer>
    </>
  );
}
