// The operations of scripts on lists. Lists are copied on write, so each change returns the list that the script must
// store: the same list, or a copy if the list was shared.
import type { Meter } from "./meter.js";
import { areSame, BYTES, bytesOf, Fault, List, markShared, sizeOf, type Value } from "./values.js";

export function itemAt({ items }: List, index: number): Value {
  if (Number.isInteger(index) && index >= 0 && index < items.length) return markShared(items[index] as Value);
  const has = items.length === 0 ? "is empty" : `has items 0 to ${items.length - 1}`;
  throw new Fault(`there is no item ${index}: the list ${has}`);
}

export function indexOf(meter: Meter, list: List, item: Value): number {
  const index = list.items.findIndex((each) => areSame(each, item));
  meter.spendOnItems(index < 0 ? list.size : index);
  return index;
}

export function append(meter: Meter, list: List, item: Value): List {
  const changed = writableList(meter, list, sizeOf(item));
  changed.bytes += BYTES.item + bytesOf(item);
  changed.items.push(item);
  return changed;
}

export function withItem(meter: Meter, list: List, index: number, item: Value): List {
  const changed = writableList(meter, list, sizeOf(item) - sizeOf(itemAt(list, index)));
  changed.bytes += bytesOf(item) - bytesOf(changed.items[index] as Value);
  changed.items[index] = item;
  return changed;
}

export function removeAt(meter: Meter, list: List, index: number): List {
  const changed = writableList(meter, list, -sizeOf(itemAt(list, index)));
  meter.spendOnItems(list.items.length - index);
  changed.bytes -= BYTES.item + bytesOf(changed.items[index] as Value);
  changed.items.splice(index, 1);
  return changed;
}

/** Returns the list, or a copy if it is shared, with `growth` added to its size. Faults if that passes the limit. */
function writableList(meter: Meter, list: List, growth: number): List {
  meter.checkedList(list, growth);
  if (list.isShared) meter.spendOnItems(list.items.length);
  const changed = list.isShared ? new List(list.items.slice(), list.size, list.bytes) : list;
  changed.size += growth;
  return changed;
}
