// The table of the functions and values that every script has. built-in-calls.ts checks a call against this table.
// docs/scripts.md must list the same names, which tests/e2e/docs.test.ts checks.
import { Maths, Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING, widthOf } from "../../runtime/format/bytecode/types.js";
import { arithmetic } from "./operators.js";
import { constant, isVector, operation, type Term, vector } from "./typed-tree.js";

export const BUILT_IN_VALUES: ReadonlyMap<string, { readonly value: Term }> = new Map([
  ["parentEntity", { value: operation(Op.Self, "Entity") }],
  ["deltaTime", { value: operation(Op.DeltaTime, "Number") }],
  ["Pi", { value: constant(Math.PI) }],
]);

/** The arguments of a built-in, in the order of its parameters. Only as many are present as it has parameters. */
export type BuiltInArguments = readonly [Term, Term, Term];

export interface BuiltIn {
  /**
   * The parameters, written as in a script. The type `V` is Vec2 or Vec3, and `T` is one of those or Number. Within one
   * call, the letter stands for a single type.
   */
  readonly heading: string;
  /** Builds the term from a value for every parameter. A built-in without `make` has code in built-in-calls.ts. */
  readonly make?: (values: BuiltInArguments) => Term;
  /** Whether `make` uses each value once and in order, so that the arguments need no temporaries. */
  readonly isDirect?: boolean;
}

const apply = (operator: string, left: Term, right: Term) => arithmetic(operator, left, right) as Term;
const maths = (which: Maths, x: Term, y = constant(0)) => operation(Op.Maths, "Number", [x, y], which);
const vectorOperation = (code: Op, type: string, ...values: Term[]) =>
  operation(code, type, values, widthOf(values[0]?.type ?? ""));
const length = (value: Term) =>
  isVector(value.type) ? vectorOperation(Op.Length, "Number", value) : maths(Maths.Abs, value);
const random = () => operation(Op.Random, "Number");
const direct = (heading: string, make: BuiltIn["make"]): BuiltIn => ({ heading, make, isDirect: true });

const UNARY_MATHS = [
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
    Text: { heading: "" },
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
      UNARY_MATHS.map((name) => [name, direct("Number value", ([value]) => maths(Maths[name], value))]),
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
      make: ([a, b, t]) => apply("+", apply("*", a, apply("-", constant(1), t)), apply("*", b, t)),
    },
    Near: direct("T a, T b, Number tolerance = 0.001", ([a, b, tolerance]) =>
      apply("<=", length(apply("-", a, b)), tolerance),
    ),
    Length: direct("V vector", ([value]) => length(value)),
    Distance: direct("V a, V b", ([a, b]) => length(apply("-", a, b))),
    Normalize: direct("V vector", ([value]) => vectorOperation(Op.Normalize, value.type, value)),
    Dot: direct("V a, V b", ([a, b]) => vectorOperation(Op.Dot, "Number", a, b)),
    Cross: direct("Vec3 a, Vec3 b", ([a, b]) => vectorOperation(Op.Cross, "Vec3", a, b)),
    Random: {
      heading: "Number min, Number max = 1",
      make: ([min, max]) => apply("+", min, apply("*", apply("-", max, min), random())),
    },
    RandomInt: {
      heading: "Number min, Number max",
      make([min, max]) {
        const least = maths(Maths.Ceil, min);
        const choices = apply("+", apply("-", maths(Maths.Floor, max), least), constant(1));
        return apply("+", least, maths(Maths.Floor, apply("*", choices, random())));
      },
    },
  } satisfies Record<string, BuiltIn>),
);
