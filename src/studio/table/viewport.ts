// Works out which rows and columns are drawn: those on the screen, and the cell that is being edited, which must keep
// its focus and caret while it is scrolled away.
import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback } from "react";
import type { FieldColumn } from "./columns.js";
import type { CellPosition } from "./selection.js";

export const ROW_HEIGHT = 28;

/** A column that is drawn, with its index and its left edge. */
export interface DrawnColumn {
  readonly column: FieldColumn;
  readonly index: number;
  readonly left: number;
}

export function useDrawnRows(scroller: RefObject<HTMLElement | null>, count: number, edited: number | undefined) {
  const virtual = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    // The padding leaves room for the headings.
    paddingStart: ROW_HEIGHT,
    rangeExtractor: useRangeWith(edited),
  });
  return { drawnRows: virtual.getVirtualItems(), height: virtual.getTotalSize() };
}

/** The column of keys is always drawn, since it sticks to the left edge. */
export function useDrawnColumns(
  scroller: RefObject<HTMLElement | null>,
  columns: readonly FieldColumn[],
  edited: number | undefined,
) {
  const virtual = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (i) => columns[i]?.width ?? 0,
    // The virtualizer works out the widths again whenever this function is another one.
    getItemKey: useCallback((i: number) => `${columns[i]?.name} ${columns[i]?.width}`, [columns]),
    rangeExtractor: useRangeWith(0, edited),
  });
  const drawnColumns = virtual
    .getVirtualItems()
    .map(({ index, start }): DrawnColumn => ({ column: columns[index] as FieldColumn, index, left: start }));
  return { drawnColumns, width: virtual.getTotalSize() };
}

/** Scrolls just far enough to show a cell clear of the headings and the keys. */
export function scrollToCell(
  scroller: HTMLElement,
  columns: readonly FieldColumn[],
  [row, column]: CellPosition,
): void {
  const { scrollTop, scrollLeft, clientHeight, clientWidth } = scroller;
  scroller.scrollTop = Math.min(row * ROW_HEIGHT, Math.max(scrollTop, (row + 2) * ROW_HEIGHT - clientHeight));
  if (column === 0) return;
  const widthOf = (some: readonly FieldColumn[]) => some.reduce((sum, { width }) => sum + width, 0);
  const least = widthOf(columns.slice(0, column + 1)) - clientWidth;
  scroller.scrollLeft = Math.min(widthOf(columns.slice(1, column)), Math.max(scrollLeft, least));
}

function useRangeWith(first: number | undefined, second?: number): (range: Range) => number[] {
  return useCallback(
    (range) => {
      const kept = [first, second].filter((index) => index !== undefined);
      return [...new Set([...defaultRangeExtractor(range), ...kept])].sort((a, b) => a - b);
    },
    [first, second],
  );
}
