// Changes a value that has no text of its own, because it comes through an alias or a merge key. The change is made to
// a copy, which is then written in place of the alias, or beside the merge key.
import { isGroup, type ListNode, type Member, type Node } from "../document.js";
import type { NewField, NewValue } from "../edit.js";
import { MERGE_KEY } from "./render.js";
import { TAG_MEMBER } from "./tags.js";

/** A node of the document, with what is around it. */
export interface CopyPlace {
  readonly node: Node;
  readonly member: Member | undefined;
  /** The node's index among its parent's members or items. */
  readonly index: number;
  readonly parent: CopyPlace | undefined;
}

export type ValueChange = (old: NewValue) => NewValue;

/** Returns the place of each copy in a document, by its `copyId`. */
export function placesOfCopies(root: Node): Map<number, CopyPlace> {
  const places = new Map<number, CopyPlace>();
  const visit = (place: CopyPlace) => {
    const { node } = place;
    if (node.copyId !== undefined) places.set(node.copyId, place);
    const members = isGroup(node) ? node.members : [];
    const children = node.kind === "list" ? node.items : members.map(({ value }) => value);
    for (const [index, child] of children.entries())
      visit({ node: child, member: members[index], index, parent: place });
  };
  visit({ node: root, member: undefined, index: 0, parent: undefined });
  return places;
}

/** Returns the outermost copy around a place. Its parent is written in the file. */
export function outermostCopy(place: CopyPlace): CopyPlace {
  return place.parent?.node.copyId === undefined ? place : outermostCopy(place.parent);
}

/** Returns the outermost copy's value with a change at the place. The parts that do not change are `old`'s own. */
export function withChange(place: CopyPlace, change: ValueChange): { old: NewValue; changed: NewValue } {
  if (place.parent?.node.copyId === undefined) {
    const old = asNewValue(place.node);
    return { old, changed: change(old) };
  }
  return withChange(place.parent, (outer) => {
    if (outer.kind === "list") return withItem(outer, place.index, 1, change(outer.items[place.index] as NewValue));
    const field = fieldsOf(outer)[place.index] as NewField;
    return withField(outer, place.index, 1, { ...field, value: change(field.value) });
  });
}

/** Returns the changed mapping as a merge of the alias and the members that differ, if it has lost no member. */
export function asMerge(alias: string, old: NewValue, changed: NewValue): NewValue | undefined {
  if (old.kind !== "object" || changed.kind !== "object") return undefined;
  const names = new Set(changed.fields.map(({ name }) => name));
  const own = changed.fields.filter((field) => field.name === TAG_MEMBER || !old.fields.includes(field));
  const merge: NewField = { name: MERGE_KEY, value: { kind: "scalar", value: null, text: alias } };
  return old.fields.every(({ name }) => names.has(name)) ? { kind: "object", fields: [merge, ...own] } : undefined;
}

export function asNewValue(node: Node): NewValue {
  if (node.kind === "literal") return { kind: "scalar", value: node.value, text: node.plain };
  if (isGroup(node))
    return { kind: "object", fields: node.members.map(({ name, value }) => ({ name, value: asNewValue(value) })) };
  return { kind: "list", items: (node as ListNode).items.map(asNewValue) };
}

/** These two splice an object's fields and a list's items. */
export function withField(object: NewValue, index: number, count: number, ...added: NewField[]): NewValue {
  return { kind: "object", fields: fieldsOf(object).toSpliced(index, count, ...added) };
}

export function withItem(list: NewValue, index: number, count: number, ...added: NewValue[]): NewValue {
  return { kind: "list", items: (list.kind === "list" ? list.items : []).toSpliced(index, count, ...added) };
}

function fieldsOf(value: NewValue): readonly NewField[] {
  return value.kind === "object" ? value.fields : [];
}
