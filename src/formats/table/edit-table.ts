// An `EditedTable` answers what an edit asks of one table: in which cells a value is written, and how the other rows
// write theirs. Each answer that takes a pass over the rows is kept, since one edit may change thousands of records.
import { isGroup, type Node, type TextNode, type WrittenValue } from "../document.js";
import { lastStartingBy } from "../sorted-search.js";
import { ColumnGroup, type ColumnPath, columnPathsOf } from "./edit-columns.js";
import type { Cell, Row } from "./grid.js";
import { isFilled } from "./header.js";
import type { Table } from "./layout.js";

/** A cell, with the node in it that was asked for: the whole cell, or an item that was split from its text. */
export interface FoundCell {
  readonly row: Row;
  readonly column: ColumnPath;
  readonly cell: Cell;
  readonly node: TextNode;
}

const WITH_DECIMAL_MARK = /^[+-]?\d+([.,])\d+\s?%?$/;

export class EditedTable {
  readonly root: ColumnGroup;
  private keylessColumns: ReadonlySet<number> | undefined;
  private dateColumns: ReadonlySet<number> | undefined;
  private mark: string | undefined;

  /** `storesTypes` is true in a workbook. */
  constructor(
    readonly layout: Omit<Table, "key">,
    readonly storesTypes: boolean,
  ) {
    this.root = new ColumnGroup(columnPathsOf(layout.columns));
  }

  /** Returns the rows of the record that holds this offset. */
  rowsAt(offset: number): readonly Row[] {
    const { records } = this.layout;
    return records[lastStartingBy(records, offset, ([first]) => (first as Row).start)] ?? [];
  }

  /** Returns the cells that give a value, from the top row down. */
  cellsOf({ node, members, splitFrom }: WrittenValue): FoundCell[] {
    const nodes = splitFrom || members.length === 0 ? [node] : members.map(({ value }) => value);
    const found = nodes.flatMap(textsIn).flatMap((text) => this.find(text) ?? []);
    return found.sort((a, b) => a.row.number - b.row.number);
  }

  /** Returns whether some row with no key has a value in one of these columns. */
  hasKeylessRowsIn(columns: readonly ColumnPath[]): boolean {
    this.keylessColumns ??= columnsWith(
      this.layout.records.flatMap((rows) => rows.slice(1)),
      isFilled,
    );
    return columns.some(({ index, isIgnored }) => !isIgnored && this.keylessColumns?.has(index));
  }

  hasDatesIn(column: number): boolean {
    this.dateColumns ??= columnsWith(this.layout.records.flat(), (cell) => cell?.stored === "date");
    return this.dateColumns.has(column);
  }

  /** A file that is divided by `;` may have decimal points all the same, and then new numbers get one too. */
  get decimalMark(): string {
    const { numbers, records } = this.layout;
    if (numbers.isStated || numbers.decimal === ".") return numbers.decimal;
    if (this.mark !== undefined) return this.mark;
    const marks = records
      .flat()
      .flatMap(({ cells }) => cells.map((cell) => WITH_DECIMAL_MARK.exec(cell?.text ?? "")?.[1]));
    const count = (mark: string) => marks.filter((each) => each === mark).length;
    this.mark = count(".") > count(",") ? "." : ",";
    return this.mark;
  }

  private find(node: TextNode): FoundCell | undefined {
    const rows = this.rowsAt(node.start);
    const row = rows[lastStartingBy(rows, node.start, ({ start }) => start)];
    const column = this.root.columns.find(({ index }) => {
      const cell = row?.cells[index];
      return cell && cell.start <= node.start && node.end <= cell.end;
    });
    return row && column && { row, column, cell: row.cells[column.index] as Cell, node };
  }
}

function textsIn(node: Node): TextNode[] {
  if (node.kind === "list") return node.items.flatMap(textsIn);
  if (isGroup(node)) return node.members.flatMap(({ value }) => textsIn(value));
  return node.kind === "text" ? [node] : [];
}

function columnsWith(rows: readonly Row[], accepts: (cell: Cell | undefined) => boolean): Set<number> {
  const columns = new Set<number>();
  for (const { cells } of rows) for (const [index, cell] of cells.entries()) if (accepts(cell)) columns.add(index);
  return columns;
}
