// Holds the text of a source file, and converts offsets in it to lines and columns. The lines are indexed on first use,
// because most files have no diagnostic and never need them.

/** A part of a text, given by offsets. `end` is just past the last character. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A range, with the text that it is in. */
export interface SourceRange extends Range {
  readonly source: SourceText;
  /** The offset at which the same name is written again, as in an XML end tag. A replacement changes both. */
  readonly repeatedAt?: number | undefined;
  /** The offset of the alias that repeats this text elsewhere in the file, if the text was reached through one. */
  readonly aliasAt?: number | undefined;
}

/** A cell of a workbook. Its `line` is the number of its row, and its `column` counts from 1. */
export interface CellPlace {
  readonly sheet: string;
  readonly cell: string;
  readonly line: number;
  readonly column: number;
  /** The offset at which the cells of its row start. */
  readonly rowStart: number;
}

export class SourceText {
  private lineStarts: number[] | undefined;

  /** `file` is relative to bake.json. `text` keeps its line ends, and has no byte-order mark. */
  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  range(start: number, end = start): SourceRange {
    return { source: this, start, end };
  }

  /** Returns the line that holds `offset`: its number, counted from 1, and its range without the line end. */
  lineAt(offset: number): { number: number; start: number; end: number } {
    const starts = this.starts();
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    const start = starts[low] as number;
    let end = starts[low + 1] ?? this.text.length;
    while (end > start && (this.text[end - 1] === "\n" || this.text[end - 1] === "\r")) end -= 1;
    return { number: low + 1, start, end };
  }

  /** Returns the offset at which a line starts. Lines count from 1. */
  startOfLine(number: number): number {
    return this.starts()[number - 1] ?? this.text.length;
  }

  /** Returns the cell that holds `offset`. Only the text of a workbook has cells. */
  cellAt(_offset: number): CellPlace | undefined {
    return undefined;
  }

  /** Returns the range from a position to the end of its line, or in a workbook that of its cell. */
  rangeFrom(line: number, column: number, _sheet?: string): Range {
    const lineStart = this.startOfLine(line);
    const { end } = this.lineAt(lineStart);
    return { start: Math.min(lineStart + Math.max(0, column - 1), end), end };
  }

  private starts(): number[] {
    if (!this.lineStarts) {
      this.lineStarts = [0];
      for (const lineEnd = /\r\n?|\n/g; lineEnd.test(this.text); ) this.lineStarts.push(lineEnd.lastIndex);
    }
    return this.lineStarts;
  }
}
