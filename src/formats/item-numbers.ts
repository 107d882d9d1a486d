// Recognises and chooses the names in a numbered list, such as `08` in `08=eel`. Items count in the order written, so
// a number is only a label, and an edit never has to change one.

/** `+=eel` is how Ares adds an item without choosing a number. */
export function isItemNumber(name: string): boolean {
  return /^(?:\d+|\+)$/.test(name);
}

/**
 * Returns the name for an item that is inserted at `index` among the items with these names. It is a free number
 * between its neighbours' if there is one, and otherwise the next after the highest.
 */
export function newItemNumber(names: readonly string[], index: number): string {
  if (names[Math.max(0, index - 1)] === "+") return "+";
  const written = names.filter((name) => name !== "+");
  const numbers = written.map(BigInt);
  const [first, second] = numbers;
  if (first === undefined) return "0";
  const position = names.slice(0, index).filter((name) => name !== "+").length;
  const [before = 0n, after = 0n] = [numbers[position - 1], numbers[position]];
  const middle = (before + after) / 2n;

  const step = second !== undefined && second > first ? second - first : 1n;
  const isRegular = numbers.length > 2 && numbers.every((number, i) => number === first + step * BigInt(i));
  let highest = first;
  for (const number of numbers) if (number > highest) highest = number;
  const next = highest + (isRegular ? step : 1n);
  const number = middle > before && !numbers.includes(middle) ? middle : next;
  return String(number).padStart(written.find((name) => /^0\d/.test(name))?.length ?? 0, "0");
}

/** Returns the name of the item at `index` in a new list whose first item is named `first`. */
export function nthItemNumber(first: string, index: number): string {
  return first === "+" ? first : String(BigInt(first) + BigInt(index)).padStart(first.length, "0");
}
