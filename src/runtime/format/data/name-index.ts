// Finds the name closest to a misspelt one without comparing it with every name, since content may have as many errors
// as names. The names are kept sorted, so those with one prefix lie together and can be ruled out together.
import { nearestNames, typosAllowedIn } from "./nearest.js";

/**
 * A list that never changes, a map that only gains keys, or a set that only `setName` changes. Pass the same object
 * each time, so its index is reused.
 */
export type Names = readonly string[] | ReadonlyMap<string, unknown> | ReadonlySet<string>;

/** Up to this many names are simply all compared. */
const MAX_UNINDEXED = 32;
/**
 * One search tries at most this many prefixes, fewest typos first. The limit is for each search, so that a hint depends
 * on the names alone, and not on which errors came before it.
 */
const MAX_PREFIXES = 5000;

const indexes = new WeakMap<Names, NameIndex>();

/** Returns the closest name in any of the groups, unless it is too far away to be a typo. */
export function nearestIn(wanted: string, ...groups: readonly Names[]): string | undefined {
  const candidates = groups.flatMap((names) => {
    if (sizeOf(names) <= MAX_UNINDEXED) return [...iterate(names)];
    const index = indexes.get(names) ?? new NameIndex(names);
    indexes.set(names, index);
    return index.nearest(wanted) ?? [];
  });
  return nearestNames(wanted, candidates)[0];
}

/** Puts a name in a set or takes it out, and keeps the set's index in step. */
export function setName(names: Set<string>, name: string, isIn: boolean): void {
  if (!isIn && names.has(name)) indexes.get(names)?.drop(name);
  names[isIn ? "add" : "delete"](name);
}

function sizeOf(names: Names): number {
  return "size" in names ? names.size : names.length;
}

function iterate(names: Names): IterableIterator<string> {
  return "size" in names ? names.keys() : names.values();
}

class NameIndex {
  /** The distinct names in lower case, sorted. */
  private readonly sorted: string[] = [];
  private readonly spellings = new Map<string, string[]>();
  private readonly answers = new Map<string, string | undefined>();
  /** This iterator is never run to its end, so it also gives the keys that a map gains later. */
  private readonly unread: Iterator<string>;
  private size = 0;

  constructor(private readonly names: Names) {
    this.unread = iterate(names);
  }

  nearest(wanted: string): string | undefined {
    if (this.size < sizeOf(this.names)) this.readNewNames();
    if (!this.answers.has(wanted)) {
      const close = search(this.sorted, wanted.toLowerCase(), typosAllowedIn(wanted));
      const spelt = close.flatMap((folded) => this.spellings.get(folded) ?? []);
      this.answers.set(wanted, nearestNames(wanted, spelt)[0]);
    }
    return this.answers.get(wanted);
  }

  /** Call this just before the name leaves the set. */
  drop(name: string): void {
    this.readNewNames();
    const folded = name.toLowerCase();
    const others = this.spellings.get(folded)?.filter((each) => each !== name) ?? [];
    if (others.length > 0) this.spellings.set(folded, others);
    else if (this.spellings.delete(folded)) this.sorted.splice(placeOf(this.sorted, folded), 1);
    this.size -= 1;
  }

  private readNewNames(): void {
    const { sorted, spellings } = this;
    const added: string[] = [];
    for (; this.size < sizeOf(this.names); this.size += 1) {
      const name: string = this.unread.next().value;
      const folded = name.toLowerCase();
      if (spellings.get(folded)?.push(name)) continue;
      spellings.set(folded, [name]);
      added.push(folded);
    }
    if (added.length > MAX_UNINDEXED) {
      for (const folded of added) sorted.push(folded);
      sorted.sort();
    } else {
      for (const folded of added) sorted.splice(placeOf(sorted, folded), 0, folded);
    }
    this.answers.clear();
  }
}

/**
 * Returns a few names, among which are the closest to `wanted`. If the search reaches its limit, the names that sort
 * next to `wanted` stand in for those that it did not get to.
 */
