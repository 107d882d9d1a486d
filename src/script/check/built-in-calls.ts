// Checks a call of a built-in function. Most are checked against their entry in built-ins.ts. Broadcast, Finish,
// Finished and WaitUntil have code of their own here, since they do more than compute with their arguments' values.
import { quote } from "../../diagnostics/phrases.js";
import { SCRIPT_TYPE, type TypedName } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, NOTHING } from "../../runtime/format/bytecode/types.js";
import type { ScriptHint } from "../fixes.js";
import { type Call, type Expression, questNamedBy } from "../syntax/tree.js";
import { bindArguments, type CheckedArgument, checkArguments, recordKey } from "./arguments.js";
import { BUILT_INS, type BuiltIn, type BuiltInArguments } from "./built-ins.js";
import type { FunctionContext, ScriptContext } from "./context.js";
import { hasErrorType, toCondition } from "./conversions.js";
import { send } from "./named-calls.js";
import { arithmetic } from "./operators.js";
import { callText } from "./text-calls.js";
import {
  constant,
  ERROR_TERM,
  inTemporary,
  isVector,
  operation,
  readVariable,
  sequence,
  type Term,
  type TypedStatement,
  temporary,
  unsetValue,
} from "./typed-tree.js";

export function callBuiltIn(context: FunctionContext, call: Call): Term {
  const name = call.name.text;
  const { heading, make, isDirect } = BUILT_INS.get(name) as BuiltIn;
  context.script.listener?.onName(call.name, { kind: "builtIn" });
  if (name === "Broadcast") return broadcast(context, call);
  if (name === "Finish") return finish(context, call);
  if (name === "Finished") return finished(context, call);
  if (name === "Text") return callText(context, call);
  const declared = heading.split(", ").map((text) => {
    const [type = "", name = "", , defaultText] = text.split(" ");
    return { name, type, defaultText };
  });
  if (name === "WaitUntil") return waitUntil(context, call, declared);

  // A type of one letter, V or T, is generic. It becomes the type of the first vector passed for such a parameter.
  const given = checkArguments(context, call, [
    declared.map((each) => (each.type.length === 1 ? { ...each, type: ANY } : each)),
  ]);
  const isGeneric = ({ name }: CheckedArgument, i: number) =>
    (name ? declared.find((each) => each.name === name) : declared[i])?.type.length === 1;
  const takesNumbers = heading.startsWith("T");
  const genericType =
    given.filter(isGeneric).find(({ value }) => isVector(value.type))?.value.type ?? (takesNumbers ? "Number" : "Vec2");
  const parameters = declared.map((each) => (each.type.length === 1 ? { ...each, type: genericType } : each));
  const bound = bindArguments(context, call, given, parameters);
  if (bound.some(({ value }) => hasErrorType(value))) return ERROR_TERM;
  if (name === "Spawn" && bound[0]) recordKey(context, SCRIPT_TYPE, bound[0]);
  if (name.startsWith("Random") && bound.length === 1)
    return context.script.error("bad-argument", call, `${name} needs both min and max`);

  const steps: TypedStatement[] = [];
  const isInOrder = isDirect && bound.every((each, i) => each.name === parameters[i]?.name);
  const values = new Map(bound.map((each) => [each.name, isInOrder ? each.value : inTemporary(each.value, steps)]));
  const all = parameters.map(
    (each) => values.get(each.name) ?? (each.defaultText ? constant(Number(each.defaultText)) : unsetValue(each.type)),
  );
  return sequence(steps, make ? make(all as unknown as BuiltInArguments) : suspend(context, call, Op.Wait, all));
}

function suspend(context: FunctionContext, call: Call, op: Op, operands: readonly Term[]): Term {
  context.addWaitPoint(call.name);
  return { kind: "suspend", type: NOTHING, op, operands, stop: context.nextStopName(call.name), hasEffects: true };
}

function broadcast(context: FunctionContext, call: Call): Term {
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

function finish({ script, fn }: FunctionContext, call: Call): Term {
  if (!script.quest)
    return script.error("misplaced", call.name, "only a quest can finish", {
      note: "to end an entity, write Destroy(parentEntity)",
      range: call,
      text: "Destroy(parentEntity)",
    });
  if (call.arguments.length > 0) return script.error("bad-argument", call, "Finish takes no arguments");
  if (fn.name === "OnExit")
    return script.error("misplaced", call.name, "OnExit cannot finish the quest, since Finish runs it");
  if (!script.usesOfEntity.has(fn)) script.usesOfEntity.set(fn, call.name);
  return { ...operation(Op.Finish, NOTHING), hasEffects: true };
}

function finished({ script }: FunctionContext, call: Call): Term {
  const name = questNamedBy(call);
  if (!name)
    return script.error("bad-argument", call, "Finished takes the name of one quest", hintToUnquote(script, call));
  if (script.ask("quest", name.text) === undefined)
    return script.unknownName(name, `there is no quest ${quote(name.text)}`, [script.symbols.quests], undefined, true);
  script.listener?.onName(name, { kind: "quest" });
  return operation(Op.Finished, "Bool", [], name.text);
}

/** Returns the hint for a bad call of Finished. It has a fix if the only argument is a quest's name in quotes. */
function hintToUnquote(script: ScriptContext, { arguments: [first, second] }: Call): ScriptHint {
  const note = "as in Finished(FindKey), with no quotes";
  const text = first?.value.kind === "literal" && !second ? first.value.value : undefined;
  return first && typeof text === "string" && script.symbols.quests.has(text) ? { note, range: first, text } : note;
}

/** Turns WaitUntil into a loop that tests the condition, and waits for the next update between two tests. */
function waitUntil(context: FunctionContext, call: Call, parameters: readonly TypedName[]): Term {
  const { isInCondition } = context;
  context.isInCondition = true;
  const given = checkArguments(context, call, [parameters]);
  context.isInCondition = isInCondition;
  const bound = bindArguments(context, call, given, parameters);
  const find = (name: string) => bound.find((each) => each.name === name);
  // The condition is taken from before its conversion to `Any`, so that it is not boxed.
  const condition = given.find(({ node }) => node === find("condition")?.node)?.value;
  if (!condition)
    return given.length > 0 ? ERROR_TERM : context.script.error("bad-argument", call, "WaitUntil needs a condition");

  const steps: TypedStatement[] = [];
  const timeout = find("timeout")?.value;
  if (timeout && hasErrorType(timeout)) return ERROR_TERM;
  const deadline = timeout && inTemporary(arithmetic("+", operation(Op.Now, "Number"), timeout) as Term, steps);
  const [isMet, isLate] = [temporary("Bool"), temporary("Bool")];
  const isOver: Term = {
    kind: "or",
    type: "Bool",
    left: readVariable(isMet),
    right: readVariable(isLate),
    hasEffects: false,
  };
  const iteration: TypedStatement[] = [
    { kind: "set", variable: isMet, value: toCondition(condition) },
    { kind: "if", arms: [{ condition: isOver, body: { kind: "break" } }] },
    { kind: "do", value: suspend(context, call, Op.Poll, []) },
    { kind: "set", variable: isLate, value: deadline ? operation(Op.IsDue, "Bool", [deadline]) : constant(false) },
  ];
  for (const variable of [isMet, isLate]) steps.push({ kind: "declare", variable, value: constant(false) });
  steps.push({ kind: "loop", condition: constant(true), body: { kind: "block", steps: iteration } });
  return sequence(steps, readVariable(isMet));
}
