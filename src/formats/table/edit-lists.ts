// Inserts, removes and moves the items of a list in a table. The other items keep their text: they stay in their cell
// if they share one, and otherwise their cells are copied to the next slot or row.
import { insertion, splice } from "../../diagnostics/text-edit.js";
import { byName, type ListStyle, type NewValue, type WrittenItems } from "../edit.js";
import { partEdit } from "./edit-plan.js";
import { itemArea, type Slots, slotOf, slotsFor, slotsLike, type ValueArea } from "./edit-slots.js";
import type { FoundCell } from "./edit-table.js";
import { addressOf, type CellWriter, type ItemWriter } from "./edit-writer.js";
import { copyOf } from "./grid.js";

/** The cells of an item, from the top row down. */
type ItemCells = readonly [FoundCell, ...FoundCell[]];

export class ListWriter {
  private readonly area: ValueArea;
  private readonly slots: Slots;

  /** Returns undefined if some item is in no cell of the table. */
  static of(writer: CellWriter, list: WrittenItems): ListWriter | undefined {
    const items = list.items.map((item) => writer.table.cellsOf(item)).filter(hasCells);
    return items.length === list.items.length && items.length > 0 ? new ListWriter(writer, list, items) : undefined;
  }

  private constructor(
    private readonly writer: CellWriter,
    list: WrittenItems,
    private readonly items: readonly ItemCells[],
  ) {
    this.area = writer.areaOf(list.chain);
    const slots = slotsLike(writer.table, this.area, this.firstCellOf(0).column);
    const spansRows = this.firstCellOf(0).row !== this.firstCellOf(items.length - 1).row;
    this.slots = spansRows ? { ...slots, added: undefined } : slots;
  }

  insert(index: number, given: NewValue, style: ListStyle): void {
    const { writer, area } = this;
    const item = area.operator === "remove" ? byName(given) : given;
    const near = Math.max(0, index - 1);
    const found = this.firstCellOf(near);
    const draft = { ...style, items: [item] };
    const isOneCell = area.isCell || !slotsFor(writer.table, area, draft, new Set([found.column]));
    if (item.kind === "scalar" && (this.sharesCell(near) || (isOneCell && this.items.length === 1))) {
      const [text, gap] = [writer.scalars.text(item), this.gapBeside(near) ?? writer.scalars.gap(draft, [item])];
      const { start, end } = partEdit(found, "");
      writer.plan.setPart(found, index > 0 ? insertion(end, gap + text) : insertion(start, text + gap));
      return;
    }
    const added: ItemWriter = (at) => writer.value(item, at);
    this.replace(near, near + 1, index > 0 ? [this.copier(near), added] : [added, this.copier(near)]);
  }

  remove(index: number): void {
    const found = this.firstCellOf(index);
    const [previous, next] = [-1, 1].map((step) => this.neighbourInCell(index, step));
    const { start, end } = partEdit(found, "");
    if (previous) this.writer.plan.setPart(found, splice(previous.end, end));
    else if (next) this.writer.plan.setPart(found, splice(start, next.start));
    else if (index === this.items.length - 1 || (this.hasItemPerRow && found.row !== this.area.rows[this.area.row]))
      this.writer.clear(this.items[index] as ItemCells);
    else this.replace(index, index + 2, [this.copier(index + 1)]);
  }

  /** `order` has the index that each item had before. */
  reorder(order: readonly number[]): void {
    const moved = [...order.entries()].filter(([to, from]) => to !== from);
    const [first = 0, last = -1] = [moved[0]?.[0], moved.at(-1)?.[0]];
    if (moved.some(([to]) => this.sharesCell(to))) {
      for (const [to, from] of moved)
        this.writer.plan.setPart(
          this.firstCellOf(to),
          partEdit(this.firstCellOf(to), this.firstCellOf(from).node.text),
        );
    } else if (moved.length > 0) {
      const copiers = order.slice(first, last + 1).map((from) => this.copier(from));
      this.replace(first, last + 1, copiers);
    }
  }

  private get hasItemPerRow(): boolean {
    return !this.slots.added && this.slots.groups.length === 1;
  }

  /**
   * Writes `written` in the place of the items from `start` to before `end`. The later items move along, unless each
   * has rows of its own, between which rows can come and go.
   */
  private replace(start: number, end: number, written: readonly ItemWriter[]): void {
    const { writer, items, slots, area } = this;
    const last = this.hasItemPerRow ? end : items.length;
    const later = [...items.keys()].slice(end, last).filter((i) => !this.neighbourInCell(i, -1));
    for (const cells of items.slice(start, last)) writer.clear(cells);
    const first = this.firstCellOf(start);
    const lastRow = items[last] && items[last - 1]?.at(-1)?.row;
    const rows = lastRow ? area.rows.slice(0, area.rows.indexOf(lastRow) + 1) : area.rows;
    const all = [...written, ...later.map((i) => this.copier(i))];
    const slot = slotOf(slots, first.column);
    if (slot < 0) writer.plan.isPossible = false;
    else writer.items(all, slots, { ...area, rows, row: rows.indexOf(first.row) }, slot);
  }

  private copier(index: number): ItemWriter {
    const { writer, slots, area } = this;
    const cells = this.items[index] as ItemCells;
    const rowOf = ({ row }: FoundCell) => area.rows.indexOf(row) - area.rows.indexOf(cells[0].row);
    const slot = slotOf(slots, cells[0].column);
    if (slot < 0) writer.plan.isPossible = false;
    return (to) => {
      const from = itemArea(area, slots, Math.max(0, slot), 0).group;
      for (const found of cells) {
        const { column, cell } = found;
        const steps = column.path.slice(from.path.length);
        const nth = Math.max(0, from.along(steps).ownColumns(column).indexOf(column));
        const { isItem, operator } = column;
        const target = { ...to, isItem, operator, group: to.group.along(steps), row: to.row + rowOf(found) };
        writer.put(addressOf(target, nth), copyOf(cell));
      }
      return rowOf(cells.at(-1) as FoundCell) + 1;
    };
  }

  private firstCellOf(index: number): FoundCell {
    return (this.items[index] as ItemCells)[0];
  }

  private sharesCell(index: number): boolean {
    return !!(this.neighbourInCell(index, -1) ?? this.neighbourInCell(index, 1));
  }

  /** Returns the range, in its cell's text, of the item before or after this one, if that is in the same cell. */
  private neighbourInCell(index: number, step: number) {
    const other = this.items[index + step]?.[0];
    return other?.cell === this.firstCellOf(index).cell ? partEdit(other, "") : undefined;
  }

  private gapBeside(index: number): string | undefined {
    const found = this.firstCellOf(index);
    const { start, end } = partEdit(found, "");
    const [previous, next] = [-1, 1].map((step) => this.neighbourInCell(index, step));
    return previous ? found.cell.text.slice(previous.end, start) : next && found.cell.text.slice(end, next.start);
  }
}

function hasCells(cells: FoundCell[]): cells is [FoundCell, ...FoundCell[]] {
  return cells.length > 0;
}
