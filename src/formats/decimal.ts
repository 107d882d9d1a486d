// Decimal numbers, read without losing digits.

/** `digits` times ten to the `exponent`. */
export interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

/** Takes what JSON or `String(number)` writes, with a sign or a bare point too. */
export function toDecimal(literal: string | number | bigint): Decimal {
  const [mantissa = "", power = "0"] = String(literal).toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** The digits of two decimals at the finer of their scales. */
export function aligned(a: Decimal, b: Decimal): [bigint, bigint, number] {
  const exponent = Math.min(a.exponent, b.exponent);
  return [a.digits * 10n ** BigInt(a.exponent - exponent), b.digits * 10n ** BigInt(b.exponent - exponent), exponent];
}

/** A number; or a bigint, for a whole number beyond 2^53 - 1, so that the schema can decide what becomes of it. */
export function readDecimal(literal: string): number | bigint {
  const number = Number(literal);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(number)) return number;
  // Beyond 64 bits, only digits written out in full are taken to be exact.
  if (Math.abs(number) > 2 ** 64 && /[.e]/i.test(literal)) return number;
  const [digits, one] = aligned(toDecimal(literal), { digits: 1n, exponent: 0 });
  return digits % one === 0n ? digits / one : number;
}

/** The number that prints as this integer does, or equals it; undefined if a number would change it. */
export function asExactNumber(integer: bigint): number | undefined {
  const number = Number(integer);
  if (!Number.isFinite(number)) return undefined;
  const [printed, written] = aligned(toDecimal(number), toDecimal(integer));
  return printed === written || BigInt(number) === integer ? number : undefined;
}
