// Handles long numbers, which are those beyond 2^53 - 1. Readers keep every digit of them, and here the type of the
// field decides whether each stays a bigint, becomes a number or is an error.
import { asExactNumber } from "../../formats/decimal.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { holdsNumber, isIntegerType } from "../../runtime/format/numbers.js";
import { outOfRange, type PathDiagnostic, subjectOf } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { variantOf } from "../shape/tags.js";

export function isLongNumber(value: unknown): value is number | bigint {
  return typeof value === "bigint" || (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER);
}

/**
 * Returns a copy in which bigints are left only where they are stored as 64-bit integers. A number that cannot be
 * stored exactly adds to `diagnostics`.
 */
export function settleLongNumbers(
  value: unknown,
  shape: Shape,
  diagnostics: PathDiagnostic[],
  path: Path = [],
): unknown {
  if (Array.isArray(value))
    return value.map((item, i) => settleLongNumbers(item, shape.item(i), diagnostics, [...path, i]));
  if (isMembers(value)) {
    const { taggedUnion: tagging } = shape;
    const object = (tagging ? variantOf(tagging, childOf(value, tagging.tag)) : shape)?.object;
    const settled = Object.entries(value).map(([name, member]) => {
      return [name, settleLongNumbers(member, object?.stored(name) ?? shape.shapes.any, diagnostics, [...path, name])];
    });
    return Object.fromEntries(settled);
  }
  if (!isLongNumber(value)) return value;

  const type = shape.number;
  if (type === "float") return Number(value);
  if (type !== "integer" && isIntegerType(type)) {
    if (!holdsNumber(type, value)) diagnostics.push(outOfRange(path, type, value));
    return value;
  }
  const number = typeof value === "bigint" ? asExactNumber(value) : value;
  if (type !== "integer" && Number.isFinite(number)) return number;
  const wide = (["int64", "uint64"] as const).find((format) => holdsNumber(format, value));
  if (type !== undefined || !wide) {
    const hint = wide
      ? `give the field "format": "${wide}" to keep every digit`
      : "make the field text to keep every digit";
    diagnostics.push({
      code: "out-of-range",
      path,
      message: `${subjectOf(path)} is too long a number to load exactly`,
      hint,
    });
  }
  return value;
}
