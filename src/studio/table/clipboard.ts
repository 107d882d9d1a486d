// Converts cells to and from the text that spreadsheets copy and paste: tabs between cells, and quotes around a cell
// that needs them.
import { formatValue } from "../grid/text.js";

/**
 * Matches text that a spreadsheet would run as a formula, or whose first character it would drop. Such text is copied
 * with a `'` in front.
 */
const NEEDS_GUARD = /^(\s*[=+\-@＝＋－＠]|['\t\r])/;

export function toClipboard(rows: readonly (readonly unknown[])[]): string {
  const cellOf = (value: unknown) => {
    const text = formatValue(value);
    const isNumber = typeof value === "number" || typeof value === "bigint";
    const guarded = !isNumber && NEEDS_GUARD.test(text) ? `'${text}` : text;
    return /["\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  };
  const lines = rows.map((row) => row.map(cellOf).join("\t"));
  // A line break at the very end only closes the last row, so a blank last row needs one of its own.
  return lines.join("\n") + (lines.at(-1) === "" ? "\n" : "");
}

export function fromClipboard(text: string): string[][] {
  const rows: string[][] = [[]];
  const cells = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/gy;
  for (const { 0: whole, 1: quoted, 2: bare = "", 3: end, index } of text.matchAll(cells)) {
    const cell = quoted?.replaceAll('""', '"') ?? bare;
    rows.at(-1)?.push(cell[0] === "'" && NEEDS_GUARD.test(cell.slice(1)) ? cell.slice(1) : cell);
    if (end === "\t") continue;
    if (index + whole.length === text.length) break;
    rows.push([]);
  }
  return rows;
}
