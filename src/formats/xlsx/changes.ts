// Compares a workbook's text before and after an edit, and gives the cells and rows that the edit has changed.
import { visitTokens } from "./text-syntax.js";
import { type RowLine, sheetLinesOf } from "./workbook-text.js";

/** Tokens by their columns. The empty token empties a cell. */
export type RowTokens = Map<number, string>;

/** Rows go by their numbers before the edit. */
export interface SheetChanges {
  readonly name: string;
  readonly cells: Map<number, RowTokens>;
  readonly removed: Set<number>;
  /** The new rows, by the row that they follow. */
  readonly added: Map<number, RowTokens[]>;
}

/** Leaves out the sheets that are unchanged. */
export function changesBetween(before: string, after: string): SheetChanges[] {
  const oldSheets = sheetLinesOf(before);
  return sheetLinesOf(after).flatMap(({ name, rows }) => {
    const oldRows = new Map(oldSheets.find((sheet) => sheet.name === name)?.rows.map((row) => [row.number, row]));
    const changes: SheetChanges = { name, cells: new Map(), removed: new Set(oldRows.keys()), added: new Map() };
    for (const row of rows) {
      const { number } = row;
      if (row.isNew) {
        if (!changes.added.get(number)?.push(tokensOf(after, row))) changes.added.set(number, [tokensOf(after, row)]);
        continue;
      }
      changes.removed.delete(number);
      const old = oldRows.get(number);
      if (old && before.slice(old.start, old.end) === after.slice(row.start, row.end)) continue;
      const oldTokens = old && tokensOf(before, old);
      for (const [column, token] of tokensOf(after, row)) {
        if (token === (oldTokens?.get(column) ?? "")) continue;
        changes.cells.set(number, (changes.cells.get(number) ?? new Map()).set(column, token));
      }
    }
    return changes.cells.size + changes.removed.size + changes.added.size > 0 ? changes : [];
  });
}

function tokensOf(text: string, { start, end, labelEnd }: RowLine): RowTokens {
  const line = text.slice(start, end);
  const tokens: RowTokens = new Map();
  visitTokens(line, labelEnd, (column, from, to) => tokens.set(column, line.slice(from, to)));
  return tokens;
}
