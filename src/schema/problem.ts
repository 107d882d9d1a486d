// What is wrong with a value, before it is known where the value was typed.
import type { Code } from "../diagnostics/codes.js";
import type { Hint } from "../diagnostics/diagnostic.js";
import { either, quote } from "../diagnostics/phrases.js";
import { type Path, toPointer } from "../runtime/format/data/paths.js";
import type { NumberType } from "../runtime/format/model.js";
import { INTEGER_RANGES, isIntegerType } from "../runtime/format/numbers.js";

export interface Problem {
  readonly code: Code;
  readonly path: Path;
  readonly message: string;
  readonly hint?: Hint;
  readonly isWarning?: boolean;
  /** It is about the member's name, and not its value. */
  readonly atName?: boolean;
  /** The field that the object at `path` lacks. */
  readonly missing?: string;
  /** The types or values that were wanted, so that a choice can name those of all its branches. */
  readonly wanted?: { readonly types?: readonly string[]; readonly values?: readonly unknown[] };
}

/** Stands for a value whose error is already reported, so that nothing more is said of it. */
export const INVALID = Symbol("invalid");

export function holdsInvalid(value: unknown): boolean {
  return value === INVALID || (typeof value === "object" && value !== null && Object.values(value).some(holdsInvalid));
}

export function placeKey({ path, atName, missing }: Problem): string {
  return `${toPointer(path)}\0${atName ?? ""}\0${missing ?? ""}`;
}

/** The first problem at each place. */
export function onePerPlace(problems: readonly Problem[]): Problem[] {
  const first = new Map<string, Problem>();
  for (const problem of problems) if (!first.has(placeKey(problem))) first.set(placeKey(problem), problem);
  return [...first.values()];
}

/**
 * Stands for the path while a member's name is checked against `propertyNames`. It is known by its identity, since
 * the root value has an empty path too.
 */
export const PATH_OF_NAME: Path = [];

/** Leaves out indexes, which differ between the assets that inherit one value. */
export function subjectOf(path: Path): string {
  if (path === PATH_OF_NAME) return "this name";
  const name = path.findLast((step) => typeof step === "string");
  if (typeof path.at(-1) === "number") return name === undefined ? "this item" : `this item of ${quote(name)}`;
  return name === undefined ? "this value" : quote(name);
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  null: "null",
  boolean: "true or false",
  integer: "a whole number",
  number: "a number",
  string: "text",
  array: "a list",
  object: "an object",
};

export function describeTypes(types: readonly string[]): string {
  const distinct = [...new Set(types)].filter((type) => type !== "integer" || !types.includes("number"));
  return either(distinct.map((type) => TYPE_WORDS[type] ?? type));
}

export function outOfRange(path: Path, type: NumberType, value: unknown): Problem {
  const range = isIntegerType(type) ? `a whole number from ${INTEGER_RANGES[type].join(" to ")}` : "within its range";
  return { code: "out-of-range", path, message: `${subjectOf(path)} is ${type}, so it must be ${range}, not ${value}` };
}
