// This file has the width and the range of each number type, and the checks that a value fits one.
import type { IntegerType, NumberType } from "./model.js";

export const BYTE_WIDTHS: Readonly<Record<NumberType, number>> = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  float: 4,
  integer: 8,
  int64: 8,
  uint64: 8,
  number: 8,
};

export const INTEGER_RANGES: Readonly<Record<IntegerType, readonly [number | bigint, number | bigint]>> = {
  int8: [-128, 127],
  uint8: [0, 255],
  int16: [-32768, 32767],
  uint16: [0, 65535],
  int32: [-2147483648, 2147483647],
  uint32: [0, 4294967295],
  integer: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  int64: [-(2n ** 63n), 2n ** 63n - 1n],
  uint64: [0, 2n ** 64n - 1n],
};

/** The typed array that a packed list of each type loads as. */
export const TYPED_ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float: Float32Array,
  number: Float64Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
} as const;

export function isIntegerType(type: unknown): type is IntegerType {
  return typeof type === "string" && Object.hasOwn(INTEGER_RANGES, type);
}

/** Whether `type` holds `value`. A float may round it, but not to zero or infinity. */
export function holdsNumber(type: NumberType, value: unknown): boolean {
  if (type === "number") return Number.isFinite(value);
  if (type === "float") {
    if (typeof value !== "number") return false;
    const rounded = Math.fround(value);
    return Number.isFinite(rounded) && (rounded !== 0 || value === 0);
  }
  if (typeof value === "number" ? !Number.isSafeInteger(value) : typeof value !== "bigint") return false;
  const [min, max] = INTEGER_RANGES[type];
  return (value as number | bigint) >= min && (value as number | bigint) <= max;
}

/** Returns the shortest decimal that rounds to this 32-bit float: 0.1, and not 0.10000000149011612. */
export function shortestFloat(float: number): number {
  if (float === 0 || !Number.isFinite(float)) return float;
  const size = Math.abs(float);
  if (size >= 1e-4 && size < 1e7) {
    // Both sides of the division are exact, so the quotient is what parsing the decimal would give.
    for (let scale = 1; size * scale < 1e7; scale *= 10) {
      const candidate = Math.round(float * scale) / scale;
      if (Math.fround(candidate) === float) return candidate;
    }
  }
  for (let digits = 1; ; digits += 1) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
}
