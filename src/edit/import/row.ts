// An `ImportedRow` reads one row's cells over the value that the designer started from. What the row has no column for,
// and each cell that means what it meant then, keeps that value.
import { cellOf, readCell, UnreadableCell } from "../../analysis/export/cell-values.js";
import { isFilled, shownIn } from "../../analysis/export/columns.js";
import { joinText } from "../../analysis/export/long-cells.js";
import { type Diagnostic, error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { SavedTable } from "../../formats/spreadsheet.js";
import type { Row } from "../../formats/table/grid.js";
import { isSame } from "../../repo/equality.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { withValue } from "../paths.js";
import {
  type ColumnNode,
  columnsBelow,
  type ImportedColumn,
  type ImportedColumns,
  isSpreadList,
  type NamedColumn,
} from "./columns.js";
import { isRetyped, roundingOf, storedValueOf } from "./saved-cells.js";

/** What all the rows of one import share. */
export interface ImportedTable extends SavedTable {
  readonly isWorkbook: boolean;
  readonly columns: ImportedColumns;
  readonly report: Report;
}

export class ImportedRow {
  /** The columns in which the designer has changed this row. */
  readonly edited = new Set<NamedColumn>();
  hasErrors = false;

  constructor(
    private readonly table: ImportedTable,
    private readonly row: Row,
  ) {}

  get isBlank(): boolean {
    const { key, parents, values } = this.table.columns;
    return [key, parents, ...values].every((column) => !column || this.isEmpty(column));
  }

  isEmpty({ indexes }: NamedColumn): boolean {
    return indexes.every((index) => !this.row.cells[index]?.text.trim());
  }

  rangeOf({ indexes: [index = 0] }: NamedColumn = this.table.columns.key): SourceRange {
    return this.table.rangeOf(this.row, index);
  }

  /** Reports an error of this row, after which none of its changes is tried. */
  refuse(...parts: Parameters<typeof error>): undefined {
    return this.reportError(error(...parts));
  }

  reportError(diagnostic: Diagnostic): undefined {
    this.hasErrors = true;
    this.table.report(diagnostic);
  }

  /** Returns a cell's text, or undefined after reporting that it has none, as a formula that failed has not. */
  textOf(column: NamedColumn): string | undefined {
    const cells = column.indexes.map((index) => this.row.cells[index]);
    const fault = cells.find((cell) => cell?.fault)?.fault;
    if (fault) return this.reportError(fault());
    const message = `${quote(column.header)} is cut over several cells, which no longer fit together`;
    return joinText(cells.map((cell) => cell?.text ?? "")) ?? this.refuse("syntax", this.rangeOf(column), message);
  }

  /** Returns the value that the row shows. Each part that is as in `base` is that very part. */
  valueOver(base: unknown): unknown {
    const { tree } = this.table.columns;
    const value = this.read(tree, base);
    if (value !== undefined) return value;
    if (tree.column?.isOuter !== false) return isSpreadList(tree) ? [] : {};
    this.refuse("wrong-type", this.rangeOf(tree.column), "this asset is empty, and its type needs a value");
    return base ?? INVALID;
  }

  /** Returns the cell that gives the value at a path, or else one near it. A changed cell comes before the others. */
  locate(path: Path): SourceRange {
    let node = this.table.columns.tree;
    for (const step of path) {
      const inner = isSpreadList(node) ? this.itemsOf(node)[Number(step)] : node.inner.get(step);
      if (!inner) break;
      node = inner;
    }
    const columns = node === this.table.columns.tree && node.inner.size > 0 ? [] : columnsBelow(node);
    return this.rangeOf(columns.find((column) => this.edited.has(column)) ?? columns[0]);
  }

  /** Returns the nodes of a list's items in the row. An item whose cells are all empty is no item. */
  private itemsOf(list: ColumnNode): ColumnNode[] {
    const items = [...list.inner].sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => item);
    return items.filter((item) => columnsBelow(item).some((column) => !this.isEmpty(column)));
  }

  private read(node: ColumnNode, base: unknown): unknown {
    const { column, inner } = node;
    if (column && !column.isOuter) return this.readColumn(column, base);
    const isList = isSpreadList(node);
    const container = (isList ? Array.isArray(base) : isMembers(base)) ? base : undefined;
    const parts = Array.from(inner, ([step, each]) => [step, this.read(each, childOf(container, step))] as const);
    const changed = parts.filter(([step, value]) => value !== childOf(container, step));
    const shown = shownIn({ isOuter: true }, base);
    const outer = column ? this.readColumn(column, shown) : shown;
    if (changed.length === 0 && outer === shown) return base;

    const built = isList
      ? withItems((container ?? []) as unknown[], changed)
      : changed.reduce((object, [step, value]) => withValue(object, [step], value), container);
    if (!isFilled(built)) return outer;
    if (column && outer !== shown && outer !== undefined) {
      const message = `${quote(column.header)} says that there is nothing in this value, and other cells give it something`;
      this.refuse("repeated-field", this.rangeOf(column), message, "empty this cell, or those");
    }
    return built;
  }

  private readColumn(column: ImportedColumn, base: unknown): unknown {
    const { isWorkbook, numbers } = this.table;
    const text = this.textOf(column);
    if (text === undefined) return base ?? INVALID;
    const cell = this.row.cells[column.indexes[0] ?? 0];
    // Texts are compared before values, since a value that breaks its schema may not read back as itself.
    const exported = cellOf(base, column.shape, isWorkbook)?.text ?? "";
    if (exported === (cell?.stored === "boolean" ? text.toLowerCase() : text)) return base;
    const value = storedValueOf(cell, column.shape) ?? readCell(text, column.shape, numbers);
    if (!(value instanceof UnreadableCell) && isSame(value, base)) return base;
    const range = this.rangeOf(column);
    if (!isWorkbook && isRetyped(base, text, value)) {
      const message = `${quote(text)} looks like what a spreadsheet makes of ${quote(base)}, so it is not imported`;
      this.table.report(warning("ambiguous-text", range, message, "if you do mean it, put it in double quotes"));
      return base;
    }
    this.edited.add(column);
    const problem = value instanceof UnreadableCell ? value : roundingOf(cell, column.shape);
    if (!problem) return value;
    this.refuse("wrong-type", range, `${quote(column.header)} ${problem.message}`, problem.hint);
    return base ?? INVALID;
  }
}

function withItems(list: readonly unknown[], changed: readonly (readonly [string | number, unknown])[]): unknown[] {
  const items = [...new Map<string | number, unknown>([...list.entries(), ...changed])];
  return items.sort(([a], [b]) => Number(a) - Number(b)).flatMap(([, item]) => (item === undefined ? [] : [item]));
}
