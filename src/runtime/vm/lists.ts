// What scripts do to lists. Each change gives the list to store back: the same one, unless it was shared.
import type { Meter } from "./meter.js";
import { areSame, Fault, List, shared, sizeOf, type Value } from "./values.js";

export function itemAt({ items }: List, index: number): Value {
  if (Number.isInteger(index) && index >= 0 && index < items.length) return shared(items[index] as Value);
  const has = items.length === 0 ? "is empty" : `has items 0 to ${items.length - 1}`;
  throw new Fault(`there is no item ${index}: the list ${has}`);
}

export function indexOf(meter: Meter, list: List, item: Value): number {
  const index = list.items.findIndex((each) => areSame(each, item));
  meter.spendOn(index < 0 ? list.size : index);
  return index;
}

export function append(meter: Meter, list: List, item: Value): List {
  const changed = toChange(meter, list, sizeOf(item));
  changed.items.push(item);
  return changed;
}

export function withItem(meter: Meter, list: List, index: number, item: Value): List {
  const changed = toChange(meter, list, sizeOf(item) - sizeOf(itemAt(list, index)));
  changed.items[index] = item;
  return changed;
}

export function removeAt(meter: Meter, list: List, index: number): List {
  const changed = toChange(meter, list, -sizeOf(itemAt(list, index)));
  meter.spendOn(list.items.length - index);
  changed.items.splice(index, 1);
  return changed;
}

function toChange(meter: Meter, list: List, growth: number): List {
  meter.list(list, growth);
  if (list.isShared) meter.spendOn(list.items.length);
  const changed = list.isShared ? new List(list.items.slice(), list.size) : list;
  changed.size += growth;
  return changed;
}
