// Finds the slots of a list: the columns that take one item each. They are a repeated column, `name[]`, `name[0]`, or
// `drops.item` and `drops.count`, which take an item from each row of a record.
import type { Operator } from "../document.js";
import type { ListStyle, NewValue } from "../edit.js";
import { type ColumnGroup, type ColumnKind, type ColumnPath, isIndex } from "./edit-columns.js";
import type { EditedTable } from "./edit-table.js";
import type { Row } from "./grid.js";

/** The part of a table in which one value is written. */
export interface ValueArea extends ColumnKind {
  readonly group: ColumnGroup;
  /** The rows that the value may use. Any more are added below the last of them. */
  readonly rows: readonly Row[];
  /** The index of the value's first row, which may be past the end of `rows`. */
  readonly row: number;
  /** True if the value is an item of a list, or is inside one. */
  readonly isInItem: boolean;
  /** True if the value is an item that has one cell to itself. */
  readonly isCell?: boolean;
}

export interface Slots extends Pick<ValueArea, "isItem" | "isCell"> {
  /** The slots that one row has. */
  readonly groups: readonly ColumnGroup[];
  /** Returns the `nth` slot to add to the header. Without this, more items go in more rows. */
  readonly added?: ((nth: number) => ColumnGroup) | undefined;
}

/** Returns the slots of a list that has an item in the column `like`. */
export function slotsLike(table: EditedTable, area: ValueArea, like: ColumnPath): Slots {
  const { group } = area;
  const step = group.nextStepOf(like);
  if (step !== undefined && !isIndex(step)) return dottedSlots(group);
  const slots = step === undefined ? cellSlots(group, like) : indexedSlots(group, like.operator);
  const usesRows = !area.isInItem && table.hasKeylessRowsIn(slots.groups.flatMap(({ columns }) => columns));
  return usesRows ? { ...slots, added: undefined } : slots;
}

/**
 * Returns the slots for these items, or undefined if the items are to share one cell. `used` has the columns that the
 * list was in before.
 */
export function slotsFor(
  table: EditedTable,
  area: ValueArea,
  { items, layout }: ListStyle & { readonly items: readonly NewValue[] },
  used: ReadonlySet<ColumnPath>,
): Slots | undefined {
  const { group, operator } = area;
  const holdsObjects = items.every(({ kind }) => kind === "object");
  const holdsValues = items.every(({ kind }) => kind === "scalar");
  const suitable = group.columns.filter((column) => {
    const step = group.nextStepOf(column);
    return column.operator === operator && (isIndex(step) || (step !== undefined) === holdsObjects);
  });
  const like = suitable.find((column) => used.has(column)) ?? suitable[0];
  if (!like) {
    const usesRows = holdsObjects && !area.isInItem && table.hasKeylessRowsIn(table.root.columns);
    return holdsValues ? undefined : usesRows ? dottedSlots(group) : indexedSlots(group, operator);
  }
  const slots = slotsLike(table, area, like);
  const isOneCell = slots.isCell && !slots.isItem && slots.groups.length === 1;
  return isOneCell && holdsValues && (slots.added || layout?.form !== "repeated") ? undefined : slots;
}

/** Columns with indexes can hold any list, since their cells are never split and their rows never mix. */
export function indexedSlots(group: ColumnGroup, operator: Operator | undefined): Slots {
  const numberOf = (step: string) => Number(step.replace(/\D/g, ""));
  const own = group.columns.filter((column) => !operator || column.operator === operator);
  const steps = [...new Set(own.map((column) => group.nextStepOf(column)).filter(isIndex))];
  const last = steps.sort((a, b) => numberOf(a) - numberOf(b)).at(-1);
  const next = last === undefined ? 0 : numberOf(last) + 1;
  return {
    groups: steps.map((step) => group.along([step])),
    isItem: false,
    added: (nth) => group.along([(last ?? "[0]").replace(/\d+/, String(next + nth))]),
  };
}

function cellSlots(group: ColumnGroup, like: ColumnPath): Slots {
  return {
    groups: group.ownColumns(like).map((column) => group.repeated([column], 0, 1)),
    isItem: like.isItem,
    isCell: true,
    added: (nth) => group.repeated([], nth, nth + 1),
  };
}

function dottedSlots(group: ColumnGroup): Slots {
  const columns = group.columns.filter((column) => !isIndex(group.nextStepOf(column) ?? "0"));
  const repetitionOf = ({ repetitions }: ColumnPath) => repetitions[group.path.length] ?? 0;
  const length = Math.max(0, ...columns.map(repetitionOf)) + 1;
  const columnsOf = (nth: number) => columns.filter((column) => repetitionOf(column) === nth);
  return { groups: Array.from({ length }, (_, nth) => group.repeated(columnsOf(nth), nth, length)), isItem: false };
}

/** Returns the area of the item in one of a list's slots. */
export function itemArea(
  list: ValueArea,
  { groups, added, isItem, isCell }: Slots,
  slot: number,
  row: number,
): ValueArea {
  const group = groups[slot] ?? (added?.(slot - groups.length) as ColumnGroup);
  return { ...list, group, row, isItem, isCell, isInItem: true };
}

export function slotOf({ groups }: Slots, column: ColumnPath): number {
  return groups.findIndex(({ columns }) => columns.includes(column));
}
