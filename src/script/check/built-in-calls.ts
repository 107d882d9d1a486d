// Checks a call of a built-in function. Most are checked against their entry in built-ins.ts. Broadcast, Finish,
// Finished and WaitUntil have code of their own, since their arguments are not plain values or they need a context.
import { quote } from "../../diagnostics/phrases.js";
import { SCRIPT_TYPE, type Typed } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, NOTHING } from "../../runtime/format/bytecode/types.js";
import type { ScriptHint } from "../fixes.js";
import { type Call, type Expression, questNamedBy } from "../syntax/tree.js";
import { bind, checkArguments, type Given, noteKey } from "./arguments.js";
import { BUILT_INS, type BuiltIn, type Three } from "./built-ins.js";
import type { Context, FileContext } from "./context.js";
import { isFaulty, toCondition } from "./conversions.js";
import { send } from "./named-calls.js";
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
} from "./typed.js";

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
    return script.error("misplaced", call.name, "only a quest can finish", {
      note: "to end an entity, write Destroy(parentEntity)",
      range: call,
      text: "Destroy(parentEntity)",
    });
  if (call.arguments.length > 0) return script.error("bad-argument", call, "Finish takes no arguments");
  if (own.name === "OnExit")
    return script.error("misplaced", call.name, "OnExit cannot finish the quest, since Finish runs it");
  if (!script.usesOfSelf.has(own)) script.usesOfSelf.set(own, call.name);
  return { ...operation(Op.Finish, NOTHING), hasEffects: true };
}

function finished({ script }: Context, call: Call): Term {
  const name = questNamedBy(call);
  if (!name)
    return script.error("bad-argument", call, "Finished takes the name of one quest", hintToUnquote(script, call));
  if (script.ask("quest", name.text) !== undefined) return operation(Op.Finished, "Bool", [], name.text);
  return script.unknown(name, `there is no quest ${quote(name.text)}`, script.symbols.quests.keys(), undefined, true);
}

/** The hint has a fix if the only argument is the name of a quest in quotes. */
function hintToUnquote(script: FileContext, { arguments: [first, second] }: Call): ScriptHint {
  const note = "as in Finished(FindKey), with no quotes";
  const text = first?.value.kind === "literal" && !second ? first.value.value : undefined;
  return first && typeof text === "string" && script.symbols.quests.has(text) ? { note, range: first, text } : note;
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
  const due = timeout && kept(arithmetic("+", operation(Op.Now, "Number"), timeout) as Term, steps);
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
