// Reads a grid into a document: a list with an object for each record. A member's range is the header of its column,
// and its value is the cell. So an error about a name is the same in every row, and is reported once.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { GroupNode, ListNode, Member, Node, NumberStyle, RowCells, TablePlace } from "../document.js";
import type { ReadOptions } from "../read-options.js";
import type { Column } from "./columns.js";
import { fieldsOf, type HeaderField, type HeaderValue } from "./fields.js";
import type { Cell, Grid, Row } from "./grid.js";
import { filledCell } from "./header.js";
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
    return table.records.map((rows) => new TableRecord(reader, rows));
  });
  const keyName = tables.at(-1)?.key.name;
  return { kind: "list", source, start: 0, end: source.text.length, items, keyName, grid, tables };
}

/** A record makes its members only if they are asked for, since most rows are bound straight from their cells. */
class TableRecord implements GroupNode, RowCells {
  readonly kind = "object";
  readonly rules = TABLE_RULES;
  readonly source: SourceText;
  readonly start: number;
  readonly end: number;
  readonly keyName: string;
  private made: Member[] | undefined;

  constructor(
    private readonly reader: RowReader,
    private readonly rows: readonly Row[],
  ) {
    this.source = reader.source;
    this.start = (rows[0] as Row).start;
    this.end = (rows[rows.length - 1] as Row).end;
    this.keyName = reader.table.key.name;
  }

  get members(): readonly Member[] {
    this.made ??= this.reader.membersOf(this.rows);
    return this.made;
  }

  get header(): GroupNode {
    return this.reader.header;
  }

  get cells(): RowCells | undefined {
    return this.rows.length === 1 ? this : undefined;
  }

  valueAt(index: number): Node | undefined {
    return this.reader.value((this.reader.fields[index] as HeaderField).value, this.rows[0] as Row);
  }

  membersAt(indexes: readonly number[]): Member[] {
    const { reader } = this;
    return reader.members(
      indexes.map((index) => reader.fields[index] as HeaderField),
      this.rows[0] as Row,
    );
  }
}

class RowReader {
  readonly fields: readonly HeaderField[];
  readonly header: GroupNode;
  /** True for each column that has the same name as its left neighbour, as under a merged header. */
  private readonly continuesLeft: boolean[] = [];
  private readonly numbers: NumberStyle[] = [];

  constructor(
    readonly table: Table,
    readonly source: SourceText,
    report: Report,
  ) {
    this.fields = fieldsOf(table.columns, report);
    const members = this.fields.map((field) => this.member(field, headingOf(field), field.place));
    const [start, end] = [table.columns[0]?.cell.start ?? 0, table.columns.at(-1)?.cell.end ?? 0];
    this.header = { kind: "object", rules: TABLE_RULES, source, start, end, members };
    for (const { index } of table.columns) this.numbers[index] = table.numbers.ofColumn(index);
    for (const [i, { index, name }] of table.columns.entries())
      this.continuesLeft[index] = table.columns[i - 1]?.index === index - 1 && table.columns[i - 1]?.name === name;
  }

  membersOf(rows: readonly Row[]): Member[] {
    const members = this.members(this.fields, rows[0] as Row);
    for (let i = 1; i < rows.length; i += 1) this.addLaterRow(members, rows[i] as Row, rows[i - 1] as Row, i);
    return members;
  }

  members(fields: readonly HeaderField[], row: Row): Member[] {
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
  value(value: HeaderValue, row: Row): Node | undefined {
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

  private cell(index: number, row: Row): Cell | undefined {
    const cell = filledCell(row, index);
    if (!cell || (cell.isMerged && this.continuesLeft[index] && isEcho(cell, row.cells[index - 1]))) return undefined;
    if (cell.stored || cell.fault) return cell;
    const { source, start, end, text, isMerged } = cell;
    return { kind: "text", source, start, end, text, syntax: "cell", isMerged, numbers: this.numbers[index] };
  }
}

/** Returns the header's text for a field. For an item of several columns, that is all their names. */
function headingOf({ column, value }: HeaderField): Cell {
  return {
    ...column.cell,
    text: columnsOf(value)
      .map(({ name }) => name)
      .join("."),
  };
}

function columnsOf(value: HeaderValue): Column[] {
  if (value.kind === "cell") return [value.column];
  return value.kind === "list"
    ? value.items.flatMap(columnsOf)
    : value.fields.flatMap((field) => columnsOf(field.value));
}

function onlyEchoes(value: HeaderValue, row: Row, above: Row): boolean {
  return columnsOf(value).every(
    ({ index }) => !filledCell(row, index) || isEcho(filledCell(row, index), filledCell(above, index)),
  );
}

/** A list in a list is most often a row of a matrix, whose items must not move up into a gap. */
function gapBefore(next: Node): Cell {
  const fault = () => error("wrong-type", next, "a cell before this one in its list is empty", "fill it in");
  return { kind: "text", source: next.source, start: next.start, end: next.start, text: "", syntax: "cell", fault };
}
