// Cells as spreadsheets copy and paste them: tabs between them, and quotes around those that need it.
import { textOf } from "../grid/text.js";

/** A spreadsheet would run it, or drop its first letter. */
const NEEDS_GUARD = /^(\s*[=+\-@＝＋－＠]|['\t\r])/;

export function toClipboard(rows: readonly (readonly unknown[])[]): string {
  const cellOf = (value: unknown) => {
    const text = textOf(value);
    const isNumber = typeof value === "number" || typeof value === "bigint";
    const guarded = !isNumber && NEEDS_GUARD.test(text) ? `'${text}` : text;
    return /["\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  };
  return rows.map((row) => row.map(cellOf).join("\t")).join("\n");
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
