// Writes the text of a CSV cell. Some programs quote only what they must, some every string and some every cell, so a
// new cell is quoted if it needs to be, or if those around it are.
import type { Range } from "../../diagnostics/source-text.js";
import type { Cell, NewCell, Row } from "../table/grid.js";

/** The file's style is taken from this many of its last rows. */
const SAMPLED_ROWS = 200;
const NUMBER_OR_BOOLEAN = /^(?:[+-]?[\d.,]*\d(?:e[+-]?\d+)?%?|true|false)$/i;

/** `outer` is all that lies between a cell's separators, and `inner` is that without the spaces at its ends. */
export interface WrittenCell {
  readonly outer: Range;
  readonly inner: Range;
}

/** Returns where each of a row's cells is written, the empty ones included. */
export function writtenCellsOf(text: string, separator: string, row: Row): WrittenCell[] {
  let start = row.start;
  return row.cells.map((cell, i) => {
    const end = i === row.cells.length - 1 ? row.end : text.indexOf(separator, cell?.end ?? start);
    const outer = { start, end };
    const quotes = cell ? -1 : text.slice(start, end).indexOf('""');
    const inner = cell ?? (quotes < 0 ? { start: end, end } : { start: start + quotes, end: start + quotes + 2 });
    start = end + separator.length;
    return { outer, inner };
  });
}

export function inQuotes(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

export class CellSpeller {
  /** The sampled rows, from the last upwards. */
  private readonly sample: readonly Row[];
  private readonly quotesByKind = new Map<string, boolean>();
  private emptyText: string | undefined;

  constructor(
    private readonly text: string,
    private readonly separator: string,
    rows: readonly Row[],
  ) {
    this.sample = rows.slice(-SAMPLED_ROWS).reverse();
  }

  /** The text of an empty cell, which is `""` in some files that quote every cell. */
  get empty(): string {
    const isAllQuoted = (row: Row) =>
      writtenCellsOf(this.text, this.separator, row).every(({ inner }) => this.text[inner.start] === '"');
    const rows = this.sample;
    // A file that has only strings may quote them as such, and still leave its empty cells bare.
    const showsIt = ({ cells }: Row) => cells.some((cell) => !cell || NUMBER_OR_BOOLEAN.test(cell.text));
    this.emptyText ??= rows.every(isAllQuoted) && rows.some(showsIt) ? '""' : "";
    return this.emptyText;
  }

  /** `old` is the cell that is replaced. */
  spell({ text, copyOf }: NewCell, column?: number, old?: Cell): string {
    if (copyOf) return this.text.slice(copyOf.start, copyOf.end);
    const isQuoted =
      this.needsQuotes(text) || (old && this.showsStyle(old) ? this.isQuoted(old) : this.usuallyQuotes(text, column));
    return isQuoted ? inQuotes(text) : text;
  }

  /** Goes by a cell that holds the same kind of value: in this column, or else anywhere. */
  private usuallyQuotes(text: string, column = -1): boolean {
    const isString = !NUMBER_OR_BOOLEAN.test(text);
    const kind = `${column} ${isString}`;
    const known = this.quotesByKind.get(kind);
    if (known !== undefined) return known;
    const isAlike = (cell: Cell | undefined) => this.showsStyle(cell) && NUMBER_OR_BOOLEAN.test(cell.text) !== isString;
    const like =
      this.sample.find(({ cells }) => isAlike(cells[column]))?.cells[column] ??
      this.sample.find(({ cells }) => cells.some(isAlike))?.cells.find(isAlike);
    const quotes = like ? this.isQuoted(like) : this.empty !== "";
    this.quotesByKind.set(kind, quotes);
    return quotes;
  }

  /** A cell that cannot do without quotes does not show whether its author likes them. */
  private showsStyle(cell: Cell | undefined): cell is Cell {
    return !!cell && !this.needsQuotes(cell.text);
  }

  private needsQuotes(text: string): boolean {
    return text.includes(this.separator) || /["\r\n]|^[ \t]|[ \t]$/.test(text);
  }

  private isQuoted({ start }: Cell): boolean {
    return this.text[start] === '"';
  }
}
