// A `CellWriter` spreads values over the cells of a table, in the columns that the header has for them or else in new
// ones. It only makes a plan, which the caller tries and reads back.
import { splitAtCommas } from "../brackets.js";
import type { WrittenValue } from "../document.js";
import type { ValueChain } from "../edit.js";
import { byName, type NewField, type NewList, type NewOperators, type NewValue } from "../edit.js";
import { type ColumnKind, type ColumnPath, isSameStep } from "./edit-columns.js";
import { type CellAddress, CellPlan } from "./edit-plan.js";
import { ScalarWriter } from "./edit-scalars.js";
import { indexedSlots, itemArea, type Slots, slotOf, slotsFor, slotsLike, type ValueArea } from "./edit-slots.js";
import type { EditedTable, FoundCell } from "./edit-table.js";
import type { NewCell, Row } from "./grid.js";

export interface TableStyle {
  /** Numbers are written as `ScalarWriter` says, and an object's name is matched only in its own letter case. */
  readonly isPlain: boolean;
  /** Every list gets a column for each item, as in `tags[0]`. */
  readonly isIndexed: boolean;
}

/** The styles to try, from the one that follows the table most closely. */
export const STYLES: readonly TableStyle[] = [false, true].flatMap((isIndexed) =>
  [false, true].map((isPlain) => ({ isPlain, isIndexed })),
);

/** Writes an item in an area, and returns the number of rows that it takes. */
export type ItemWriter = (area: ValueArea) => number;

export const UNSET = "$unset";
const PLAIN_COLUMN: ColumnKind = { isItem: false, operator: undefined };

export class CellWriter {
  readonly plan: CellPlan;
  readonly scalars: ScalarWriter;
  private readonly clearedColumns = new Set<ColumnPath>();

  constructor(
    readonly table: EditedTable,
    readonly style: TableStyle,
  ) {
    this.plan = new CellPlan(table);
    this.scalars = new ScalarWriter(table, style.isPlain);
  }

  /** Returns the area of a record that has these rows, or that starts `row` rows below the first of them. */
  recordArea(rows: readonly Row[], row = 0): ValueArea {
    return { ...PLAIN_COLUMN, group: this.table.root, rows, row, isInItem: false };
  }

  /** Returns the area of the value at the end of a chain. */
  areaOf(chain: ValueChain): ValueArea {
    const { table } = this;
    let area = this.recordArea(table.rowsAt((chain[0] as WrittenValue).node.start));
    for (const [i, written] of chain.slice(1).entries()) {
      const [member] = written.members;
      if (member && !isItemOf(chain[i] as WrittenValue, written)) {
        const group = area.group.field([member.name], this.style.isPlain);
        area = { ...area, ...PLAIN_COLUMN, group, operator: member.operator, isCell: false };
        continue;
      }
      const cells = table.cellsOf(written);
      const [first, last] = [cells[0], cells.at(-1)];
      const slots = first && slotsLike(table, area, first.column);
      const slot = slots ? slotOf(slots, first.column) : -1;
      if (!slots || !last || slot < 0 || written.splitFrom) this.plan.isPossible = false;
      else {
        const rows = area.rows.slice(0, area.rows.indexOf(last.row) + 1);
        area = { ...itemArea(area, slots, slot, rows.indexOf(first.row)), rows };
      }
    }
    return area;
  }

  /** Empties cells. A dropped field's name is only taken out of the `$unset` cell that lists it. */
  clear(cells: readonly FoundCell[]): void {
    for (const { row, column, node } of cells) {
      const address = { row, below: 0, column };
      const isListed = node.syntax === "item" && isSameStep(column.path.at(-1), UNSET);
      this.setNames(address, isListed ? this.namesAt(address).filter((name) => name !== node.text) : []);
      this.clearedColumns.add(column);
    }
  }

