// The table's cells, with their selection and keyboard handling. Only the visible rows and columns are rendered.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its cells freely.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell.
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { TableQuery } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { handleAt } from "../../tree/handle.js";
import { originKindOf } from "../grid/origin.js";
import { formatValue } from "../grid/text.js";
import { readOnlyReasonOf } from "../grid/widgets.js";
import { usePagedRows } from "../paging.js";
import { useHandles, useQuery, useSession } from "../session/hooks.js";
import { hrefOf, hrefOfAssets, navigate } from "../session/route.js";
import { CellEditor, type CellMove } from "./cell-editor.js";
import { Cells } from "./cells.js";
import { fromClipboard } from "./clipboard.js";
import { type Column, useColumns } from "./columns.js";
import { usePendingEdits } from "./pending-edits.js";
import { type Cell, useSelection } from "./selection.js";

const ROW_HEIGHT = 28;
const KEY_COLUMN_WIDTH = 220;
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
  const pendingEdits = usePendingEdits();
  const [error, setError] = useState<string>();
  const query = { type, filter, ...order };
  let queryError: string | undefined;
  let answeredQuery: string | undefined;
  const useIds = (window: { offset: number; count: number }) => {
    const result = useQuery("table", { ...query, ...window });
    queryError = result.error;
    answeredQuery = result.isCurrent ? JSON.stringify(query) : undefined;
    return result.value;
  };
  const { rows, virtual, page } = usePagedRows(scroller, ROW_HEIGHT, useIds, ROW_HEIGHT);
  const { anchor, cursor, range, select, isSelected } = useSelection(page, answeredQuery);
  const ids = new Set([
    ...rows.flatMap(({ item }) => item ?? []),
    ...pendingEdits.ids,
    ...(editing ? [editing.id] : []),
  ]);
  const assets = new Map(useHandles(session.sources, [...ids]).map((handle) => [handle?.name, handle]));
  const keyField = session.summary?.types.find(({ name }) => name === type)?.keyField;
  const columns = useColumns(session.sources?.index.model, type, [...assets.values()], columnFilter).filter(
    ({ title }) => title !== keyField,
  );
  const virtualColumns = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (i) => columns[i]?.width ?? 0,
    getItemKey: (i) => columns[i]?.title ?? i,
    paddingStart: KEY_COLUMN_WIDTH,
    scrollPaddingStart: KEY_COLUMN_WIDTH,
  });
  const cells = new Cells(session, query, columns);
  const total = page?.total ?? 0;
  const cursorId = page?.items[cursor[0] - page.offset];
  const cursorColumn = columns[cursor[1] - 1];

  const moveTo = (row: number, column: number, extendsSelection = false) => {
    const cell: Cell = [Math.max(0, Math.min(row, total - 1)), Math.max(0, Math.min(column, columns.length))];
    select([extendsSelection ? anchor : cell, cell]);
    virtual.scrollToIndex(cell[0]);
    if (cell[1] > 0) virtualColumns.scrollToIndex(cell[1] - 1);
  };
  const report = (work: Promise<CommandResult>) =>
    work.then(
      (outcome) => setError(outcome.ok ? undefined : `Nothing was changed: ${outcome.reason}`),
      ({ message }: Error) => setError(`Nothing was done: ${message}`),
    );
  // Starts to edit the cell under the cursor. In the column of keys, it opens the selected assets instead.
  const beginEdit = (text?: string) => {
    const [id, column] = [cursorId, cursorColumn];
    const asset = id === undefined ? undefined : assets.get(id);
    const readOnlyReason = asset && column && readOnlyReasonOf(handleAt(asset, column.path) ?? asset);
    setError(readOnlyReason);
    if (id !== undefined && column && !readOnlyReason)
      setEditing({ id, column, text: text ?? pendingEdits.at(id, column)?.text });
    else if (!column && text === undefined)
      void session
        .ask("table", { ...query, offset: range.top, count: Math.min(range.rows, 500) })
        .then(({ items }) => navigate(hrefOfAssets(items)));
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
    else if (key === "Enter" || key === "F2") beginEdit();
    else if (key === "Escape") pendingEdits.drop(cursorId, cursorColumn);
    else if (key === "Delete" || key === "Backspace") void report(cells.write(range, [[""]], true));
    else if (isCommand && key === "a")
      select([
        [total - 1, columns.length],
        [0, 0],
      ]);
    else if (isCommand && key === "c") copy();
    else if (key.length === 1 && !isCommand && !event.altKey) beginEdit(key);
    else return;
    event.preventDefault();
  };
  const cellProps = (row: number, column: number) => ({
    id: `cell-${row}-${column}`,
    "aria-selected": isSelected(row, column),
    "data-cursor": cursor[0] === row && cursor[1] === column ? "" : undefined,
    // A click selects without scrolling, which would move the cell away from under the pointer.
    onMouseDown: ({ shiftKey }: MouseEvent) => select([shiftKey ? anchor : [row, column], [row, column]]),
    onMouseEnter: (event: MouseEvent) => event.buttons === 1 && !editing && select([anchor, [row, column]]),
    onDoubleClick: () => editing || beginEdit(),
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
  const shownColumns = virtualColumns.getVirtualItems().map(({ index, start, size }) => ({
    at: index + 1,
    column: columns[index] as Column,
    style: { left: start, width: size },
  }));
  const width = virtualColumns.getTotalSize();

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
          if (!event.clipboardData.types.includes("text/plain")) return setError("There is no text to paste.");
          void report(cells.write(range, fromClipboard(event.clipboardData.getData("text/plain"))));
        }}
      >
        <div style={{ width, height: virtual.getTotalSize() }}>
          <div role="row" className="head">
            {heading([], "key", { width: KEY_COLUMN_WIDTH })}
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
                <div role="rowheader" style={{ width: KEY_COLUMN_WIDTH }} {...cellProps(index, 0)}>
                  <a href={hrefOf("asset", id)} tabIndex={-1} title={id} draggable={false}>
                    {id && splitAddress(id).key}
                  </a>
                </div>
                {shownColumns.map(({ at, column, style }) => {
                  const handle = asset && handleAt(asset, column.path);
                  const isEdited = !!editing && editing.id === id && editing.column.title === column.title;
                  const pending = pendingEdits.at(id, column);
                  const classes = [
                    handle && originKindOf(handle),
                    column.isNumber && "numeric",
                    handle?.isReadOnly && "locked",
                    pending?.error && "refused",
                  ];
                  return (
                    <div
                      key={column.title}
                      role="gridcell"
                      data-column={column.title}
                      className={classes.filter(Boolean).join(" ")}
                      title={pending?.error}
                      data-typing={pending && ""}
                      style={style}
                      {...cellProps(index, at)}
                    >
                      {isEdited ? (
                        <CellEditor
                          {...editing}
                          asset={asset}
                          isSaving={!!pending && !pending.error}
                          onEnd={(text, step) => {
                            setEditing(undefined);
                            if (text !== undefined) pendingEdits.save({ ...editing, text });
                            else if (pending?.error) pendingEdits.drop(id, column);
                            if (!step) return;
                            scroller.current?.focus();
                            moveTo(index + step[0], at + step[1]);
                          }}
                        />
                      ) : (
                        (pending?.text ?? formatValue(handle?.value)).slice(0, LONGEST_CELL)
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
        {(queryError ?? error) ? (
          <span className="fault" role="alert">
            {queryError ?? error}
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
