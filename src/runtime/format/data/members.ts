// These helpers tell what kind of plain data a value is, and build objects safely from names that users chose.
import type { JsonType } from "../model.js";

/** An object, as JSON means the word: values by name. */
export type Members = Record<string, unknown>;

/** Whether the value is an object other than an array or a typed array. */
export function isMembers(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

export function jsonTypeOf(value: unknown): JsonType | undefined {
  switch (typeof value) {
    case "string":
      return "string";
    case "number":
    case "bigint":
      return "number";
    case "boolean":
      return "boolean";
    case "object":
      if (value === null) return "null";
      return isMembers(value) ? "object" : "array";
    default:
      return undefined;
  }
}

/** Sets a member. Unlike plain assignment, it treats `__proto__` as a name like any other. */
export function setMember(object: Members, name: string, value: unknown): void {
  if (name === "__proto__") {
    Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
  } else {
    object[name] = value;
  }
}

/** Returns a copy with every number, text, boolean and null replaced. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace));
  if (!isMembers(value)) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, mapLeaves(member, replace)]));
}
