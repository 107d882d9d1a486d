// These functions answer a tool's questions about the type model: what type a value has, and what its children are.
// They hide how values are stored, such as the tables that wrap inner lists.

import { isMembers, jsonTypeOf } from "../runtime/format/data/members.js";
import { childOf } from "../runtime/format/data/paths.js";
import {
  definitionAt,
  type Model,
  type Slot,
  type TableDefinition,
  type UnionMember,
} from "../runtime/format/model.js";
import { compileStoredPattern } from "../runtime/format/patterns.js";
import type { PropertyType } from "./handle.js";

/** The type and annotations of an asset, a field or an item. It is a `Slot` without the slot's number. */
export type SlotType = Pick<Slot, "type" | "list" | "nullSlot" | "nullItemsSlot" | "attributes" | "itemAttributes">;

const ANYTHING: SlotType = { type: "value" };

/** Returns the type of an asset type's values. A type that the model lacks can hold anything. */
export function slotTypeOfAsset(model: Model, type: string): SlotType {
  const entry = model.types.find(({ name }) => name === type)?.entry;
  const definition = entry === undefined ? undefined : definitionAt(model, entry);
  return definition?.kind === "entry" ? definition.value : ANYTHING;
}

export function propertyTypeOf(model: Model, { type, list }: SlotType): PropertyType {
  if (list) return { kind: "list" };
  if (type === "boolean" || type === "string") return { kind: type };
  if (typeof type === "string") return type === "value" ? { kind: "any" } : { kind: "number", width: type };
  const definition = definitionAt(model, type);
  if (definition.kind === "enum") return { kind: "enum", members: definition.members.map(({ name }) => name) };
  if (definition.kind === "union")
    return { kind: "union", tag: definition.tag, tags: definition.members.flatMap(({ tags }) => tags ?? []) };
  if (definition.kind === "object")
    return { kind: definition.map && definition.fields.length === 0 ? "map" : "object" };
  return { kind: "list" };
}

/** Returns the name or index of each child of a value, with its type. Declared fields are listed even if absent. */
export function childSlotTypes(model: Model, slotType: SlotType, value: unknown): [string | number, SlotType][] {
  const items = jsonTypeOf(value) === "array" ? Array.from(value as ArrayLike<unknown>, (_, index) => index) : [];
  if (slotType.list) return items.map((index) => [index, itemOf(slotType)]);
  const definition =
    typeof slotType.type === "number" ? (definitionAt(model, slotType.type) as TableDefinition) : undefined;
  if (definition?.kind === "union") return childSlotTypes(model, variantFor(model, slotType, value) ?? ANYTHING, value);
  if (definition?.kind === "tuple")
    return items.map((index) => [index, definition.items[index] ?? itemOf(definition.rest ?? ANYTHING)]);
  const object = definition?.kind === "object" ? definition : undefined;
  const fields = new Map<string | number, SlotType>(object?.fields.map((field) => [field.name, field]));
  for (const name of isMembers(value) ? Object.keys(value) : items) {
    if (!fields.has(name)) fields.set(name, undeclaredMemberType(model, object?.extras, String(name)));
  }
  return [...fields];
}

/** Returns the members of a union, or none for any other type. */
export function variantsOf(model: Model, { type, list }: SlotType): readonly UnionMember[] {
  const definition = typeof type === "number" && !list ? definitionAt(model, type) : undefined;
  return definition?.kind === "union" ? definition.members : [];
}

/** Returns the member of a union that the value belongs to: by its tag if the member has tags, or else by JSON type. */
export function variantFor(model: Model, slotType: SlotType, value: unknown): UnionMember | undefined {
  const type = propertyTypeOf(model, slotType);
  const tag = type.kind === "union" && type.tag !== undefined ? childOf(value, type.tag) : undefined;
  return variantsOf(model, slotType).find(({ tags, json }) =>
    tags ? tags.some((each) => each === tag) : json === jsonTypeOf(value),
  );
}

/** Whether the type is a tuple that cannot grow beyond its declared items. */
export function isTuple(model: Model, { type, list }: SlotType): boolean {
  const definition = typeof type === "number" && !list ? definitionAt(model, type) : undefined;
  return definition?.kind === "tuple" && !definition.rest;
}

function itemOf({ type, itemAttributes, nullItemsSlot }: SlotType): SlotType {
  return { type, nullSlot: nullItemsSlot, attributes: itemAttributes };
}

function undeclaredMemberType(model: Model, extras: Slot | undefined, name: string): SlotType {
  const entry = typeof extras?.type === "number" ? definitionAt(model, extras.type) : undefined;
  if (entry?.kind !== "entry") return ANYTHING;
  return !entry.other || entry.other.patterns.some((pattern) => compileStoredPattern(pattern).test(name))
    ? entry.value
    : entry.other;
}
