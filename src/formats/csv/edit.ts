// Turns changes of a grid into text edits of a CSV or TSV file. What a change does not touch keeps every byte, and new
// cells and rows take the file's quotes, separator and line ends.
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { GridChange, NewCell, NewRow, Row } from "../table/grid.js";
import { CellSpeller, writtenCellsOf } from "./edit-cells.js";

type CellChange = Extract<GridChange, { op: "set" }>;

export class CsvEditor {
  private readonly speller: CellSpeller;

  constructor(
    private readonly text: string,
    private readonly separator: string,
    private readonly rows: readonly Row[],
  ) {
    this.speller = new CellSpeller(text, separator, rows);
  }

  /**
   * A new column is added to every row that is as wide as its header, so that a rectangular file stays so. A column
   * whose last cell is emptied goes. Returns undefined if a change names a row that the file lacks.
   */
  editsFor(changes: readonly GridChange[]): TextEdit[] | undefined {
    const { rows } = this;
    const byNumber = new Map(rows.map((row) => [row.number, row]));
    if (!changes.every((change) => byNumber.has(change.op === "insertRow" ? change.after : change.row))) return;
    const removed = new Set(changes.flatMap((change) => (change.op === "removeRow" ? change.row : [])));
    const sets = changes.filter((change) => change.op === "set");
    const cellsByRow = new Map<number, Map<number, NewCell | undefined>>();
    for (const { row, column, cell } of sets) cellsByRow.set(row, (cellsByRow.get(row) ?? new Map()).set(column, cell));
    const widthOf = this.widthsAfter(sets, byNumber);
    const isGone = new Set(sets.flatMap(({ column, cell }) => (cell ? [] : column)));
    for (const column of isGone) {
      const isKept = ({ number, cells }: Row) =>
        cellsByRow.get(number)?.has(column) ? cellsByRow.get(number)?.get(column) : cells[column];
      if (rows.some((row) => !removed.has(row.number) && isKept(row))) isGone.delete(column);
    }
    const lineOf = (written: readonly (string | undefined)[], width: number) =>
      Array.from({ length: Math.max(width, written.length) }, (_, i) => written[i] ?? this.speller.empty)
        .filter((_, i) => !isGone.has(i))
        .join(this.separator);

    const edits: TextEdit[] = [];
    for (const row of rows) {
      const cells = cellsByRow.get(row.number);
      if (removed.has(row.number)) edits.push(splice(row.start - this.lineEndBefore(row.start).length, row.end));
      else if (cells || isGone.size > 0 || widthOf(row) > row.cells.length)
        edits.push(...this.replacement(row, lineOf(this.withCells(row, cells), widthOf(row))));
    }
    for (const change of changes) {
      if (change.op !== "insertRow") continue;
      const after = byNumber.get(change.after) as Row;
      const written = change.cells.map((cell, column) => cell && this.speller.spell(cell, column));
      edits.push(insertion(after.end, this.lineEndNear(after) + lineOf(written, widthOf(after))));
    }
    return edits;
  }

  /** Returns the text of a new file that has these rows, and is written as this one is. */
  fileWith(rows: readonly NewRow[]): string {
    const { speller } = this;
    const [first] = this.rows;
    const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
    const lines = rows.map((cells) =>
      Array.from({ length: width }, (_, i) => (cells[i] ? speller.spell(cells[i]) : speller.empty)).join(
        this.separator,
      ),
    );
    // Only a `sep=` line can stand before the first row.
    const start = first?.number === 1 ? this.text.slice(0, first.start) : "";
    return start + lines.map((line) => line + (first ? this.lineEndNear(first) : "\n")).join("");
  }

  /** Returns how many cells a row must have at least. The first row to get a cell in a new column is its header. */
  private widthsAfter(sets: readonly CellChange[], byNumber: ReadonlyMap<number, Row>): (row: Row) => number {
    const used = this.rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
    const added = sets.filter(({ column, cell }) => cell && column >= used);
    const header = byNumber.get(added.reduce((first, { row }) => Math.min(first, row), Number.POSITIVE_INFINITY));
    const width = added.reduce((most, { column }) => Math.max(most, column + 1), 0);
    return ({ cells: { length } }) => (header && length >= header.cells.length ? Math.max(length, width) : length);
  }

  /** Returns the text of each of the row's cells after the changes. A changed cell keeps the spaces around it. */
  private withCells(row: Row, changes: ReadonlyMap<number, NewCell | undefined> = new Map()): (string | undefined)[] {
    const { text, speller } = this;
    const ranges = writtenCellsOf(text, this.separator, row);
    const written: (string | undefined)[] = ranges.map(({ outer }) => text.slice(outer.start, outer.end));
    for (const [column, cell] of changes) {
      const spelled = cell ? speller.spell(cell, column, row.cells[column]) : speller.empty;
      const { outer, inner } = ranges[column] ?? {};
      if (outer && inner)
        written[column] = text.slice(outer.start, inner.start) + spelled + text.slice(inner.end, outer.end);
      else if (cell) written[column] = spelled;
    }
    return written;
  }

  /** Replaces only the part of the row that differs from `line`. */
  private replacement({ start, end }: Row, line: string): TextEdit[] {
    const old = this.text.slice(start, end);
    const most = Math.min(old.length, line.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === line[head]) head += 1;
    while (head + tail < most && old.at(-1 - tail) === line.at(-1 - tail)) tail += 1;
    return old === line ? [] : [splice(start + head, end - tail, line.slice(head, line.length - tail))];
  }

  private lineEndBefore(at: number): string {
    return /\r\n$|[\r\n]$/.exec(this.text.slice(Math.max(0, at - 2), at))?.[0] ?? "";
  }

  /** The last line may have no end, and a line break inside a cell says nothing of the file's line ends. */
  private lineEndNear({ start, end }: Row): string {
    return /^\r\n?|^\n/.exec(this.text.slice(end, end + 2))?.[0] ?? (this.lineEndBefore(start) || "\n");
  }
}