  /** Writes a field of the object in `outer`, and returns the number of rows that it takes. */
  field(outer: ValueArea, { name, otherNames = [], isUndeclared, value }: NewField): number {
    const group = outer.group.field([name, ...otherNames], isUndeclared);
    const area = { ...outer, ...PLAIN_COLUMN, group, isCell: false };
    const step = ({ operator, value: operand }: NewOperators["steps"][number]) => {
      if (operator === "replace") this.unset(outer, area);
      const written = operator === "remove" ? byName(operand) : operand;
      // Objects have no sign. With `x-merge` they need none to be added.
      const isText = written.kind === "scalar" || (written.kind === "list" && written.items.every(isScalar));
      return this.value(written, { ...area, operator: isText && operator !== "replace" ? operator : undefined });
    };
    if (value.kind === "unset") this.unset(outer, area);
    else return value.kind === "operators" ? Math.max(...value.steps.map(step)) : this.value(value, area);
    return 1;
  }

  /** Returns the number of rows that the value takes. */
  value(value: NewValue, area: ValueArea): number {
    if (value.kind === "object" && value.fields.length > 0)
      return value.fields.reduce((rows, field) => Math.max(rows, this.field(area, field)), 1);
    if (value.kind === "list" && value.items.length > 0) return this.list(value, area);
    const address = addressOf(area);
    const column = "index" in address.column ? address.column.index : undefined;
    this.put(address, value.kind === "scalar" ? this.scalars.cell(value, column) : undefined);
    return 1;
  }

  /** Writes items one after another, from the slot `first` in the area's first row. Returns the number of rows. */
  items(items: readonly ItemWriter[], slots: Slots, area: ValueArea, first = 0): number {
    let [slot, row, height] = [first, area.row, 1];
    for (const write of items) {
      if (slot >= slots.groups.length && !slots.added) [slot, row, height] = [0, row + height, 1];
      height = Math.max(height, write(itemArea(area, slots, slot, row)));
      slot += 1;
    }
    return row + height - area.row;
  }

  /** Writes a cell that has to hold something. */
  put(address: CellAddress, cell: NewCell | undefined): void {
    if (cell?.text.trim()) this.plan.set(address, cell);
    else this.plan.isPossible = false;
  }

  private list(list: NewList, area: ValueArea): number {
    const { table, scalars } = this;
    const slots = area.isCell
      ? undefined
      : this.style.isIndexed
        ? indexedSlots(area.group, area.operator)
        : slotsFor(table, area, list, this.clearedColumns);
    const writers = list.items.map((item) => (at: ValueArea) => this.value(item, at));
    if (slots) return this.items(writers, slots, area);
    const address = addressOf(area);
    // A field may be given an operator that it has already, and then the one cell takes the items of both.
    const earlier = area.operator ? this.plan.textAt(address) : "";
    const [first, second] = list.items;
    if (first && !second && !earlier) return this.value(first, area);
    const texts = list.items.filter(isScalar).map((item) => scalars.text(item));
    const text = (earlier ? [earlier, ...texts] : texts).join(scalars.gap(list, list.items));
    this.put(address, texts.length === list.items.length ? { text } : undefined);
    return 1;
  }

  /** One `$unset` column serves a record and all the objects in it. An item needs one of its own. */
  private unset(outer: ValueArea, field: ValueArea): void {
    const own = outer.group.field([UNSET]);
    const holder = outer.isInItem || own.columns.length > 0 ? outer.group : this.table.root;
    const address = addressOf({ ...outer, ...PLAIN_COLUMN, group: holder.field([UNSET]) });
    this.setNames(address, [...this.namesAt(address), field.group.path.slice(holder.path.length).join(".")]);
  }

  private namesAt(address: CellAddress): string[] {
    return splitAtCommas(this.plan.textAt(address)).flatMap((name) => name.trim() || []);
  }

  private setNames(address: CellAddress, names: readonly string[]): void {
    this.plan.set(address, names.length > 0 ? { text: names.join(", ") } : undefined);
  }
}

/** Returns the address of an area's own cell, or of the `nth` if its column repeats. */
export function addressOf(area: ValueArea, nth = 0): CellAddress {
  const { rows, row, group } = area;
  const last = Math.min(row, rows.length - 1);
  return { row: rows[last] as Row, below: row - last, column: group.column(area, nth) };
}

function isScalar(value: NewValue) {
  return value.kind === "scalar";
}

/** An item has the members of its list, and each `+=` cell is a list of its own. */
function isItemOf(outer: WrittenValue, { members: [member], isNumbered }: WrittenValue): boolean {
  const isAdded = member?.operator !== undefined && member.operator === outer.members[0]?.operator;
  return !member || !!isNumbered || isAdded || outer.members.includes(member);
}
