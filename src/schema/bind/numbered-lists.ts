// Finds the items of a list that is written as a section with numbers for names, for formats whose rules have
// `numbersItems`. The same section is a map under another schema, so the reader cannot decide this.
import { type GroupNode, isGroup, type Member, type Node } from "../../formats/document.js";
import { isItemNumber } from "../../formats/item-numbers.js";
import type { Shape } from "../shape/shape.js";
import { splitAtDot } from "./dotted-names.js";
import { hasField } from "./lists.js";
import type { TracedValue } from "./source-map.js";

export interface NumberedList {
  readonly items: readonly TracedValue[];
  /** The members that are no items, and so have no meaning in a list. */
  readonly others: readonly Member[];
}

export function mayNumberItems(node: Node): node is GroupNode {
  return isGroup(node) && node.rules.numbersItems;
}

/**
 * Returns the list that the sections of one name give together. Returns undefined where a section can be an object: the
 * field's value, or one item of it.
 */
export function numberedList(sections: readonly GroupNode[], shape: Shape): NumberedList | undefined {
  const item = shape.item(0);
  if (!shape.list || shape.object || item.types.length === 0) return undefined;
  const items: Member[][] = [];
  const others: Member[] = [];
  const objects = new Map<string, Member[]>();
  for (const { members, rules } of sections) {
    for (const written of members) {
      const dot = item.object ? written.name.indexOf(".") : -1;
      const member = dot > 0 ? splitAtDot(written, dot, rules) : written;
      const { name, value } = member;
      const isItem = isItemNumber(name) && !member.operator && !member.isItem;
      if (item.object && (!isItem || hasField(item, name) || hasField(item, written.name))) return undefined;
      // `0.item` and `0.count` are one object, while two lines `0=eel` and `0=cod` are two items.
      const object = isGroup(value) ? objects.get(name) : undefined;
      if (!isItem) others.push(member);
      else if (object) object.push(member);
      else items.push([member]);
      if (isItem && !object && isGroup(value)) objects.set(name, items.at(-1) as Member[]);
    }
  }
  if (items.length === 0 && (item.object || others.length > 0)) return undefined;
  return { items: items.map(asItem), others };
}

function asItem(members: readonly Member[]): TracedValue {
  const { value } = members[0] as Member;
  if (!isGroup(value)) return { node: value, members, isNumbered: true };
  const fields = members.flatMap((member) => (member.value as GroupNode).members);
  return { node: { ...value, members: fields }, members, isNumbered: true };
}
