// Holds the selected range of cells. The selection stays on the same assets when rows are added or removed above them.
import { useState } from "react";
import type { Page } from "../../server/studio/api.js";
import type { CellRange } from "./cells.js";

export type Cell = readonly [row: number, column: number];

/** `order` identifies the query that `page` answers. Under a new query, the selection keeps its row numbers instead. */
export function useSelection(page: Page<string> | undefined, order: string | undefined) {
  const [[anchor, cursor], select] = useState<readonly [Cell, Cell]>([
    [0, 1],
    [0, 1],
  ]);
  const [last, setLast] = useState({ page, order });
  if (page && order !== undefined && page !== last.page) {
    const followed = ([row, column]: Cell): Cell => {
      const now = page.items.indexOf(last.page?.items[row - last.page.offset] ?? "");
      return [now < 0 ? row : page.offset + now, column];
    };
    if (order === last.order) select([followed(anchor), followed(cursor)]);
    setLast({ page, order });
  }
  const range: CellRange = {
    top: Math.min(anchor[0], cursor[0]),
    left: Math.min(anchor[1], cursor[1]),
    rows: Math.abs(anchor[0] - cursor[0]) + 1,
    columns: Math.abs(anchor[1] - cursor[1]) + 1,
  };
  const isSelected = (row: number, column: number) =>
    row >= range.top && row < range.top + range.rows && column >= range.left && column < range.left + range.columns;
  return { anchor, cursor, range, select, isSelected };
}
