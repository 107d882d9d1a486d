// Cuts the text of a CSV or TSV file into rows and cells, each with its range. Quotes are RFC 4180's, and a quote that
// does not start its cell is plain text, as in `5" sword`.
import { error, note, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Cell, Row } from "../table/grid.js";

const [TAB, LF, CR, SPACE, QUOTE] = [0x09, 0x0a, 0x0d, 0x20, 0x22];
/** Windows' `copy` ends the files that it joins with Ctrl-Z. */
const END_OF_FILE = "\x1a";

/**
 * A row's range leaves out its line end. A cell's range has its quotes, and not the spaces around it. Only the cells'
 * offsets are kept, since collecting garbage around a node for each would take longer than scanning.
 */
export class RowScanner {
  private readonly text: string;
  private readonly separator: number;
  /** The start and the end of each cell. The end is negated if the cell is in quotes. */
  private offsets = new Int32Array(1024);
  private cellCount = 0;

  constructor(
    private readonly source: SourceText,
    private at: number,
    separator: string,
    private readonly report: Report,
  ) {
    this.text = source.text.endsWith(END_OF_FILE) ? source.text.slice(0, -1) : source.text;
    this.separator = separator.charCodeAt(0);
  }

  /** Returns the rows, or the first `limit` of them. A row has an entry in `cells` for each cell, even an empty one. */
  rows(limit = Number.POSITIVE_INFINITY): Row[] {
    const { text } = this;
    const rows: Row[] = [];
    for (let number = 1; this.at < text.length && rows.length < limit; number += 1) {
      const { at: start, cellCount: first } = this;
      this.scanCell();
      while (this.at < text.length && text.charCodeAt(this.at) === this.separator) {
        this.at += 1;
        this.scanCell();
      }
      if (this.at > start) rows.push(new ScannedRow(this, number, start, this.at, first, this.cellCount - first));
      this.at += text.startsWith("\r\n", this.at) ? 2 : 1;
    }
    return rows;
  }

  /** `index` counts all the cells of the file. */
  cell(index: number): Cell | undefined {
    const start = this.offsets[2 * index] as number;
    const end = this.offsets[2 * index + 1] as number;
    const text = end < 0 ? unquoted(this.text.slice(start + 1, -end - 1)) : this.text.slice(start, end);
    return text === ""
      ? undefined
      : { kind: "text", source: this.source, start, end: Math.abs(end), text, syntax: "cell" };
  }

  /** Notes one cell, and stops at the separator or the line end after it. */
  private scanCell(): void {
    const start = this.skipBlanks(this.at);
    const isQuoted = start < this.text.length && this.text.charCodeAt(start) === QUOTE;
    const end = isQuoted ? this.quoted(start) : this.plain(start);
    if (2 * this.cellCount === this.offsets.length) {
      const grown = new Int32Array(2 * this.offsets.length);
      grown.set(this.offsets);
      this.offsets = grown;
    }
    this.offsets[2 * this.cellCount] = start;
    this.offsets[2 * this.cellCount + 1] = end;
    this.cellCount += 1;
  }

  private plain(start: number): number {
    this.at = this.endOfCell(start);
    let end = this.at;
    while (end > start && this.isBlank(this.text.charCodeAt(end - 1))) end -= 1;
    return end;
  }

  private quoted(start: number): number {
    const { text, source } = this;
    let close = text.indexOf('"', start + 1);
    while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
    const after = this.skipBlanks(close + 1);
    if (close >= 0 && this.endOfCell(after) === after) {
      this.at = after;
      return -(close + 1);
    }
    // In `"Big" sword` the quotes are part of the text. Any other reading of a stray quote could move cells.
    const end = this.plain(start);
    if (close >= 0 && close < end && text.charCodeAt(end - 1) !== QUOTE) return end;
    const hint = 'a cell in quotes ends with one, and has "" for each quote inside it';
    const next = close < 0 ? undefined : note(source.range(close), "text follows the next quote, which is here");
    this.report(error("syntax", source.range(start, start + 1), "this quote does not close its cell", next, hint));
    return end;
  }

  private endOfCell(from: number): number {
    const { text, separator } = this;
    let at = from;
    for (; at < text.length; at += 1) {
      const unit = text.charCodeAt(at);
      if (unit === separator || unit === LF || unit === CR) break;
    }
    return at;
  }

  private skipBlanks(from: number): number {
    let at = from;
    while (at < this.text.length && this.isBlank(this.text.charCodeAt(at))) at += 1;
    return at;
  }

  private isBlank(unit: number): boolean {
    return (unit === SPACE || unit === TAB) && unit !== this.separator;
  }
}

function unquoted(inner: string): string {
  return /["\r]/.test(inner) ? inner.replaceAll('""', '"').replace(/\r\n?/g, "\n") : inner;
}

class ScannedRow implements Row {
  private made: (Cell | undefined)[] | undefined;

  constructor(
    private readonly scanner: RowScanner,
    readonly number: number,
    readonly start: number,
    readonly end: number,
    private readonly firstCell: number,
    readonly width: number,
  ) {}

  get cells(): readonly (Cell | undefined)[] {
    this.made ??= Array.from({ length: this.width }, (_, column) => this.cellAt(column));
    return this.made;
  }

  cellAt(column: number): Cell | undefined {
    return column < this.width ? this.scanner.cell(this.firstCell + column) : undefined;
  }
}
