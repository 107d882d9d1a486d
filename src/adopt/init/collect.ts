// Small helpers for choosing among things and counting them.
import { groupBy } from "../../runtime/format/data/group-by.js";

/** Returns the first item with the highest score. */
export function maxBy<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item | undefined {
  let best: { item: Item; score: number } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!best || score > best.score) best = { item, score };
  }
  return best?.item;
}

export function commonest<Item>(items: Iterable<Item>): Item | undefined {
  return maxBy(
    groupBy(items, (item) => item),
    ([, same]) => same.length,
  )?.[0];
}

/** Returns the fraction of the items that pass the test, or 0 if there are none. */
export function shareOf<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}
