// The arithmetic of the `add` and `mul` operators. It is done in decimal, because in floating point 0.1 times 3 is not
// 0.3, which is what a designer expects.
import { alignDecimals, type Decimal, readDecimal, toDecimal } from "../../formats/decimal.js";

/** Returns undefined unless `a` and `b` are numbers. With `isInteger`, a product is rounded half away from zero. */
export function calculate(
  operator: "add" | "mul",
  a: unknown,
  b: unknown,
  isInteger: boolean,
): number | bigint | undefined {
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) {
    const exact = operator === "add" ? Number(a) + Number(b) : Number(a) * Number(b);
    // Adding 0 turns the -0 of `-1 * 0` into the 0 that decimals give.
    if (Number.isSafeInteger(exact)) return exact + 0;
  }
  const [x, y] = [toDecimal(a), toDecimal(b)];
  const product = { digits: x.digits * y.digits, exponent: x.exponent + y.exponent };
  const { digits, exponent } = operator === "add" ? sum(x, y) : isInteger ? rounded(product) : product;
  return readDecimal(`${digits}e${exponent}`);
}

function isNumeric(value: unknown): value is number | bigint {
  return Number.isFinite(value) || typeof value === "bigint";
}

function sum(a: Decimal, b: Decimal): Decimal {
  const [x, y, exponent] = alignDecimals(a, b);
  return { digits: x + y, exponent };
}

function rounded(decimal: Decimal): Decimal {
  const [digits, one] = alignDecimals(decimal, { digits: 1n, exponent: 0 });
  return { digits: (2n * digits + (digits < 0n ? -one : one)) / (2n * one), exponent: 0 };
}
