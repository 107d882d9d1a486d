// Finds a catalog's keys by their first letters, in any letter case. An edit takes a file's keys out of the catalog and
// mostly puts them back, so the index only notes which keys were touched, and catches up when it is next searched.
import { firstWhere } from "../runtime/format/data/name-index.js";

/** When more keys than this have come or gone, sorting them all again is faster than moving the others for each. */
const MAX_SPLICES = 1000;

export class KeyIndex {
  private sorted: string[];
  private readonly touched = new Set<string>();

  /** `current` is the catalog's own map. Call `touch` for each key that it may have gained or lost. */
  constructor(private readonly current: ReadonlyMap<string, unknown>) {
    this.sorted = sortKeys(current.keys());
  }

  touch(key: string): void {
    this.touched.add(key);
  }

  /** Yields the keys in alphabetical order. */
  *startingWith(prefix: string): Generator<string> {
    this.catchUp();
    const { sorted } = this;
    const folded = prefix.toLowerCase();
    const first = firstWhere(0, sorted.length, (i) => (sorted[i] as string).toLowerCase() >= folded);
    for (let i = first; sorted[i]?.toLowerCase().startsWith(folded); i += 1) yield sorted[i] as string;
  }

  private catchUp(): void {
    const { sorted, current, touched } = this;
    const placeOf = (key: string) =>
      firstWhere(0, sorted.length, (i) => compare(withFolded(sorted[i] as string), withFolded(key)) >= 0);
    const changed = [...touched].filter((key) => current.has(key) !== (sorted[placeOf(key)] === key));
    touched.clear();
    if (changed.length > MAX_SPLICES) this.sorted = sortKeys(current.keys());
    else
      for (const key of changed)
        current.has(key) ? sorted.splice(placeOf(key), 0, key) : sorted.splice(placeOf(key), 1);
  }
}

type FoldedKey = readonly [folded: string, key: string];

function withFolded(key: string): FoldedKey {
  return [key.toLowerCase(), key];
}

function compare(a: FoldedKey, b: FoldedKey): number {
  const part = a[0] === b[0] ? 1 : 0;
  return a[part] === b[part] ? 0 : a[part] < b[part] ? -1 : 1;
}

function sortKeys(keys: Iterable<string>): string[] {
  return Array.from(keys, withFolded)
    .sort(compare)
    .map(([, key]) => key);
}
