// A `CellPlan` holds the cells that one change writes. Plans become changes of the grid only once all are known, since
// many records may need the same new column, and two changes may fall in the text of one cell.
import { applyEdits, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { ColumnPath, NewColumn } from "./edit-columns.js";
import type { EditedTable, FoundCell } from "./edit-table.js";
import type { Cell, GridChange, NewCell, Row } from "./grid.js";
import { isFilled } from "./header.js";

/** If `below` is not 0, the cell is in a new row, which is that many rows below `row`. */
export interface CellAddress {
  readonly row: Row;
  readonly below: number;
  readonly column: ColumnPath | NewColumn | { readonly index: number };
}

interface PlannedCell extends CellAddress {
  readonly cell: NewCell | undefined;
}

/** An edit of a cell's text, whose offsets count from the start of that text. */
interface PlannedPart extends TextEdit {
  readonly row: Row;
  readonly column: number;
}

export class CellPlan {
  readonly cells = new Map<string, PlannedCell>();
  readonly parts: PlannedPart[] = [];
  readonly removedRows: Row[] = [];
  /** A header goes if its column is one of these, and is left with no value. */
  readonly droppedColumns: number[] = [];
  /** This is false once the plan has met a value that no cell can hold. */
  isPossible = true;

  constructor(readonly table: EditedTable) {}

  set(address: CellAddress, cell: NewCell | undefined): void {
    this.cells.set(idOf(address), { ...address, cell });
  }

  /** Returns the text that a cell has so far. */
  textAt(address: CellAddress): string {
    const planned = this.cells.get(idOf(address));
    return (planned ? planned.cell : oldCellAt(address))?.text ?? "";
  }

  setPart({ row, column }: Pick<FoundCell, "row" | "column">, edit: TextEdit): void {
    this.parts.push({ ...edit, row, column: column.index });
  }

  /** Returns a text that is the same for plans that write the same. */
  fingerprint(): string {
    const cells = Array.from(this.cells, ([id, { cell }]) => [id, cell?.text, cell?.stored]);
    return JSON.stringify([cells, this.parts.map(({ text }) => text)]);
  }
}

function idOf({ row, below, column }: CellAddress): string {
  return `${row.number} ${below} ${"index" in column ? column.index : `${column.nth} ${column.name}`}`;
}

function oldCellAt({ row, below, column }: CellAddress): Cell | undefined {
  return below === 0 && "index" in column ? row.cells[column.index] : undefined;
}

/** Returns the changes that carry out these plans for one table, or undefined if two of them conflict. */
export function gridChangesOf(
  { layout, storesTypes }: EditedTable,
  plans: readonly CellPlan[],
): GridChange[] | undefined {
  const cells = new Map<Row, Map<number, NewCell | undefined>>();
  let conflicts = false;
  const set = (row: Row, column: number, cell: NewCell | undefined) => {
    const inRow = cells.get(row) ?? new Map<number, NewCell | undefined>();
    conflicts ||= inRow.has(column) && inRow.get(column)?.text !== cell?.text;
    cells.set(row, inRow.set(column, cell));
  };
  const indexOf = columnAllocator(layout.sheet.rows, (column, text) => set(layout.header, column, { text }));

  const insertions: GridChange[] = [];
  for (const plan of plans) {
    const newRows = new Map<Row, (NewCell | undefined)[][]>();
    for (const { row, below, column, cell } of plan.cells.values()) {
      if (below === 0 && (cell || "index" in column)) set(row, indexOf(column), cell);
      if (below === 0 || !cell) continue;
      const added = newRows.get(row) ?? [];
      newRows.set(row, added);
      added[below] ??= [];
      added[below][indexOf(column)] = cell;
    }
    for (const [{ number }, added] of newRows)
      for (const row of added.filter(Boolean))
        insertions.push({ op: "insertRow", after: number, cells: Array.from(row) });
  }
  for (const { row, column, text } of editedTexts(plans.flatMap(({ parts }) => parts))) {
    conflicts ||= text === undefined;
    set(row, column, text ? { text } : undefined);
  }

  const hasValue = (row: Row, column: number) =>
    cells.get(row)?.has(column) ? !!cells.get(row)?.get(column) : isFilled(row.cells[column]);
  for (const column of new Set(plans.flatMap(({ droppedColumns }) => droppedColumns)))
    if (!layout.records.some((rows) => rows.some((row) => hasValue(row, column))))
      set(layout.header, column, undefined);

  const removed = new Set(plans.flatMap(({ removedRows }) => removedRows));
  const changes: GridChange[] = [];
  for (const [row, inRow] of cells) {
    // A row with no key goes with the last item that it gave.
    if (![...row.cells.keys(), ...inRow.keys()].some((column) => hasValue(row, column))) removed.add(row);
    for (const [column, cell] of removed.has(row) ? [] : inRow) {
      const old = row.cells[column];
      if (old?.text !== cell?.text || (storesTypes && old?.stored !== cell?.stored))
        changes.push({ op: "set", row: row.number, column, cell });
    }
  }
  for (const { number } of removed) changes.push({ op: "removeRow", row: number });
  return conflicts ? undefined : changes.concat(insertions);
}

/** Returns a function that gives a column's index. New columns go to the right of all that the sheet holds. */
function columnAllocator(rows: readonly Row[], onAdded: (index: number, name: string) => void) {
  const indexesByName = new Map<string, number[]>();
  let next: number | undefined;
  return (column: CellAddress["column"]): number => {
    if ("index" in column) return column.index;
    const indexes = indexesByName.get(column.name) ?? [];
    indexesByName.set(column.name, indexes);
    next ??= rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
    for (; indexes.length < column.count; next += 1) {
      indexes.push(next);
      onAdded(next, column.name);
    }
    return indexes[column.nth] as number;
  };
}

/** Gives each cell's text after the edits in it, which is undefined if they overlap. Equal edits count once. */
function editedTexts(parts: readonly PlannedPart[]) {
  const byCell = new Map<string, Map<string, PlannedPart>>();
  for (const part of parts) {
    const id = `${part.row.number} ${part.column}`;
    byCell.set(id, (byCell.get(id) ?? new Map()).set(`${part.start} ${part.end} ${part.text}`, part));
  }
  return Array.from(byCell.values(), (distinct) => {
    const edits = [...distinct.values()];
    const { row, column } = edits[0] as PlannedPart;
    return { row, column, text: applyEdits(row.cells[column]?.text ?? "", edits) };
  });
}

/** Returns the edit that replaces a found node in the text of its cell. */
export function partEdit({ node }: Pick<FoundCell, "node">, text: string): TextEdit {
  const start = node.inText ?? 0;
  return splice(start, start + node.text.length, text);
}
