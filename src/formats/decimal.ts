// Reads and compares decimal numbers exactly. `Number` alone would silently round an integer beyond 2^53.

/** The number `digits` × 10^`exponent`. */
export interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

/** Parses a number as JSON or `String(number)` writes it. A plus sign or a bare point, as in `.5`, is accepted too. */
export function toDecimal(literal: string | number | bigint): Decimal {
  const [mantissa = "", power = "0"] = String(literal).toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** Scales two decimals to the smaller of their exponents, and returns the digits of each and that exponent. */
export function alignDecimals(a: Decimal, b: Decimal): [bigint, bigint, number] {
  const exponent = Math.min(a.exponent, b.exponent);
  return [a.digits * 10n ** BigInt(a.exponent - exponent), b.digits * 10n ** BigInt(b.exponent - exponent), exponent];
}

/** Returns a number, or a bigint for an integer beyond 2^53 - 1, so that the schema can decide whether that fits. */
export function readDecimal(literal: string): number | bigint {
  const number = Number(literal);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(number)) return number;
  // Beyond 64 bits, only digits written out in full are taken to be exact.
  if (Math.abs(number) > 2 ** 64 && /[.e]/i.test(literal)) return number;
  const [digits, one] = alignDecimals(toDecimal(literal), { digits: 1n, exponent: 0 });
  return digits % one === 0n ? digits / one : number;
}

/** Returns the number that equals the integer or prints as it does, or undefined if no number does. */
export function asExactNumber(integer: bigint): number | undefined {
  const number = Number(integer);
  if (!Number.isFinite(number)) return undefined;
  const [printed, written] = alignDecimals(toDecimal(number), toDecimal(integer));
  return printed === written || BigInt(number) === integer ? number : undefined;
}
