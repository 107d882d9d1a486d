// "Did you mean": the names closest to a misspelt one.

/** The closest of `names`, best first, leaving out those too far away to be a slip of the hand. */
export function nearestNames(wanted: string, names: Iterable<string>, most = 1, reach = slipsIn(wanted)): string[] {
  const folded = wanted.toLowerCase();
  const close: { name: string; distance: number }[] = [];
  for (const name of names) {
    if (Math.abs(name.length - wanted.length) > reach) continue;
    const distance = editDistance(folded, name.toLowerCase(), reach);
    if (distance <= reach) close.push({ name, distance });
  }
  close.sort((a, b) => a.distance - b.distance || (a.name < b.name ? -1 : 1));
  return close.slice(0, most).map(({ name }) => name);
}

function slipsIn(name: string): number {
  return Math.min(4, Math.max(1, Math.round(name.length / 3)));
}

/** Insertions, deletions, replacements and swaps of neighbours. Gives up once `reach` is passed. */
function editDistance(a: string, b: string, reach: number): number {
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i += 1) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j += 1) {
      const replaced = (above[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1);
      let cost = Math.min(replaced, (above[j] as number) + 1, (row[j - 1] as number) + 1);
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        cost = Math.min(cost, (older[j - 2] as number) + 1);
      }
      row.push(cost);
      least = Math.min(least, cost);
    }
    if (least > reach) return least;
    older = above;
    above = row;
  }
  return above[b.length] as number;
}

/** The end of an error's message. A game's log has no source line to show, so it names more, and from further away. */
export function suggest(wanted: string, names: readonly string[]): string {
  const close = nearestNames(wanted, names, 3);
  const shown = close.length > 0 ? close : nearestNames(wanted, names, 3, 64);
  return shown.length > 0 ? `; nearest: ${shown.map((name) => JSON.stringify(name)).join(", ")}` : "";
}
