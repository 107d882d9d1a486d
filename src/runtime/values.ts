// Plain data: what kind a value is, and how to address and build it safely.
import type { JsonType } from "./model.js";

export type Members = Record<string, unknown>;
export type Path = readonly (string | number)[];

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

/** A member or an item, and never something of the prototype's. */
export function childOf(value: unknown, step: string | number): unknown {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
  return step === "length" && Array.isArray(value) ? undefined : (value as Members)[step];
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(childOf, value);
}

export function toPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** A path as a designer reads it: `effects[0].kind`. */
export function describePath(path: Path): string {
  return path.map((step, i) => (typeof step === "number" ? `[${step}]` : i > 0 ? `.${step}` : step)).join("");
}

/** Orders text by its UTF-8 bytes, as FlatBuffers does. `<` differs, since it puts surrogates before U+E000. */
export function compareUtf8(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i += 1) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(i);
    if (x !== y) return x < 0xd800 || y < 0xd800 ? x - y : surrogatesLast(x) - surrogatesLast(y);
  }
  return a.length - b.length;
}

function surrogatesLast(unit: number): number {
  return unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
}

const LONE_SURROGATE = /\p{Surrogate}/u;

/** Whether UTF-8 can hold the text. */
export function isWellFormed(text: string): boolean {
  return !LONE_SURROGATE.test(text);
}

/** A copy with every number, text, boolean and null replaced. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace));
  if (!isMembers(value)) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, mapLeaves(member, replace)]));
}
