// Tells which items of two lists with `x-merge` are the same item. Inheritance and edits must agree on that.
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { Patch } from "../../schema/bind/patch.js";
import { canonicalText } from "../../schema/validate/keywords.js";

/** Returns a text for the item's value of the field `by`, or undefined if it has none to be matched by. */
export function matchKeyOf(item: unknown, by: string | undefined): string | undefined {
  const value = by !== undefined && isMembers(item) ? childOf(item, by) : undefined;
  return value === undefined || typeof value === "symbol" || value instanceof Patch ? undefined : canonicalText(value);
}

/** Returns for each item the index of the one that it meets in `base`. Of those with one key, the nth meets the nth. */
export function matchItems(
  base: readonly unknown[],
  items: readonly unknown[],
  by: string | undefined,
): (number | undefined)[] {
  const indexes = new Map<string | undefined, number[]>();
  for (let index = by === undefined ? -1 : base.length - 1; index >= 0; index -= 1) {
    const key = matchKeyOf(base[index], by);
    if (key !== undefined && !indexes.get(key)?.push(index)) indexes.set(key, [index]);
  }
  return items.map((item) => indexes.get(matchKeyOf(item, by))?.pop());
}

/** Returns the texts by which an item can be named in a `remove`: all of it, and its field `by` alone. */
export function removalTextsOf(item: unknown, by: string | undefined): string[] {
  if (by === undefined || matchKeyOf(item, by) === undefined) return [canonicalText(item)];
  return [canonicalText(item), canonicalText({ [by]: childOf(item, by) })];
}

const identities = new WeakMap<readonly unknown[], readonly object[]>();

/**
 * Returns an object for each item, which is the same in every list that inherits the item. Values cannot tell an item
 * that arrives through two parents from one that is written twice.
 */
export function identitiesOf(list: readonly unknown[]): readonly object[] {
  const known = identities.get(list) ?? list.map(() => ({}));
  identities.set(list, known);
  return known;
}

export function setIdentities(list: readonly unknown[], ofItems: readonly object[]): void {
  identities.set(list, ofItems);
}
