// A long list of which only the visible rows are drawn, and only the stretch around them is fetched.
import { useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useState } from "react";
import type { Page, RowWindow } from "../server/studio/api.js";

const STRETCH = 50;

/** `usePage` is a hook. */
export function usePagedRows<Item>(
  scroller: RefObject<HTMLElement | null>,
  height: number,
  usePage: (window: RowWindow) => Page<Item> | undefined,
  scrollPaddingStart = 0,
) {
  const [window, setWindow] = useState<RowWindow>({ offset: 0, count: 3 * STRETCH });
  const page = usePage(window);
  const virtual = useVirtualizer({
    count: page?.total ?? 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 4,
    paddingStart: scrollPaddingStart,
    scrollPaddingStart,
  });
  const rows = virtual
    .getVirtualItems()
    .map(({ index, start }) => ({ index, start, item: page?.items[index - page.offset] }));
  const offset = Math.max(0, Math.floor((rows[0]?.index ?? 0) / STRETCH) - 1) * STRETCH;
  const count = Math.max(3, Math.ceil(rows.length / STRETCH) + 2) * STRETCH;
  if (offset !== window.offset || count !== window.count) setWindow({ offset, count });
  return { rows, virtual, page };
}
