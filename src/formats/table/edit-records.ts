// Makes the rows of new records: a copy of another, the first of its table, or the first of a new file.

import type { NewValue } from "../edit.js";
import type { ReadOptions } from "../read-options.js";
import { type CellPlan, gridChangesOf } from "./edit-plan.js";
import { EditedTable } from "./edit-table.js";
import { CellWriter, type TableStyle } from "./edit-writer.js";
import { copyOf, type GridChange, type NewRow, type Row } from "./grid.js";
import { isEcho } from "./layout.js";
import { numberStyleOf } from "./numbers.js";

/** Copies a record's rows, with the cells that are not read, such as notes. The copy has no merged cells. */
export function planCopy(plan: CellPlan, rows: readonly Row[]): void {
  const names = new Map(plan.table.layout.columns.map(({ index, name }) => [index, name]));
  for (const [i, { cells }] of rows.entries()) {
    for (const [index, cell] of cells.entries()) {
      const name = names.get(index);
      // A cell that is merged with the one above only counts as a part of an item.
      const repeatsAbove = isEcho(cell, rows[i - 1]?.cells[index]) && !name?.includes(".");
      const repeatsLeft = isEcho(cell, cells[index - 1]) && (name === undefined || name === names.get(index - 1));
      if (cell && !cell.fault && !repeatsAbove && !repeatsLeft)
        plan.set({ row: rows.at(-1) as Row, below: i + 1, column: { index } }, copyOf(cell));
    }
  }
}

/** A table with no record may still have comments and skipped rows below its header. */
export function rowBeforeFirstRecord({ layout: { sheet, header } }: EditedTable): Row {
  return sheet.rows.findLast(({ cells }) => cells.some(Boolean)) ?? header;
}

/** Returns the reason to give if these changes do not read back, and move a row that is skipped by its number. */
export function whySkipsMove(changes: readonly GridChange[], { table }: ReadOptions): string | undefined {
  const firstMoved = changes.reduce(
    (first, change) => (change.op === "set" ? first : Math.min(first, "after" in change ? change.after : change.row)),
    Number.POSITIVE_INFINITY,
  );
  const moved = [table?.skip ?? []].flat().find((number) => number > firstMoved);
  if (moved === undefined) return undefined;
  return `row ${moved} would move, and "table.skip" names it by its number; mark it as a "table.comment" instead`;
}

/** Returns the rows of a new table with one record, or undefined if the style cannot hold that record. */
export function newTableRows(
  record: NewValue,
  like: EditedTable | undefined,
  style: TableStyle,
  storesTypes: boolean,
  { table: options = {} }: ReadOptions,
): NewRow[] | undefined {
  const header = like?.layout.header ?? { number: 1, start: 0, end: 0, cells: [] };
  const sheet = { name: undefined, isHidden: false, rows: [header] };
  const numbers = numberStyleOf({ decimal: options.separator === ";" ? "," : "." }, options, []);
  const table = new EditedTable({ columns: [], records: [], numbers, ...like?.layout, sheet, header }, storesTypes);
  const writer = new CellWriter(table, style);
  // Without a `key` option the first column holds the key, so the directives go after the fields.
  const fields =
    record.kind === "object" ? record.fields.toSorted((a, b) => Number(!!a.parents) - Number(!!b.parents)) : [];
  writer.value({ kind: "object", fields }, writer.recordArea([header], 1));
  const changes = writer.plan.isPossible ? gridChangesOf(table, [writer.plan]) : undefined;
  if (!changes) return undefined;

  const names = Array.from(header.cells, (cell) => cell && copyOf(cell));
  for (const change of changes) if (change.op === "set") names[change.column] = change.cell;
  // The source's options count rows, so blank ones stand in for those that it skips.
  const skipped = new Set([options.skip ?? []].flat());
  const rows: NewRow[] = [];
  for (const cells of [names, ...changes.flatMap((change) => (change.op === "insertRow" ? [change.cells] : []))]) {
    while (skipped.has(rows.length + 1) || rows.length + 1 < (options.header ?? 0)) rows.push([]);
    rows.push(cells);
  }
  return rows;
}
