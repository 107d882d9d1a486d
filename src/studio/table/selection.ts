// Holds the selected range of cells. Its corners name an asset and a column, so the selection follows them when rows
// and columns move. While the cursor's cell is not in the table, nothing is selected.
import { useMemo, useRef, useState } from "react";
import type { FieldColumn } from "./columns.js";
import type { Rows } from "./rows.js";

/** A place in the table as it is shown now. Column 0 holds the keys. */
export type CellPosition = readonly [row: number, column: number];

export interface FieldCell {
  readonly id: string;
  readonly column: FieldColumn;
}

export interface CellRange {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

export function useSelection({ ids, query }: Rows, columns: readonly FieldColumn[]) {
  const [corners, setCorners] = useState<{ anchor: FieldCell; cursor: FieldCell; query: Rows["query"] }>();
  const cursor = usePosition(ids, columns, corners?.cursor);
  // Another sort or filter puts other rows between the corners, so it shrinks the range to the cursor.
  const anchor = usePosition(ids, columns, corners?.query === query ? corners?.anchor : undefined) ?? cursor;
  const lastCursor = useRef<CellPosition>(undefined);
  lastCursor.current = cursor ?? lastCursor.current;
  const range: CellRange | undefined = cursor &&
    anchor && {
      top: Math.min(anchor[0], cursor[0]),
      left: Math.min(anchor[1], cursor[1]),
      bottom: Math.max(anchor[0], cursor[0]),
      right: Math.max(anchor[1], cursor[1]),
    };
  const clamp = ([row, column]: CellPosition): CellPosition => [
    Math.max(0, Math.min(row, ids.length - 1)),
    Math.max(0, Math.min(column, columns.length - 1)),
  ];
  const cellAt = ([row, at]: CellPosition): FieldCell | undefined => {
    const [id, column] = [ids[row], columns[at]];
    return id === undefined || !column ? undefined : { id, column };
  };
  return {
    cursor,
    anchor,
    range,
    /** Where the cursor is, or else where it last was. */
    lastCursor: lastCursor.current,
    cursorCell: cursor && cellAt(cursor),
    /** Selects from `from` to the cursor `to`, as far as the table reaches, and returns where the cursor now is. */
    select(to: CellPosition, from = to): CellPosition {
      const [first, last] = [cellAt(clamp(from)), cellAt(clamp(to))];
      if (first && last) setCorners({ anchor: first, cursor: last, query });
      return clamp(to);
    },
    isSelected: ([row, column]: CellPosition) =>
      !!range && row >= range.top && row <= range.bottom && column >= range.left && column <= range.right,
  };
}

/** Returns where a cell is shown, or undefined if its row or its column is not in the table. */
function usePosition(
  ids: readonly string[],
  columns: readonly FieldColumn[],
  cell: FieldCell | undefined,
): CellPosition | undefined {
  const row = useRowOf(ids, cell?.id);
  const column = columns.findIndex(({ name }) => name === cell?.column.name);
  return row === undefined || column < 0 ? undefined : [row, column];
}

export function useRowOf(ids: readonly string[], id: string | undefined): number | undefined {
  const row = useMemo(() => (id === undefined ? -1 : ids.indexOf(id)), [ids, id]);
  return row < 0 ? undefined : row;
}

/** Returns a text that identifies a cell, for maps and sets. */
export function cellKeyOf({ id, column }: FieldCell): string {
  return JSON.stringify([id, column.name]);
}