function search(sorted: readonly string[], wanted: string, maxTypos: number): string[] {
  const found: string[] = [];
  let prefixesLeft = MAX_PREFIXES;
  for (let typos = 0; typos <= maxTypos && found.length === 0; typos += 1) {
    const table = new DistanceTable(wanted, typos);
    // Each entry is three numbers: a range of names that share a prefix, and that prefix's length.
    for (const open = [0, sorted.length, 0]; open.length > 0 && prefixesLeft > 0; prefixesLeft -= 1) {
      const length = open.pop() as number;
      const end = open.pop() as number;
      const start = open.pop() as number;
      const name = sorted[start] as string;
      if (name.length === length) {
        if (table.isClose(length)) found.push(name);
        if (start + 1 < end) open.push(start + 1, end, length);
        continue;
      }
      const split = endOfLetter(sorted, start, end, length);
      if (split < end) open.push(split, end, length);
      if (table.extend(name, length + 1)) open.push(start, split, length + 1);
    }
  }
  if (prefixesLeft > 0) return found;
  const place = placeOf(sorted, wanted);
  return found.concat(sorted.slice(Math.max(0, place - 2), place + 2));
}

/** Returns where the names from `start` on stop having the same letter at `offset`. */
function endOfLetter(sorted: readonly string[], start: number, end: number, offset: number): number {
  const letter = (sorted[start] as string).charCodeAt(offset);
  if ((sorted[end - 1] as string).charCodeAt(offset) === letter) return end;
  return firstWhere(start + 1, end - 1, (i) => (sorted[i] as string).charCodeAt(offset) !== letter);
}

function placeOf(sorted: readonly string[], name: string): number {
  return firstWhere(0, sorted.length, (i) => (sorted[i] as string) >= name);
}

/** Returns the first index that passes, or else `end`. All those after one that passes must pass too. */
export function firstWhere(start: number, end: number, test: (index: number) => boolean): number {
  let low = start;
  for (let high = end; low < high; ) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The edit distances between the prefixes of `wanted` and those of a name, with a row for each length of the latter. A
 * row holds only the prefixes of `wanted` whose length is within `typos` of that, and one cell of padding.
 */
class DistanceTable {
  private readonly width: number;
  private readonly cells: Uint8Array;

  constructor(
    private readonly wanted: string,
    private readonly typos: number,
  ) {
    this.width = 2 * typos + 2;
    this.cells = new Uint8Array((wanted.length + typos + 2) * this.width).fill(typos + 1);
    for (let j = 0; j <= Math.min(typos, wanted.length); j += 1) this.cells[typos + j] = j;
  }

  /** Fills the row for the first `i` letters of the name, and tells whether a name that starts so may be close. */
  extend(name: string, i: number): boolean {
    const { wanted, typos, width, cells } = this;
    const letter = name.charCodeAt(i - 1);
    let least = typos + 1;
    for (let j = Math.max(0, i - typos); j <= Math.min(wanted.length, i + typos); j += 1) {
      const at = i * width + j - i + typos;
      let cost = Math.min(cells[at - 1] as number, cells[at - width + 1] as number) + 1;
      if (j > 0) cost = Math.min(cost, (cells[at - width] as number) + (letter === wanted.charCodeAt(j - 1) ? 0 : 1));
      if (i > 1 && j > 1 && letter === wanted.charCodeAt(j - 2) && name.charCodeAt(i - 2) === wanted.charCodeAt(j - 1))
        cost = Math.min(cost, (cells[at - 2 * width] as number) + 1);
      cells[at] = Math.min(cost, typos + 1);
      least = Math.min(least, cost);
    }
    return least <= typos;
  }

  /** Tells whether the name whose rows were filled last, which has this length, is close to all of `wanted`. */
  isClose(length: number): boolean {
    const { wanted, typos } = this;
    const extra = wanted.length - length;
    return Math.abs(extra) <= typos && (this.cells[length * this.width + extra + typos] as number) <= typos;
  }
}
