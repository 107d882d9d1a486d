// A binary min-heap. Each item stores its own index, so that any item can be removed without a search.

export interface HeapItem {
  /** The item with the lowest rank comes first. The rank must not change while the item is in a heap. */
  readonly rank: number;
  /** The item's index in the heap's array, or -1 if the item is in no heap. */
  heapIndex: number;
}

export class Heap<T extends HeapItem> {
  private readonly items: T[] = [];

  get first(): T | undefined {
    return this.items.length > 0 ? this.items[0] : undefined;
  }

  add(item: T): void {
    this.sift(item, this.items.push(item) - 1);
  }

  remove(item: T): void {
    if (item.heapIndex < 0) return;
    const last = this.items.pop() as T;
    if (last !== item) this.sift(last, item.heapIndex);
    item.heapIndex = -1;
  }

  /** Puts `item` where it belongs, by moving a hole up or down from the index `from`. */
  private sift(item: T, from: number): void {
    const { items } = this;
    let at = from;
    const moveHoleTo = (other: number) => {
      this.put(items[other] as T, at);
      at = other;
    };
    const rankAt = (index: number) => (items[index] as T).rank;
    while (at > 0 && rankAt((at - 1) >> 1) > item.rank) moveHoleTo((at - 1) >> 1);
    for (let child = 2 * at + 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && rankAt(child + 1) < rankAt(child)) child += 1;
      if (rankAt(child) >= item.rank) break;
      moveHoleTo(child);
    }
    this.put(item, at);
  }

  private put(item: T, at: number): void {
    this.items[at] = item;
    item.heapIndex = at;
  }
}
