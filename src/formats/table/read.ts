// Reads a grid into a document: a list with an object for each record. A member's range is the header of its column,
// and its value is the cell. So an error about a name is the same in every row, and is reported once.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { GroupNode, ListNode, Member, Node, ReadOptions, TablePlace } from "../document.js";
import { fieldsOf, type HeaderField, type HeaderValue } from "./fields.js";
import type { Cell, Grid, Row } from "./grid.js";
import { isFilled } from "./header.js";
import { isEcho, type Table, tablesOf } from "./layout.js";
import { TABLE_RULES } from "./rules.js";

/** A table's document keeps the grid and the layout that it was read from, for the editor. */
export interface TableDocument extends ListNode {
  readonly grid: Grid;
  readonly tables: readonly Table[];
  /** The records of all the tables, in order. Each has the range of its rows. */
  readonly items: readonly GroupNode[];
}

export function readTables(grid: Grid, source: SourceText, report: Report, options: ReadOptions): TableDocument {
  const tables = tablesOf(grid, source, report, options);
  const items = tables.flatMap((table) => {
    const reader = new RowReader(table, source, report);
    return table.records.map((rows) => reader.record(rows));
  });
  const keyName = tables.at(-1)?.key.name;
  return { kind: "list", source, start: 0, end: source.text.length, items, keyName, grid, tables };
}

class RowReader {
  private readonly fields: readonly HeaderField[];
  /** True for each column that has the same name as its left neighbour, as under a merged header. */
  private readonly continuesLeft: boolean[] = [];

  constructor(
    private readonly table: Table,
    private readonly source: SourceText,
    report: Report,
  ) {
    this.fields = fieldsOf(table.columns, report);
    for (const [i, { index, name }] of table.columns.entries())
      this.continuesLeft[index] = table.columns[i - 1]?.index === index - 1 && table.columns[i - 1]?.name === name;
  }

  record(rows: readonly Row[]): GroupNode {
    const first = rows[0] as Row;
    const members = this.members(this.fields, first);
    for (let i = 1; i < rows.length; i += 1) this.addLaterRow(members, rows[i] as Row, rows[i - 1] as Row, i);
    const { end } = rows.at(-1) as Row;
    const keyName = this.table.key.name;
    return { kind: "object", rules: TABLE_RULES, source: this.source, start: first.start, end, members, keyName };
  }

  private members(fields: readonly HeaderField[], row: Row): Member[] {
    const members: Member[] = [];
    for (let i = 0; i < fields.length; i += 1) {
      const field = fields[i] as HeaderField;
      const value = this.value(field.value, row);
      if (value) members.push(this.member(field, value, field.place));
    }
    return members;
  }

  private addLaterRow(members: Member[], row: Row, above: Row, number: number): void {
    for (const field of this.fields) {
      const value = field.column.isIgnored && field.value.kind === "cell" ? undefined : this.value(field.value, row);
      if (!value) continue;
      const echoes = onlyEchoes(field.value, row, above);
      // A merged cell gives nothing anew. It can only complete an item that the cells beside it give.
      if (!echoes || field.name.includes("."))
        members.push(this.member(field, value, { row: number, parts: field.place.parts, isEcho: echoes }));
    }
  }

  private member({ name, column, isItem, value: { kind } }: HeaderField, value: Node, place: TablePlace): Member {
    const { source, start, end } = column.cell;
    return { source, start, end, name, value, operator: kind === "cell" ? column.operator : undefined, isItem, place };
  }

  /** Returns undefined if the row has none of the value's cells. */
  private value(value: HeaderValue, row: Row): Node | undefined {
    if (value.kind === "cell") return this.cell(value.column.index, row);
    const { source } = this;
    if (value.kind === "object") {
      const members = this.members(value.fields, row);
      const first = members[0]?.value;
      return first && { kind: "object", rules: TABLE_RULES, source, start: first.start, end: first.end, members };
    }
    const given = value.items.map((item) => this.value(item, row));
    const count = given.findLastIndex(Boolean) + 1;
    const last = given[count - 1];
    if (!last) return undefined;
    const items = given.slice(0, count).map((item) => item ?? gapBefore(last));
    return { kind: "list", source, start: last.start, end: last.end, items };
  }

  private cell(index: number, { cells }: Row): Cell | undefined {
    const cell = cells[index];
    if (!isFilled(cell) || (this.continuesLeft[index] && isEcho(cell, cells[index - 1]))) return undefined;
    return cell.stored ? cell : { ...cell, numbers: this.table.numbers };
  }
}

function onlyEchoes(value: HeaderValue, row: Row, above: Row): boolean {
  if (value.kind === "list") return value.items.every((item) => onlyEchoes(item, row, above));
  if (value.kind === "object") return value.fields.every((field) => onlyEchoes(field.value, row, above));
  const { index } = value.column;
  return !isFilled(row.cells[index]) || isEcho(row.cells[index], above.cells[index]);
}

/** A list in a list is most often a row of a matrix, whose items must not move up into a gap. */
function gapBefore(next: Node): Cell {
  const fault = () => error("wrong-type", next, "a cell before this one in its list is empty", "fill it in");
  return { kind: "text", source: next.source, start: next.start, end: next.start, text: "", syntax: "cell", fault };
}
