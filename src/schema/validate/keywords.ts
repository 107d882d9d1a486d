// The keywords that ajv would get wrong or slow: decimal multiples, and equality of objects.
import type { KeywordDefinition } from "ajv/dist/core.js";
import { aligned, toDecimal } from "../../formats/decimal.js";
import { isMembers, mapLeaves } from "../../runtime/format/data/members.js";

/** The lists that `approximate` copied, since two long integers may share their nearest number. */
const exactLists = new WeakMap<object, readonly unknown[]>();

/** A copy with numbers for bigints, which ajv does not know. */
export function approximate(value: unknown): unknown {
  if (Array.isArray(value)) {
    const copy = value.map(approximate);
    exactLists.set(copy, value);
    return copy;
  }
  if (!isMembers(value)) return typeof value === "bigint" ? Number(value) : value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, approximate(member)]));
}

/** The same text for values that JSON Schema calls equal. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isMembers(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join()}}`;
}

/** The index of the first item that equals an earlier one, or -1. */
export function firstRepeat(list: readonly unknown[]): number {
  const seen = new Set<string>();
  return (exactLists.get(list) ?? list).findIndex((item) => seen.size === seen.add(canonical(item)).size);
}

function isMultiple(value: number, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
  if (!Number.isFinite(value)) return false;
  const [digits, stepDigits] = aligned(toDecimal(value), toDecimal(step));
  return digits % stepDigits === 0n;
}

export function withoutBigInts(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (typeof leaf === "bigint" ? Number(leaf) : leaf));
}

export const OWN_KEYWORDS: readonly KeywordDefinition[] = [
  { keyword: "decimalMultiple", type: "number", errors: false, compile: (step) => (v) => isMultiple(v, step) },
  { keyword: "distinctItems", type: "array", errors: false, compile: () => (list) => firstRepeat(list) < 0 },
  {
    keyword: "listedValues",
    errors: false,
    compile(values: unknown[]) {
      const allowed = new Set(values.map(canonical));
      return (value) => allowed.has(canonical(value));
    },
  },
];
