// A `Path` leads to a value inside plain data. It has two spellings: a JSON pointer, and the dotted form that designers
// read.
import type { Members } from "./members.js";

export type Path = readonly (string | number)[];

/** Returns an own member or an item. It never returns an inherited property, or an array's `length`. */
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

/** Spells a path as a designer reads it: `effects[0].kind`. */
export function describePath(path: Path): string {
  return path.map((step, i) => (typeof step === "number" ? `[${step}]` : i > 0 ? `.${step}` : step)).join("");
}
