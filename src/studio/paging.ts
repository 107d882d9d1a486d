// Scrolls through a list that is too long to fetch whole. Only the visible rows are drawn, and only the rows around
// them are fetched.
import { useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useState } from "react";
import type { Page, RowWindow } from "../server/studio/api.js";

/** Rows are fetched in blocks of this many, so that a small scroll needs no new query. */
const BLOCK_SIZE = 50;

/** `usePage` is the hook that fetches a window of rows. */
export function usePagedRows<Fetched extends Page<unknown>>(
  scroller: RefObject<HTMLElement | null>,
  rowHeight: number,
  usePage: (window: RowWindow) => Fetched | undefined,
) {
  const [window, setWindow] = useState<RowWindow>({ offset: 0, count: 3 * BLOCK_SIZE });
  const page = usePage(window);
  const virtual = useVirtualizer({
    count: page?.total ?? 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  const items: readonly Fetched["items"][number][] = page?.items ?? [];
  const rows = virtual
    .getVirtualItems()
    .map(({ index, start }) => ({ index, start, item: items[index - (page?.offset ?? 0)] }));
  const offset = Math.max(0, Math.floor((rows[0]?.index ?? 0) / BLOCK_SIZE) - 1) * BLOCK_SIZE;
  const count = Math.max(3, Math.ceil(rows.length / BLOCK_SIZE) + 2) * BLOCK_SIZE;
  if (offset !== window.offset || count !== window.count) setWindow({ offset, count });
  return { rows, virtual, page };
}
