// A `PathDiagnostic` says what is wrong with a value, and locates it by a path into the value instead of a range in a
// file. Validation sees only merged values, so it is the caller that finds where each was typed, and makes a
// `Diagnostic`.
import type { DiagnosticCode } from "../diagnostics/codes.js";
import type { Hint } from "../diagnostics/diagnostic.js";
import { either, quote } from "../diagnostics/phrases.js";
import { type Path, toPointer } from "../runtime/format/data/paths.js";
import type { NumberType } from "../runtime/format/model.js";
import { INTEGER_RANGES, isIntegerType } from "../runtime/format/numbers.js";

export interface PathDiagnostic {
  readonly code: DiagnosticCode;
  readonly path: Path;
  readonly message: string;
  readonly hint?: Hint;
  readonly isWarning?: boolean;
  /** Whether the diagnostic points at the member's name instead of its value. */
  readonly atName?: boolean;
  /** The field that the object at `path` lacks. */
  readonly missing?: string;
  /** The types or values that the schema allows. They let one message list those of every branch of a choice. */
  readonly wanted?: { readonly types?: readonly string[]; readonly values?: readonly unknown[] };
}

/** Takes the place of a value whose error has been reported, so that later steps report nothing more about it. */
export const INVALID = Symbol("invalid");

export function holdsInvalid(value: unknown): boolean {
  return value === INVALID || (typeof value === "object" && value !== null && Object.values(value).some(holdsInvalid));
}

/** Returns a key that is equal for diagnostics about the same value, the same name or the same missing field. */
export function locationKeyOf({ path, atName, missing }: PathDiagnostic): string {
  return `${toPointer(path)}\0${atName ?? ""}\0${missing ?? ""}`;
}

/** Keeps the first diagnostic at each location. */
export function onePerLocation(diagnostics: readonly PathDiagnostic[]): PathDiagnostic[] {
  const first = new Map<string, PathDiagnostic>();
  for (const diagnostic of diagnostics)
    if (!first.has(locationKeyOf(diagnostic))) first.set(locationKeyOf(diagnostic), diagnostic);
  return [...first.values()];
}

/**
 * Stands for the path while a member's name is checked against `propertyNames`. It is known by its identity, since
 * the root value has an empty path too.
 */
export const PATH_OF_NAME: Path = [];

/**
 * Returns the words by which a message names the value at `path`. Indexes are left out, because they differ between the
 * assets that inherit one value, and those assets must share one message.
 */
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

export function outOfRange(path: Path, type: NumberType, value: unknown): PathDiagnostic {
  const range = isIntegerType(type) ? `a whole number from ${INTEGER_RANGES[type].join(" to ")}` : "within its range";
  return { code: "out-of-range", path, message: `${subjectOf(path)} is ${type}, so it must be ${range}, not ${value}` };
}
