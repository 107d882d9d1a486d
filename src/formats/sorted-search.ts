// The editors find nodes and lines by their offsets. They bisect, since one edit may change every record of a file.

/** Returns the index of the last item that starts at or before `at`, or -1. The items are sorted by their starts. */
export function lastStartingBy<T>(items: readonly T[], at: number, startOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle] as T) <= at) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
