import { Maths, Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING, widthOf } from "../../runtime/format/bytecode/types.js";
import { arithmetic } from "./operators.js";
import { constant, isVector, operation, type Term, vector } from "./typed.js";

export const BUILT_IN_VALUES: ReadonlyMap<string, { readonly value: Term }> = new Map([
  ["parentEntity", { value: operation(Op.Self, "Entity") }],
  ["deltaTime", { value: operation(Op.DeltaTime, "Number") }],
  ["Pi", { value: constant(Math.PI) }],
]);

export type Three = readonly [Term, Term, Term];

export interface BuiltIn {
  /** As in a script. `V` is Vec2 or Vec3, `T` is those or Number, and each is the same throughout. */
  readonly heading: string;
  /** It gets a value for every parameter. */
  readonly make?: (values: Three) => Term;
  /** It uses each value once, and in order. */
  readonly isDirect?: boolean;
}

const op = (operator: string, left: Term, right: Term) => arithmetic(operator, left, right) as Term;
const maths = (which: Maths, x: Term, y = constant(0)) => operation(Op.Maths, "Number", [x, y], which);
const ofVectors = (code: Op, type: string, ...values: Term[]) =>
  operation(code, type, values, widthOf(values[0]?.type ?? ""));
const length = (value: Term) =>
  isVector(value.type) ? ofVectors(Op.Length, "Number", value) : maths(Maths.Abs, value);
const random = () => operation(Op.Random, "Number");
const direct = (heading: string, make: BuiltIn["make"]): BuiltIn => ({ heading, make, isDirect: true });

const ONE_NUMBER = [
  "Abs",
  "Sign",
  "Floor",
  "Ceil",
  "Round",
  "Sqrt",
  "Exp",
  "Log",
  "Sin",
  "Cos",
  "Tan",
  "Asin",
  "Acos",
  "Atan",
] as const;

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    Print: direct("String text", ([text]) => operation(Op.Print, NOTHING, [text])),
    Spawn: direct("String script", ([script]) => operation(Op.Spawn, "Entity", [script])),
    Destroy: direct("Entity entity", ([entity]) => operation(Op.Destroy, NOTHING, [entity])),
    Find: direct("String id", ([id]) => operation(Op.Find, "Entity", [id])),
    Broadcast: { heading: "" },
    Finish: { heading: "" },
    Finished: { heading: "" },
    Wait: { heading: "Number seconds" },
    WaitUntil: { heading: "Any condition, Number timeout" },
    Vec2: direct("Number x, Number y", vector),
    Vec3: direct("Number x, Number y, Number z", vector),
    ...Object.fromEntries(
      ONE_NUMBER.map((name) => [name, direct("Number value", ([value]) => maths(Maths[name], value))]),
    ),
    Min: direct("Number a, Number b", ([a, b]) => maths(Maths.Min, a, b)),
    Max: direct("Number a, Number b", ([a, b]) => maths(Maths.Max, a, b)),
    Pow: direct("Number base, Number exponent", ([base, exponent]) => maths(Maths.Pow, base, exponent)),
    Atan2: direct("Number y, Number x", ([y, x]) => maths(Maths.Atan2, y, x)),
    Clamp: direct("Number value, Number min, Number max", ([value, min, max]) =>
      maths(Maths.Min, maths(Maths.Max, value, min), max),
    ),
    Lerp: {
      heading: "T a, T b, Number t",
      make: ([a, b, t]) => op("+", op("*", a, op("-", constant(1), t)), op("*", b, t)),
    },
    Near: direct("T a, T b, Number tolerance = 0.001", ([a, b, tolerance]) =>
      op("<=", length(op("-", a, b)), tolerance),
    ),
    Length: direct("V vector", ([value]) => length(value)),
    Distance: direct("V a, V b", ([a, b]) => length(op("-", a, b))),
    Normalize: direct("V vector", ([value]) => ofVectors(Op.Normalize, value.type, value)),
    Dot: direct("V a, V b", ([a, b]) => ofVectors(Op.Dot, "Number", a, b)),
    Cross: direct("Vec3 a, Vec3 b", ([a, b]) => ofVectors(Op.Cross, "Vec3", a, b)),
    Random: {
      heading: "Number min, Number max = 1",
      make: ([min, max]) => op("+", min, op("*", op("-", max, min), random())),
    },
    RandomInt: {
      heading: "Number min, Number max",
      make([min, max]) {
        const least = maths(Maths.Ceil, min);
        const choices = op("+", op("-", maths(Maths.Floor, max), least), constant(1));
        return op("+", least, maths(Maths.Floor, op("*", choices, random())));
      },
    },
  } satisfies Record<string, BuiltIn>),
);
