// Compares values as JSON Schema does, for `enum`, `const`, `uniqueItems` and `multipleOf`. Plain division would refuse
// 19.99 as a multiple of 0.01. This file also prepares values for validation, which does not know bigints.

import { alignDecimals, toDecimal } from "../../formats/decimal.js";
import { isMembers, mapLeaves } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { SchemaNode } from "../node.js";

/**
 * The original of each list that `approximate` copied. Repeats are looked for in the original, since two long integers
 * may round to the same number.
 */
const exactLists = new WeakMap<object, readonly unknown[]>();

/** Returns a copy of a value to validate, with the nearest number for each bigint. */
export function approximate(value: unknown): unknown {
  if (Array.isArray(value)) {
    const copy = value.map(approximate);
    exactLists.set(copy, value);
    return copy;
  }
  if (!isMembers(value)) return nearestNumber(value);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, approximate(member)]));
}

/** Returns a text that is the same for all the values that JSON Schema calls equal. */
export function canonicalText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalText).join()}]`;
  if (!isMembers(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonicalText(value[name])}`).join()}}`;
}

/** Returns the index of the first item that equals an earlier one, or -1. */
export function firstRepeat(list: readonly unknown[]): number {
  const seen = new Set<string>();
  return (exactLists.get(list) ?? list).findIndex((item) => seen.size === seen.add(canonicalText(item)).size);
}

export function isMultiple(value: number, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
  if (!Number.isFinite(value)) return false;
  const [digits, stepDigits] = alignDecimals(toDecimal(value), toDecimal(step));
  return digits % stepDigits === 0n;
}

/** Returns a keyword's value with the nearest number for each bigint. */
export function withoutBigInts(value: unknown): unknown {
  return mapLeaves(value, nearestNumber);
}

function nearestNumber(leaf: unknown): unknown {
  return typeof leaf === "bigint" ? Number(leaf) : leaf;
}

const canonicalTextsOf = oncePer((values: readonly unknown[]) => new Set(values.map(canonicalText)));

/** Returns the values that a node's own `enum` and `const` allow, or undefined if it has neither. */
export const listedValuesOf = oncePer(({ keywords }: SchemaNode) => {
  const listed = withoutBigInts(keywords.enum) as unknown[] | undefined;
  if (!("const" in keywords)) return listed;
  return [withoutBigInts(keywords.const)].filter((value) => !listed || isListed(listed, value));
});

function isListed(values: readonly unknown[], value: unknown): boolean {
  return canonicalTextsOf(values).has(canonicalText(value));
}

/** Returns the test of whether a value is one of `values`. Only lists and objects need their canonical text. */
export const listTestOf = oncePer((values: readonly unknown[]) => {
  const scalars = new Set(values);
  return (value: unknown) =>
    typeof value === "object" && value !== null ? isListed(values, value) : scalars.has(value);
});
