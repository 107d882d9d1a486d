// This file parses and tests conditions on an asset's fields, such as `damage>=10`. `bake ls --where` and the studio's
// table use them.
import { Failure } from "../diagnostics/failure.js";
import { didYouMean, quote } from "../diagnostics/phrases.js";
import { nearestNames } from "../runtime/format/data/nearest.js";
import { childOf, fromPointer } from "../runtime/format/data/paths.js";
import { readBoolean, readNumber } from "../schema/bind/text.js";
import type { Shape } from "../schema/shape/shape.js";

export interface AssetFilter {
  readonly path: readonly string[];
  readonly accepts: (asset: unknown) => boolean;
}

const COMPARISONS: Readonly<Record<string, (a: number | bigint, b: number | bigint) => boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export function parseField(field: string): string[] {
  return field.startsWith("/") ? fromPointer(field) : field.split(".");
}

export function parseFilter(condition: string): AssetFilter {
  const [, field = "", operator, text = ""] = /^(.*?)\s*(?:([!<>=]=|[=<>~])\s*(.*))?$/s.exec(condition) ?? [];
  const path = parseField(field);
  const number = readNumber(text, true);
  const compare = COMPARISONS[operator ?? ""];
  if (compare && number === undefined) throw new Failure(`${operator} compares numbers, and ${quote(text)} is none`);
  const isNumber = (value: unknown) => typeof value === "number" || typeof value === "bigint";
  const matches = (value: unknown) => {
    if (operator === undefined) return true;
    if (compare) return isNumber(value) && compare(value, number as number);
    if (operator === "~") return typeof value === "string" && value.toLowerCase().includes(text.toLowerCase());
    return typeof value === "boolean"
      ? value === readBoolean(text)
      : String(value) === String(isNumber(value) ? number : text);
  };
  return { path, accepts: (asset) => valuesAt(asset, path).some(matches) !== (operator === "!=") };
}

/** Returns the values at a path. A list stands for each of its items, unless the next step is an index. */
export function valuesAt(value: unknown, path: readonly string[]): unknown[] {
  const [step, ...rest] = path;
  if (Array.isArray(value) && !/^\d+$/.test(step ?? "")) return value.flatMap((item) => valuesAt(item, path));
  if (value === undefined) return [];
  return step === undefined ? [value] : valuesAt(childOf(value, step), rest);
}

/** Throws if none of the shapes has the field, since a misspelt field would otherwise silently match nothing. */
export function refuseUnknownField(shapes: readonly Shape[], path: readonly string[]): void {
  let level = shapes;
  for (const step of path) {
    const holders = level.flatMap((shape) => withItemShapes(shape));
    if (holders.some((shape) => shape.isAny || shape.object?.isMap || (shape.list && /^\d+$/.test(step)))) return;
    level = holders.flatMap(({ object }) => object?.fields.get(step)?.shape ?? []);
    if (level.length > 0) continue;
    const names = holders.flatMap(({ object }) => [...(object?.fields.keys() ?? [])]);
    const hint = didYouMean(step, nearestNames(step, names)[0]);
    throw new Failure(`the schema has no field ${quote(step)}${hint ? `; ${hint.message}` : ""}`);
  }
}

/** Returns a shape and the shapes of its items. The depth is limited, since a list may be its own item type. */
function withItemShapes(shape: Shape, depth = 0): Shape[] {
  return [shape, ...(shape.list && depth < 8 ? withItemShapes(shape.item(0), depth + 1) : [])];
}
