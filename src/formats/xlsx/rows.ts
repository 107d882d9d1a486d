// Reads the lines of a workbook's text as rows. Only the cells' offsets are kept, and a cell's node is made when it is
// asked for, since keeping a node for each would cost more than reading the workbook.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import type { Cell, Row } from "../table/grid.js";
import { MERGED_MARK, SEPARATOR, storedTypeOf, textOfToken, visitTokens } from "./text-syntax.js";
import type { RowLine } from "./workbook-text.js";

export function rowsOf(source: SourceText, lines: readonly RowLine[]): Row[] {
  return lines.map((line) => new LineRow(source, line));
}

class LineRow implements Row {
  readonly number: number;
  readonly start: number;
  readonly end: number;
  /** The start and the end of each cell's token, at twice its column and the index after that. */
  private readonly offsets: (number | undefined)[] = [];
  private made: (Cell | undefined)[] | undefined;

  constructor(
    private readonly source: SourceText,
    { number, start, end, labelEnd }: RowLine,
  ) {
    this.number = number;
    this.start = Math.min(start + labelEnd + SEPARATOR.length, end);
    this.end = end;
    visitTokens(source.text.slice(start, end), labelEnd, (column, from, to) => {
      if (from === to) return;
      this.offsets[2 * column] = start + from;
      this.offsets[2 * column + 1] = start + to;
    });
  }

  get width(): number {
    return this.offsets.length / 2;
  }

  get cells(): readonly (Cell | undefined)[] {
    if (this.made) return this.made;
    // The array has holes, so a cell far to the right takes no more memory than another.
    const cells: (Cell | undefined)[] = [];
    for (const index of Object.keys(this.offsets).map(Number))
      if (index % 2 === 0) cells[index / 2] = this.cellAt(index / 2);
    this.made = cells;
    return cells;
  }

  cellAt(column: number): Cell | undefined {
    const { source } = this;
    const start = this.offsets[2 * column];
    const end = this.offsets[2 * column + 1];
    if (start === undefined || end === undefined) return undefined;
    const token = source.text.slice(start, end);
    const text = textOfToken(token);
    const stored = storedTypeOf(token);
    const fault = token[0] === "#" || token[0] === "=" ? faultAt({ source, start, end }, token) : undefined;
    const isMerged = source.text[start - 1] === MERGED_MARK;
    return { kind: "text", source, start, end, text, syntax: "cell", stored, fault, isMerged };
  }
}

function faultAt(range: SourceRange, token: string): () => Diagnostic {
  const [message, hint] = token.startsWith("#")
    ? [`this cell shows the error ${token}`, "mend its formula, or type a value in its place"]
    : ["this cell's formula has never been calculated", "open the workbook in Excel or LibreOffice, and save it"];
  return () => error("unreadable", range, message, hint);
}
