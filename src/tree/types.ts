// The type model, as a tool sees it: without slots, wrappers and companions.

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

/** What is known of one place. */
export type Described = Pick<Slot, "type" | "list" | "nullSlot" | "nullItemsSlot" | "attributes" | "itemAttributes">;

const ANYTHING: Described = { type: "value" };

export function describeType(model: Model, type: string): Described {
  const entry = model.types.find(({ name }) => name === type)?.entry;
  const definition = entry === undefined ? undefined : definitionAt(model, entry);
  return definition?.kind === "entry" ? definition.value : ANYTHING;
}

export function propertyTypeOf(model: Model, { type, list }: Described): PropertyType {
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

/** The places inside a value, by name or index. */
export function innerPlaces(model: Model, place: Described, value: unknown): [string | number, Described][] {
  const items = jsonTypeOf(value) === "array" ? Array.from(value as ArrayLike<unknown>, (_, index) => index) : [];
  if (place.list) return items.map((index) => [index, itemOf(place)]);
  const definition = typeof place.type === "number" ? (definitionAt(model, place.type) as TableDefinition) : undefined;
  if (definition?.kind === "union") return innerPlaces(model, variantFor(model, place, value) ?? ANYTHING, value);
  if (definition?.kind === "tuple")
    return items.map((index) => [index, definition.items[index] ?? itemOf(definition.rest ?? ANYTHING)]);
  const object = definition?.kind === "object" ? definition : undefined;
  const fields = new Map<string | number, Described>(object?.fields.map((field) => [field.name, field]));
  for (const name of isMembers(value) ? Object.keys(value) : items) {
    if (!fields.has(name)) fields.set(name, undeclared(model, object?.extras, String(name)));
  }
  return [...fields];
}

/** The members of a union. Each has its tag's values, or else goes by its kind. */
export function variantsOf(model: Model, { type, list }: Described): readonly UnionMember[] {
  const definition = typeof type === "number" && !list ? definitionAt(model, type) : undefined;
  return definition?.kind === "union" ? definition.members : [];
}

/** Of a union, the member that the value is. */
export function variantFor(model: Model, place: Described, value: unknown): UnionMember | undefined {
  const type = propertyTypeOf(model, place);
  const tag = type.kind === "union" && type.tag !== undefined ? childOf(value, type.tag) : undefined;
  return variantsOf(model, place).find(({ tags, json }) =>
    tags ? tags.some((each) => each === tag) : json === jsonTypeOf(value),
  );
}

/** Its items are of their own types, and their number is fixed. */
export function isTuple(model: Model, { type, list }: Described): boolean {
  const definition = typeof type === "number" && !list ? definitionAt(model, type) : undefined;
  return definition?.kind === "tuple" && !definition.rest;
}

function itemOf({ type, itemAttributes, nullItemsSlot }: Described): Described {
  return { type, nullSlot: nullItemsSlot, attributes: itemAttributes };
}

function undeclared(model: Model, extras: Slot | undefined, name: string): Described {
  const entry = typeof extras?.type === "number" ? definitionAt(model, extras.type) : undefined;
  if (entry?.kind !== "entry") return ANYTHING;
  return !entry.other || entry.other.patterns.some((pattern) => compileStoredPattern(pattern).test(name))
    ? entry.value
    : entry.other;
}
