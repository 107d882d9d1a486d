// Plain data: what kind a value is, and how to address and build it safely.
import type { JsonType } from "../model.js";

export type Members = Record<string, unknown>;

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

/** Assignment, except that `__proto__` is a name like any other. */
export function setMember(object: Members, name: string, value: unknown): void {
  if (name === "__proto__") {
    Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
  } else {
    object[name] = value;
  }
}

/** A copy with every number, text, boolean and null replaced. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace));
  if (!isMembers(value)) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, mapLeaves(member, replace)]));
}
