// Cuts the text of a CSV or TSV file into rows and cells, each with its range. Quotes are RFC 4180's, and a quote that
// does not start its cell is plain text, as in `5" sword`.
import { error, note, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Cell, Row } from "../table/grid.js";

const [TAB, LF, CR, SPACE, QUOTE] = [0x09, 0x0a, 0x0d, 0x20, 0x22];

/** A row's range leaves out its line end. A cell's range has its quotes, and not the spaces around it. */
export class RowScanner {
  private readonly text: string;
  private readonly separator: number;
  private number = 0;

  constructor(
    private readonly source: SourceText,
    private at: number,
    separator: string,
    private readonly report: Report,
  ) {
    this.text = source.text;
    this.separator = separator.charCodeAt(0);
  }

  /** Returns the next rows, up to `limit` of them. A row has an entry in `cells` for each cell, even an empty one. */
  rows(limit = Number.POSITIVE_INFINITY): Row[] {
    const { text } = this;
    const rows: Row[] = [];
    while (this.at < text.length && rows.length < limit) {
      const start = this.at;
      const cells = [this.cell()];
      while (text.charCodeAt(this.at) === this.separator) {
        this.at += 1;
        cells.push(this.cell());
      }
      this.number += 1;
      if (this.at > start) rows.push({ number: this.number, start, end: this.at, cells });
      this.at += text.charCodeAt(this.at) === CR && text.charCodeAt(this.at + 1) === LF ? 2 : 1;
    }
    return rows;
  }

  /** Reads one cell, and stops at the separator or the line end after it. */
  private cell(): Cell | undefined {
    const start = this.skipBlanks(this.at);
    return this.text.charCodeAt(start) === QUOTE ? this.quoted(start) : this.plain(start);
  }

  private plain(start: number): Cell | undefined {
    const { text } = this;
    this.at = this.endOfCell(start);
    let end = this.at;
    while (end > start && this.isBlank(text.charCodeAt(end - 1))) end -= 1;
    return this.node(start, end, text.slice(start, end));
  }

  private quoted(start: number): Cell | undefined {
    const { text, source } = this;
    let close = text.indexOf('"', start + 1);
    while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
    const after = this.skipBlanks(close + 1);
    if (close >= 0 && this.endOfCell(after) === after) {
      this.at = after;
      const inner = text.slice(start + 1, close);
      return this.node(
        start,
        close + 1,
        /["\r]/.test(inner) ? inner.replaceAll('""', '"').replace(/\r\n?/g, "\n") : inner,
      );
    }
    // In `"Big" sword` the quotes are part of the text. Any other reading of a stray quote could move cells.
    const cell = this.plain(start) as Cell;
    if (close >= 0 && close < cell.end && !cell.text.endsWith('"')) return cell;
    const hint = 'a cell in quotes ends with one, and has "" for each quote inside it';
    const next = close < 0 ? undefined : note(source.range(close), "text follows the next quote, which is here");
    this.report(error("syntax", source.range(start, start + 1), "this quote does not close its cell", next, hint));
    return cell;
  }

  private node(start: number, end: number, text: string): Cell | undefined {
    return text === "" ? undefined : { kind: "text", source: this.source, start, end, text, syntax: "cell" };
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
    while (this.isBlank(this.text.charCodeAt(at))) at += 1;
    return at;
  }

  private isBlank(unit: number): boolean {
    return (unit === SPACE || unit === TAB) && unit !== this.separator;
  }
}
