// The maths functions of scripts, which give the same bits on every engine. `Math.sin` and the like do not, so these
// use only operations whose results are exactly defined, such as IEEE 754's four basic ones and its square root.
import { Maths } from "../format/bytecode/opcodes.js";
import { Fault } from "./values.js";

/**
 * Implements `Op.Maths`. The arguments are indexes into `numbers`, because an engine may allocate a box for a double
 * that is passed to or returned from a function.
 */
export function applyMaths(which: Maths, numbers: Float64Array, to: number, first: number, second: number): void {
  const x = numbers[first] as number;
  const y = numbers[second] as number;
  const result = evaluate(which, x, y);
  if (Number.isNaN(result)) throw new Fault(`${Maths[which]}(${which === Maths.Pow ? `${x}, ${y}` : x}) has no answer`);
  numbers[to] = result;
}

function evaluate(which: Maths, x: number, y: number): number {
  switch (which) {
    case Maths.Abs:
      return Math.abs(x);
    case Maths.Sign:
      return Math.sign(x);
    case Maths.Floor:
      return Math.floor(x);
    case Maths.Ceil:
      return Math.ceil(x);
    case Maths.Round:
      return x < 0 ? -Math.round(-x) : Math.round(x);
    case Maths.Min:
      return Math.min(x, y);
    case Maths.Max:
      return Math.max(x, y);
    case Maths.Sqrt:
      return Math.sqrt(x);
    case Maths.Pow:
      return power(x, y);
    case Maths.Exp:
      return exp(x);
    case Maths.Log:
      return log(x);
    case Maths.Sin:
      return sine(x, 0);
    case Maths.Cos:
      return sine(x, 1);
    case Maths.Tan:
      return sine(x, 0) / sine(x, 1);
    case Maths.Asin:
      return atan2(x, Math.sqrt((1 - x) * (1 + x)));
    case Maths.Acos:
      return atan2(Math.sqrt((1 - x) * (1 + x)), x);
    case Maths.Atan:
      return atan(x);
    case Maths.Atan2:
      return atan2(x, y);
  }
}

/**
 * π/2 and ln 2 are each split into two parts that add up to the constant. The first part has so few bits that it can be
 * multiplied by an integer of the sizes used here without rounding.
 */
const QUARTER_TURN = [1.5707963267341256, 6.077100506506192e-11] as const;
const LN2 = [0.6931471803691238, 1.9082149292705877e-10] as const;

/** Returns the sine of `angle` plus that many quarter turns, by a Taylor series around the nearest quarter turn. */
function sine(angle: number, quarterTurnsAhead: number): number {
  const x = Math.abs(angle) < 1e6 ? angle : angle % (2 * Math.PI);
  const turns = Math.round(x / (Math.PI / 2));
  const rest = x - turns * QUARTER_TURN[0] - turns * QUARTER_TURN[1];
  const quadrant = (turns + quarterTurnsAhead) & 3;
  const isCosine = (quadrant & 1) === 1;
  let sum = 1;
  for (let n = isCosine ? 18 : 19; n > 1; n -= 2) sum = 1 - (sum * rest * rest) / (n * (n - 1));
  return (quadrant < 2 ? sum : -sum) * (isCosine ? 1 : rest);
}

/** Returns x + x s / 3 + x s² / 5 + ..., which is atan(x) if `s` is -x², and atanh(x) if `s` is x². */
function oddSeries(x: number, s: number): number {
  let sum = 0;
  for (let n = 45; n > 1; n -= 2) sum = s * (1 / n + sum);
  return x + x * sum;
}

function atan(x: number): number {
  if (x < 0) return -atan(-x);
  if (x > 1) return Math.PI / 2 - atan(1 / x);
  // The series converges slowly near 1, so a larger `x` is measured from an angle of π/4.
  const reduced = x > 0.42 ? (x - 1) / (x + 1) : x;
  return (x > 0.42 ? Math.PI / 4 : 0) + oddSeries(reduced, -reduced * reduced);
}

function atan2(y: number, x: number): number {
  if (x === 0) return (Math.sign(y) * Math.PI) / 2;
  return atan(y / x) + (x > 0 ? 0 : y < 0 ? -Math.PI : Math.PI);
}

function integerPower(x: number, exponent: number): number {
  let result = 1;
  for (let left = Math.abs(exponent), square = x; left > 0; left = Math.floor(left / 2), square *= square)
    if (left % 2 === 1) result *= square;
  return exponent < 0 ? 1 / result : result;
}

function exp(x: number): number {
  if (Math.abs(x) > 800) return x > 0 ? Number.POSITIVE_INFINITY : 0;
  const doublings = Math.round(x / Math.LN2);
  const rest = x - doublings * LN2[0] - doublings * LN2[1];
  let sum = 1;
  for (let n = 16; n > 0; n -= 1) sum = 1 + (sum * rest) / n;
  // The power of two is applied in halves, because alone it could overflow or underflow where the result does not.
  return sum * integerPower(2, doublings >> 1) * integerPower(2, doublings - (doublings >> 1));
}

function log(x: number): number {
  if (!(x > 0)) return Number.NaN;
  if (x === Number.POSITIVE_INFINITY) return x;
  let doublings = 0;
  let rest = x;
  for (; rest > Math.SQRT2; rest /= 2) doublings += 1;
  for (; rest < Math.SQRT1_2; rest *= 2) doublings -= 1;
  const ratio = (rest - 1) / (rest + 1);
  return doublings * LN2[0] + (2 * oddSeries(ratio, ratio * ratio) + doublings * LN2[1]);
}

function power(x: number, y: number): number {
  if (x === 0) return y < 0 ? Number.NaN : y === 0 ? 1 : 0;
  if (Number.isInteger(y)) return integerPower(x, y);
  return y === 0.5 ? Math.sqrt(x) : exp(y * log(x));
}
