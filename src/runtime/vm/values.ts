// The boxed form of script values, which they have outside number registers: in lists, in reference registers, and
// wherever a type is known only at run time.

import {
  ANY,
  contentPathOf,
  contentType,
  itemTypeOf,
  listOf,
  NOTHING,
  type Type,
  typeWithArticle,
} from "../format/bytecode/types.js";
import { describePath, type Path } from "../format/data/paths.js";

export type Value = number | boolean | string | null | Vector | List | ContentObject | EntityBase | typeof NO_RESULT;

/**
 * The result of a call that returned nothing, where the result's type is not known at bake time. It converts to the
 * unset value of whichever type is wanted.
 */
export const NO_RESULT: unique symbol = Symbol("no result");

/** A run-time error of a script. It stops the entity that was running, and the game gets it as a `ScriptError`. */
export class Fault extends Error {}

export const DIVISION_BY_ZERO = "this divides by zero";

export class Vector {
  /** A Vec2 has two components, and a Vec3 has three. */
  constructor(readonly components: readonly number[]) {}
}

export const AXES = ["x", "y", "z"];

/** A list is copied on write: assigning it only marks it as shared, and a change to a shared list is made to a copy. */
export class List {
  isShared = false;
  /** In which count of the world's memory the list was last included, and with how many bytes. */
  countNumber = 0;
  countedBytes = 0;

  /** `size` and `bytes` count the items of inner lists too. */
  constructor(
    readonly items: Value[] = [],
    public size = items.reduce((sum: number, item) => sum + sizeOf(item), 0),
    public bytes = items.reduce((sum: number, item) => sum + BYTES.item + bytesOf(item), 0),
  ) {}
}

/** What each thing counts towards `limits.worldMemory`, which is about what it takes in a JavaScript engine. */
export const BYTES = { character: 2, item: 8, boxed: 100, call: 100, handler: 500, pair: 1000 } as const;

/** Returns how many bytes a value takes as an item of a list, besides those that every item takes. */
export function bytesOf(value: Value): number {
  if (typeof value === "string") return BYTES.character * value.length;
  if (value instanceof List) return BYTES.boxed + value.bytes;
  return value instanceof Vector ? BYTES.boxed : 0;
}

/** Returns how much an item adds to the size of a list. */
export function sizeOf(item: Value): number {
  return item instanceof List ? 1 + item.size : 1;
}

/** Marks the value as shared if it is a list, and returns it. */
export function markShared<T extends Value>(value: T): T {
  if (value instanceof List) value.isShared = true;
  return value;
}

/** An asset, or the object at `path` inside one, as a script value. */
export class ContentObject {
  /** A cache of the fields that were read with a type known at bake time, by their names. */
  readonly fields = new Map<string, Value>();

  constructor(
    readonly type: string,
    readonly key: string,
    readonly path: Path,
    public value: unknown,
    /** The tag of the language that `value` and `fields` are in, or undefined for the source language. */
    public language: string | undefined,
  ) {}
}

/** The part of an entity that this file needs. Importing the entity's class from entity.ts would make a circle. */
export abstract class EntityBase {
  abstract readonly id: string;
  /** False for an entity that was destroyed or is not spawned yet. Scripts see such an entity as null. */
  exists = false;
}

/** Returns null for an entity that does not exist, and any other value as it is. */
export function nullIfMissing(value: Value): Value {
  return value instanceof EntityBase && !value.exists ? null : value;
}

/** Returns the type of a boxed value. Any list is a `List<Any>`, and null is an `Entity`. */
export function typeOf(value: Value): Type {
  if (value === NO_RESULT) return NOTHING;
  if (typeof value !== "object")
    return { number: "Number", boolean: "Bool", string: "String" }[typeof value as "number"];
  if (value instanceof Vector) return `Vec${value.components.length}`;
  if (value instanceof List) return listOf(ANY);
  if (value instanceof ContentObject) return contentType(value.type, ...value.path.map(String));
  return "Entity";
}

export function describeValue(value: Value): string {
  return nullIfMissing(value) === null ? "null" : value instanceof List ? "a List" : typeWithArticle(typeOf(value));
}

export function hasType(value: Value, type: Type): boolean {
  if (type === ANY) return true;
  if (value === null) return type === "Entity" || type.startsWith("@");
  if (value instanceof List) {
    const item = itemTypeOf(type);
    return item !== undefined && value.items.every((each) => hasType(each, item));
  }
  if (!(value instanceof ContentObject)) return typeOf(value) === type;
  const [name, ...steps] = contentPathOf(type);
  return name === value.type && steps.length === value.path.length;
}

/**
 * Returns the value if it has the type, or the type's unset value for `NO_RESULT`, and faults otherwise. The fault's
 * message starts with `what`.
 */
export function asType(value: Value, type: Type, what = "this value"): Value {
  if (hasType(value, type)) return value;
  if (value === NO_RESULT) return unsetValueOf(type);
  const other = value instanceof List && itemTypeOf(type) ? "a List of something else" : describeValue(value);
  throw new Fault(`${what} must be ${typeWithArticle(type)}, not ${other}`);
}

/** Returns the value that a variable of the type has before anything is assigned to it. */
export function unsetValueOf(type: Type): Value {
  switch (type) {
    case "Number":
      return 0;
    case "Bool":
      return false;
    case "String":
      return "";
    case "Vec2":
      return new Vector([0, 0]);
    case "Vec3":
      return new Vector([0, 0, 0]);
    default:
      return itemTypeOf(type) ? new List() : null;
  }
}

export function isTruthy(value: Value): boolean {
  if (value instanceof Vector) return value.components.some((part) => part !== 0);
  if (value instanceof List) return value.items.length > 0;
  return typeof value === "number" ? value !== 0 : value !== NO_RESULT && !!nullIfMissing(value);
}

export function areSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a === NO_RESULT || b === NO_RESULT) return !isTruthy(a) && !isTruthy(b);
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (a instanceof Vector) return b instanceof Vector && areAllSame(a.components, b.components);
  if (a instanceof List) return b instanceof List && areAllSame(a.items, b.items);
  if (a instanceof ContentObject)
    return b instanceof ContentObject && a.type === b.type && a.key === b.key && areAllSame(a.path, b.path);
  return nullIfMissing(a) === nullIfMissing(b);
}

function areAllSame(a: readonly Value[], b: readonly Value[]): boolean {
  return a.length === b.length && a.every((item, i) => areSame(item, b[i] as Value));
}

/**
 * Returns a value as a script prints it. A list's text is cut short once it is longer than `maxLength`, since the
 * caller will refuse it anyway.
 */
export function textOf(value: Value, maxLength: number): string {
  if (value instanceof Vector) return `(${value.components.join(", ")})`;
  if (value instanceof ContentObject) return describePath([value.key, ...value.path]);
  if (value instanceof EntityBase) return value.exists ? value.id : "null";
  if (!(value instanceof List)) return value === NO_RESULT ? "" : String(value);
  let text = "[";
  for (let i = 0; i < value.items.length && text.length <= maxLength; i += 1)
    text += (i > 0 ? ", " : "") + textOf(value.items[i] as Value, maxLength);
  return `${text}]`;
}
