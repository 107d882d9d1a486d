// The table's grid, which joins its rows, columns, selection and editing, and handles the keyboard and the mouse.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its cells freely.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell.
import { type FocusEvent, type MouseEvent, type RefObject, useLayoutEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { handleAt } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import { readOnlyReasonOf } from "../grid/widgets.js";
import { useHandles, useSession } from "../session/hooks.js";
import { hrefOfAssets, navigate } from "../session/route.js";
import { CellEditor } from "./cell-editor.js";
import { Cells } from "./cells.js";
import { KEY_COLUMN, useColumns } from "./columns.js";
import { Heading } from "./heading.js";
import { keyHandler } from "./keys.js";
import { useRanges } from "./ranges.js";
import { Row } from "./row.js";
import { useRows } from "./rows.js";
import { type CellPosition, type FieldCell, useRowOf, useSelection } from "./selection.js";
import type { ChangeSettings, TableSettings } from "./settings.js";
import { StatusBar } from "./status-bar.js";
import { useTyping } from "./typing.js";
import { ROW_HEIGHT, scrollToCell, useDrawnColumns, useDrawnRows } from "./viewport.js";
import { hasProjectWidget, WidgetPopover } from "./widget-popover.js";

const MOST_OPENED = 500;

interface Props {
  readonly type: string;
  readonly tree: Tree;
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly settings: TableSettings;
  readonly onChange: ChangeSettings;
}

export function Sheet({ type, tree, scroller, settings, onChange }: Props) {
  const session = useSession();
  const { filter, sort, columnFilter, widths } = settings;
  const { rows, error: queryError, isCurrent } = useRows(useMemo(() => ({ type, filter, sort }), [type, filter, sort]));
  const { ids } = rows;
  const cells = useMemo(() => new Cells(session, tree), [session, tree]);
  const typing = useTyping(cells, tree);
  const { open } = typing;
  const [widgetCell, setWidgetCell] = useState<FieldCell>();

  const editedRow = useRowOf(ids, open?.id);
  const { drawnRows, height } = useDrawnRows(scroller, ids.length, editedRow);
  const visibleIds = drawnRows.map(({ index }) => ids[index] as string);
  const assets = useHandles(tree, [...new Set([...visibleIds, ...typing.ids])]);
  const keyField = session.summary?.types.find(({ name }) => name === type)?.keyField;
  const fields = useColumns(tree.index.model, type, assets, columnFilter, session.modules);
  const columns = useMemo(
    () =>
      [KEY_COLUMN, ...fields.filter(({ title }) => title !== keyField)].map((column) => ({
        ...column,
        width: widths[column.name] ?? column.width,
      })),
    [fields, keyField, widths],
  );
  // While the editor is open, the cursor is on its cell.
  const { cursor, anchor, range, lastCursor, cursorCell, select, isSelected } = useSelection(rows, columns);
  const { drawnColumns, width } = useDrawnColumns(scroller, columns, open && cursor?.[1]);
  const onWritten = typing.forgetRefused;
  const ranges = useRanges({ element: scroller, tree, cells, ids, visibleIds, columns, range, onWritten });
  useLayoutEffect(() => {
    if (open && !cursor) typing.drop();
  });

  const moveTo = (to: CellPosition, from?: CellPosition) => {
    const reached = select(to, from);
    if (scroller.current) scrollToCell(scroller.current, columns, reached);
  };
  const firstVisibleCell = (): CellPosition => [Math.ceil((scroller.current?.scrollTop ?? 0) / ROW_HEIGHT), 1];
  // Starts to edit the cell under the cursor. In the column of keys, it opens the selected assets instead.
  const beginEdit = (key?: string) => {
    if (!cursor || !range || !cursorCell) return;
    if (cursor[1] === 0) {
      const selected = ids.slice(range.top, Math.min(range.bottom + 1, range.top + MOST_OPENED));
      return key === undefined ? navigate(hrefOfAssets(selected)) : undefined;
    }
    const asset = tree.handleOf(cursorCell.id);
    const reason =
      asset && asset.value === undefined
        ? `${cursorCell.id} cannot be edited here`
        : asset && readOnlyReasonOf(handleAt(asset, cursorCell.column.path) ?? asset);
    ranges.showError(reason);
    if (reason) return;
    moveTo(cursor);
    typing.begin(cursorCell, key);
  };
  // Opens the project's widget for the cell under the cursor, or else edits its text.
  const openCell = () => {
    const hasWidget = cursor?.[1] && cursorCell && hasProjectWidget(session, tree, cursorCell);
    if (!hasWidget) return beginEdit();
    flushSync(() => moveTo(cursor));
    setWidgetCell(cursorCell);
  };
  const onKeyDown = keyHandler({
    step(by, isExtending) {
      if (cursor) moveTo([cursor[0] + by[0], cursor[1] + by[1]], isExtending ? anchor : undefined);
      else moveTo(lastCursor ?? firstVisibleCell());
    },
    open: openCell,
    edit: beginEdit,
    dismiss() {
      typing.forgetRefused(cursorCell ? [cursorCell] : []);
      ranges.showError(undefined);
    },
    clear: () => ranges.clear(),
    selectAll: () => select([0, 0], [ids.length, columns.length]),
  });
  const onFocus = ({ target, currentTarget, relatedTarget }: FocusEvent) => {
    if (target !== currentTarget) return;
    // An open editor takes the keys again, as after a click on a scroll bar.
    if (open) currentTarget.querySelector("textarea")?.focus({ preventScroll: true });
    else if (!cursor && (relatedTarget || !lastCursor)) select(firstVisibleCell());
  };
  const cellProps = (at: CellPosition) => {
    const isCursor = cursor?.[0] === at[0] && cursor[1] === at[1];
    return {
      id: `cell-${at[0]}-${at[1]}`,
      "aria-selected": isSelected(at),
      "data-cursor": isCursor ? "" : undefined,
      onMouseDown({ shiftKey }: MouseEvent) {
        if (open && isCursor) return;
        typing.leave();
        // A click selects without scrolling, which would move the cell away from under the pointer.
        select(at, shiftKey ? anchor : undefined);
      },
      onMouseEnter: ({ buttons }: MouseEvent) => buttons === 1 && !open && select(at, anchor),
      onDoubleClick: () => isCursor && !open && openCell(),
    };
  };
  const editor = open && cursor && (
    <CellEditor
      edit={open}
      typing={typing}
      onClose={(step) => {
        // The editor must be gone before the grid takes the focus, or the grid would hand it back.
        flushSync(() => moveTo([cursor[0] + step[0], cursor[1] + step[1]]));
        scroller.current?.focus();
      }}
    />
  );

  return (
    <>
      <div
        ref={scroller}
        className="sheet"
        role="grid"
        tabIndex={0}
        aria-label={`Every ${type}`}
        aria-rowcount={ids.length + 1}
        aria-busy={!isCurrent}
        aria-activedescendant={cursor && `cell-${cursor[0]}-${cursor[1]}`}
        style={{ scrollPadding: `${ROW_HEIGHT}px 0 0 ${columns[0]?.width}px` }}
        onKeyDown={onKeyDown}
        onFocus={onFocus}
      >
        <div style={{ width, height }}>
          <div
            role="row"
            className="head"
            // A click on a heading leaves the keys with the cells, or the next Enter would sort again.
            onMouseDown={(event) => {
              event.preventDefault();
              scroller.current?.focus();
            }}
          >
            {drawnColumns.map((drawn) => (
              <Heading key={drawn.column.name} drawn={drawn} settings={settings} onChange={onChange} />
            ))}
          </div>
          {drawnRows.map(({ index, start }, i) => (
            <Row
              key={ids[index]}
              id={ids[index] as string}
              index={index}
              top={start}
              asset={assets[i]}
              columns={drawnColumns}
              typing={typing}
              editor={editor}
              cellProps={(column) => cellProps([index, column])}
            />
          ))}
        </div>
      </div>
      {widgetCell && (
        <WidgetPopover tree={tree} cell={widgetCell} sheet={scroller} onClose={() => setWidgetCell(undefined)} />
      )}
      <StatusBar rowCount={ids.length} error={queryError ?? ranges.error} hasUnsavedText={typing.hasUnsavedText} />
    </>
  );
}
