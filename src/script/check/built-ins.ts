// The functions and values that every script has. docs/scripts.md lists them, and a test holds the two together.
import { quote } from "../../diagnostics/phrases.js";
import { SCRIPT_TYPE, type Typed } from "../../runtime/format/bytecode/bytecode.js";
import { Maths, Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, NOTHING, widthOf } from "../../runtime/format/bytecode/types.js";
import { questNamedBy } from "../quests/unit.js";
import type { Call, Expression } from "../syntax/tree.js";
import { bind, checkArguments, type Given } from "./arguments.js";
import { send } from "./calls.js";
import type { Context } from "./context.js";
import { isFaulty, toCondition } from "./conversions.js";
import { arithmetic } from "./operators.js";
import {
  constant,
  FAULTY,
  isVector,
  kept,
  operation,
  read,
  sequence,
  type Term,
  type TypedStatement,
  temporary,
  unset,
  vector,
} from "./typed.js";

export const BUILT_IN_VALUES: ReadonlyMap<string, { readonly value: Term }> = new Map([
  ["parentEntity", { value: operation(Op.Self, "Entity") }],
  ["deltaTime", { value: operation(Op.DeltaTime, "Number") }],
  ["Pi", { value: constant(Math.PI) }],
]);

type Three = readonly [Term, Term, Term];

interface BuiltIn {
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

export function callBuiltIn(context: Context, call: Call): Term {
  const name = call.name.text;
  const { heading, make, isDirect } = BUILT_INS.get(name) as BuiltIn;
  if (name === "Broadcast") return broadcast(context, call);
  if (name === "Finish") return finish(context, call);
  if (name === "Finished") return finished(context, call);
  const declared = heading.split(", ").map((text) => {
    const [type = "", name = "", , usual] = text.split(" ");
    return { name, type, usual };
  });
  if (name === "WaitUntil") return waitUntil(context, call, declared);

  const given = checkArguments(context, call, [
    declared.map((each) => (each.type.length === 1 ? { ...each, type: ANY } : each)),
  ]);
  const isOpen = ({ name }: Given, i: number) =>
    (name ? declared.find((each) => each.name === name) : declared[i])?.type.length === 1;
  const takesNumbers = heading.startsWith("T");
  const chosen =
    given.filter(isOpen).find(({ value }) => isVector(value.type))?.value.type ?? (takesNumbers ? "Number" : "Vec2");
  const parameters = declared.map((each) => (each.type.length === 1 ? { ...each, type: chosen } : each));
  const bound = bind(context, call, given, parameters);
  if (bound.some(({ value }) => isFaulty(value))) return FAULTY;
  if (name === "Spawn" && bound[0]) noteKey(context, SCRIPT_TYPE, bound[0]);
  if (name.startsWith("Random") && bound.length === 1)
    return context.script.error("bad-argument", call, `${name} needs both min and max`);

  const steps: TypedStatement[] = [];
  const isInOrder = isDirect && bound.every((each, i) => each.name === parameters[i]?.name);
  const values = new Map(bound.map((each) => [each.name, isInOrder ? each.value : kept(each.value, steps)]));
  const all = parameters.map(
    (each) => values.get(each.name) ?? (each.usual ? constant(Number(each.usual)) : unset(each.type)),
  );
  return sequence(steps, make ? make(all as unknown as Three) : suspend(context, call, Op.Wait, all));
}

/** If the key is written out, it is checked, and found by `bake refs`. */
export function noteKey({ script }: Context, type: string, { node: { value } }: Given): void {
  if (value.kind !== "literal" || value.value === null) return;
  script.keys.push({ type, key: String(value.value).normalize("NFC"), range: script.range(value) });
}

function suspend(context: Context, call: Call, op: Op, operands: readonly Term[]): Term {
  context.pause(call.name);
  return { kind: "suspend", type: NOTHING, op, operands, stop: context.stopAt(call.name), hasEffects: true };
}

function broadcast(context: Context, call: Call): Term {
  const event: Expression | undefined = call.arguments[0]?.value;
  if (call.arguments.length === 1 && event?.kind === "call" && !event.target)
    return send(context, event, undefined, false);
  return context.script.error(
    "bad-argument",
    call,
    "Broadcast takes one call of an event",
    "as in Broadcast(OnAlarm(level: 2))",
  );
}

function finish({ script, own }: Context, call: Call): Term {
  if (!script.quest)
    return script.error(
      "misplaced",
      call.name,
      "only a quest can finish",
      "to end an entity, write Destroy(parentEntity)",
    );
  if (call.arguments.length > 0) return script.error("bad-argument", call, "Finish takes no arguments");
  if (own.name === "OnExit")
    return script.error("misplaced", call.name, "OnExit cannot finish the quest, since Finish runs it");
  if (!script.usesOfSelf.has(own)) script.usesOfSelf.set(own, call.name);
  return { ...operation(Op.Finish, NOTHING), hasEffects: true };
}

function finished({ script }: Context, call: Call): Term {
  const name = questNamedBy(call);
  if (!name)
    return script.error(
      "bad-argument",
      call,
      "Finished takes the name of one quest",
      "as in Finished(FindKey), with no quotes",
    );
  if (script.ask("quest", name.text) !== undefined) return operation(Op.Finished, "Bool", [], name.text);
  return script.unknown(name, `there is no quest ${quote(name.text)}`, script.symbols.quests.keys(), undefined, true);
}

/** A loop that tests the condition, and between two tests waits for the next update. */
function waitUntil(context: Context, call: Call, parameters: readonly Typed[]): Term {
  const { isInCondition } = context;
  context.isInCondition = true;
  const given = checkArguments(context, call, [parameters]);
  context.isInCondition = isInCondition;
  const bound = bind(context, call, given, parameters);
  const find = (name: string) => bound.find((each) => each.name === name);
  const condition = given.find(({ node }) => node === find("condition")?.node)?.value;
  if (!condition)
    return given.length > 0 ? FAULTY : context.script.error("bad-argument", call, "WaitUntil needs a condition");

  const steps: TypedStatement[] = [];
  const timeout = find("timeout")?.value;
  if (timeout && isFaulty(timeout)) return FAULTY;
  const due = timeout && kept(op("+", operation(Op.Now, "Number"), timeout), steps);
  const [isMet, isLate] = [temporary("Bool"), temporary("Bool")];
  const isOver: Term = { kind: "or", type: "Bool", left: read(isMet), right: read(isLate), hasEffects: false };
  const pass: TypedStatement[] = [
    { kind: "set", variable: isMet, value: toCondition(condition) },
    { kind: "if", arms: [{ condition: isOver, body: { kind: "break" } }] },
    { kind: "do", value: suspend(context, call, Op.Poll, []) },
    { kind: "set", variable: isLate, value: due ? operation(Op.IsDue, "Bool", [due]) : constant(false) },
  ];
  for (const variable of [isMet, isLate]) steps.push({ kind: "declare", variable, value: constant(false) });
  steps.push({ kind: "loop", condition: constant(true), body: { kind: "block", steps: pass } });
  return sequence(steps, read(isMet));
}
