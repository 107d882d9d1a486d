// These functions find the names closest to a misspelt one, for "did you mean" hints.

/** Returns up to `limit` of the closest names, best first. Names too far away to be a typo are left out. */
export function nearestNames(
  wanted: string,
  names: Iterable<string>,
  limit = 1,
  maxDistance = typosAllowedIn(wanted),
): string[] {
  const folded = wanted.toLowerCase();
  const close: { name: string; distance: number }[] = [];
  for (const name of names) {
    if (Math.abs(name.length - wanted.length) > maxDistance) continue;
    const distance = editDistance(folded, name.toLowerCase(), maxDistance);
    if (distance <= maxDistance) close.push({ name, distance });
  }
  close.sort((a, b) => a.distance - b.distance || (a.name < b.name ? -1 : 1));
  return close.slice(0, limit).map(({ name }) => name);
}

export function typosAllowedIn(name: string): number {
  return Math.min(4, Math.max(1, Math.round(name.length / 3)));
}

/**
 * Counts the insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. Once the count must
 * exceed `maxDistance`, it returns early with some larger number.
 */
function editDistance(a: string, b: string, maxDistance: number): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i += 1) {
    const row = [i];
    let rowMinimum = i;
    for (let j = 1; j <= b.length; j += 1) {
      const replaced = (above[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1);
      let cost = Math.min(replaced, (above[j] as number) + 1, (row[j - 1] as number) + 1);
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        cost = Math.min(cost, (twoAbove[j - 2] as number) + 1);
      }
      row.push(cost);
      rowMinimum = Math.min(rowMinimum, cost);
    }
    if (rowMinimum > maxDistance) return rowMinimum;
    twoAbove = above;
    above = row;
  }
  return above[b.length] as number;
}

/**
 * Returns a hint to append to an error's message. A game's log has no source line to show, so the hint lists up to
 * three names, and distant ones if none is close.
 */
export function suggest(wanted: string, names: readonly string[]): string {
  const close = nearestNames(wanted, names, 3);
  const shown = close.length > 0 ? close : nearestNames(wanted, names, 3, 64);
  return shown.length > 0 ? `; nearest: ${shown.map((name) => JSON.stringify(name)).join(", ")}` : "";
}
