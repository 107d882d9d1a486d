// Values outside number registers: in lists, in reference registers, and wherever the type is known only at run time.

import {
  ANY,
  aType,
  contentPathOf,
  contentType,
  itemOf,
  listOf,
  NOTHING,
  type Type,
} from "../format/bytecode/types.js";
import { describePath, type Path } from "../format/data/paths.js";

export type Value = number | boolean | string | null | Vector | List | Data | Actor | typeof NO_RESULT;

/** Of a call that gave none, where its type is not known: the unset value of whichever type is wanted. */
export const NO_RESULT: unique symbol = Symbol("no result");

/** A mistake of a script, which stops its entity. */
export class Fault extends Error {}

export const DIVISION_BY_ZERO = "this divides by zero";

export class Vector {
  /** A Vec2 has no `z`. */
  constructor(readonly parts: readonly number[]) {}
}

export const AXES = ["x", "y", "z"];

/** Assigning a list only marks it as shared, and the first change to a shared list copies it. */
export class List {
  isShared = false;

  /** `size` counts the items of inner lists too. */
  constructor(
    readonly items: Value[] = [],
    public size = items.reduce((sum: number, item) => sum + sizeOf(item), 0),
  ) {}
}

export function sizeOf(item: Value): number {
  return item instanceof List ? 1 + item.size : 1;
}

export function shared<T extends Value>(value: T): T {
  if (value instanceof List) value.isShared = true;
  return value;
}

/** An asset, or an object inside one. */
export class Data {
  /** The fields that were read, by type and name. */
  readonly fields = new Map<string, Value>();

  constructor(
    readonly type: string,
    readonly key: string,
    readonly path: Path,
    readonly value: unknown,
  ) {}
}

/** What values need to know of an entity. */
export abstract class Actor {
  abstract readonly id: string;
  /** One that was destroyed, or is not spawned yet, equals null. */
  exists = false;
}

export function orNull(value: Value): Value {
  return value instanceof Actor && !value.exists ? null : value;
}

export function typeOf(value: Value): Type {
  if (value === NO_RESULT) return NOTHING;
  if (typeof value !== "object")
    return { number: "Number", boolean: "Bool", string: "String" }[typeof value as "number"];
  if (value instanceof Vector) return `Vec${value.parts.length}`;
  if (value instanceof List) return listOf(ANY);
  if (value instanceof Data) return contentType(value.type, ...value.path.map(String));
  return "Entity";
}

export function describe(value: Value): string {
  return orNull(value) === null ? "null" : value instanceof List ? "a List" : aType(typeOf(value));
}

export function conforms(value: Value, type: Type): boolean {
  if (type === ANY) return true;
  if (value === null) return type === "Entity" || type.startsWith("@");
  if (value instanceof List) {
    const item = itemOf(type);
    return item !== undefined && value.items.every((each) => conforms(each, item));
  }
  if (!(value instanceof Data)) return typeOf(value) === type;
  const [name, ...steps] = contentPathOf(type);
  return name === value.type && steps.length === value.path.length;
}

/** `what` names the place that needs the type. */
export function asType(value: Value, type: Type, what = "this value"): Value {
  if (conforms(value, type)) return value;
  if (value === NO_RESULT) return unsetOf(type);
  const other = value instanceof List && itemOf(type) ? "a List of something else" : describe(value);
  throw new Fault(`${what} must be ${aType(type)}, not ${other}`);
}

export function unsetOf(type: Type): Value {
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
      return itemOf(type) ? new List() : null;
  }
}

export function isTrue(value: Value): boolean {
  if (value instanceof Vector) return value.parts.some((part) => part !== 0);
  if (value instanceof List) return value.items.length > 0;
  return typeof value === "number" ? value !== 0 : value !== NO_RESULT && !!orNull(value);
}

export function areSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a === NO_RESULT || b === NO_RESULT) return !isTrue(a) && !isTrue(b);
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (a instanceof Vector) return b instanceof Vector && areAllSame(a.parts, b.parts);
  if (a instanceof List) return b instanceof List && areAllSame(a.items, b.items);
  if (a instanceof Data) return b instanceof Data && a.type === b.type && a.key === b.key && areAllSame(a.path, b.path);
  return orNull(a) === orNull(b);
}

function areAllSame(a: readonly Value[], b: readonly Value[]): boolean {
  return a.length === b.length && a.every((item, i) => areSame(item, b[i] as Value));
}

/** It gives up on a list, with a text that is too long, once that passes `most`. */
export function textOf(value: Value, most: number): string {
  if (value instanceof Vector) return `(${value.parts.join(", ")})`;
  if (value instanceof Data) return describePath([value.key, ...value.path]);
  if (value instanceof Actor) return value.exists ? value.id : "null";
  if (!(value instanceof List)) return value === NO_RESULT ? "" : String(value);
  let text = "[";
  for (let i = 0; i < value.items.length && text.length <= most; i += 1)
    text += (i > 0 ? ", " : "") + textOf(value.items[i] as Value, most);
  return `${text}]`;
}
