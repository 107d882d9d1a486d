// Which function a call means: the script's own, a native, a type of content, a built-in, or another entity's.
import { quote } from "../../diagnostics/phrases.js";
import type { Typed } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, contentType, itemOf, listOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import { type Binding, BUILT_IN_TYPES, type Callable, type DeclaredParameter } from "../declarations.js";
import type { Call, Expression } from "../syntax/tree.js";
import { bind, checkAgainst, checkArguments, checkInVain, withDefaults } from "./arguments.js";
import { BUILT_INS, callBuiltIn, noteKey } from "./built-ins.js";
import type { Context } from "./context.js";
import { convert, isFaulty, named } from "./conversions.js";
import { checkValue } from "./expressions.js";
import { callOnList, LIST_FUNCTIONS } from "./lists.js";
import { checkPlace } from "./places.js";
import {
  boxed,
  constant,
  NULL,
  operation,
  type Passed,
  sequence,
  type Term,
  type TypedFunction,
  type TypedStatement,
} from "./typed.js";

export function checkCall(context: Context, call: Call, isUsed: boolean): Term {
  if (call.target) return callOn(context, call, call.target, isUsed);
  const { script, own } = context;
  const { text } = call.name;
  if (BUILT_IN_TYPES.includes(text) && !BUILT_INS.has(text)) {
    checkInVain(context, call);
    return script.error(
      "wrong-type",
      call.name,
      `nothing converts to ${named(text)}`,
      text === "String" ? 'to make a text, write "" + value' : undefined,
    );
  }
  const ofStates = [...script.states.values()].flatMap(({ functions }) => functions.get(text) ?? []);
  const nearest = own.state?.functions.get(text) ?? script.top.functions.get(text);
  const candidates = [...new Set([nearest ?? [], ofStates].flat())];
  if (nearest && candidates.length === 1) return callDirectly(context, call, nearest);
  if (nearest || (!own.state && candidates.length > 0)) return dispatch(context, call, candidates, isUsed);

  const binding = script.ask("binding", text);
  if (binding?.kind === "native") return callNative(context, call, binding, undefined);
  if (!BUILT_IN_TYPES.includes(text) && script.ask("isType", text)) return asset(context, call);
  if (BUILT_INS.has(text)) return callBuiltIn(context, call);
  if (candidates.length > 0) {
    const message = `${text} is a function of ${candidates[0]?.state?.name}, so it does nothing in ${own.state?.name}`;
    script.warn("unknown-name", call.name, message, "move it to the top level");
    return dispatch(context, call, candidates, isUsed);
  }
  const { bindings, content, functions } = script.symbols;
  const natives = [...bindings].flatMap(([name, each]) => (each.binding.kind === "native" ? name : []));
  const known = [script.top, ...script.states.values()].flatMap((level) => [...level.functions.keys()]);
  const hint =
    binding?.kind === "event" || functions.has(text)
      ? `to send it, write entity.${text}() or Broadcast(${text}())`
      : undefined;
  script.unknown(
    call.name,
    `there is no function ${quote(text)}`,
    [...known, ...natives, ...content.names, ...BUILT_INS.keys()],
    script.hintOfOutside(text) ?? hint,
    true,
  );
  return checkInVain(context, call);
}

const parametersOf = ({ parameters }: TypedFunction) => parameters.map(({ variable }) => variable);

function callDirectly(context: Context, call: Call, callee: TypedFunction): Term {
  const parameters = parametersOf(callee);
  const passed = bind(context, call, checkArguments(context, call, [parameters]), parameters);
  context.pause(call.name, [callee]);
  return { kind: "call", type: callee.result, callee, passed, stop: context.stopAt(call.name), hasEffects: true };
}

function dispatch(context: Context, call: Call, candidates: readonly TypedFunction[], isUsed: boolean): Term {
  const headings = candidates.map(parametersOf);
  const passed = checkArguments(context, call, headings);
  checkAgainst(context, call, passed, headings, true);
  context.pause(call.name, candidates);
  return { ...site(context, call, Op.Dispatch, isUsed ? resultOf(candidates) : NOTHING, passed), candidates };
}

function site(
  context: Context,
  call: Call,
  op: Op,
  type: Type,
  given: readonly Passed[],
  target?: Term,
): Term & { kind: "site" } {
  const passed = given.map((each) => (each.value.type === NULL ? { ...each, value: boxed(each.value) } : each));
  return {
    kind: "site",
    op,
    type,
    result: type,
    name: call.name.text,
    target,
    passed,
    stop: context.stopAt(call.name),
    hasEffects: true,
  };
}

function resultOf(callees: readonly { readonly result: Type }[]): Type {
  const [first = NOTHING, ...others] = new Set(callees.map(({ result }) => result).filter((type) => type !== NOTHING));
  return others.length > 0 ? ANY : first;
}

function knownParameters(context: Context, { parameters }: Callable): DeclaredParameter[] {
  return parameters.map((each) => ({ ...each, type: context.script.known(each.type) }));
}

function callNative(context: Context, call: Call, native: Binding, target: Term | undefined): Term {
  const parameters = knownParameters(context, native);
  const passed = withDefaults(bind(context, call, checkArguments(context, call, [parameters]), parameters), parameters);
  const type = context.script.known(native.result);
  if (!native.waits) return site(context, call, Op.Native, type, passed, target ?? operation(Op.Self, "Entity"));
  if (target)
    return context.script.error("cannot-wait", call.name, `${native.name} waits, so only an entity itself can call it`);
  context.pause(call.name);
  return site(context, call, Op.AwaitNative, type, passed);
}

function asset(context: Context, call: Call): Term {
  const parameters = [{ name: "key", type: "String" }];
  const [given] = checkArguments(context, call, [parameters]);
  const [key] = given ? bind(context, call, [given], parameters) : [];
  if (call.arguments.length !== 1) return context.script.error("bad-argument", call, `${call.name.text} takes one key`);
  if (key) noteKey(context, call.name.text, key);
  const type = contentType(call.name.text);
  return operation(Op.Asset, type, [key?.value ?? constant("")], type);
}

function callOn(context: Context, call: Call, node: Expression, isUsed: boolean): Term {
  const { script } = context;
  const { text } = call.name;
  const steps: TypedStatement[] = [];
  const place = LIST_FUNCTIONS.get(text)?.changes ? checkPlace(context, node, steps) : undefined;
  const target = place?.value ?? checkValue(context, node);
  if (isFaulty(target)) return checkInVain(context, call);
  if (
    LIST_FUNCTIONS.has(text) &&
    (itemOf(target.type) || (target.type === ANY && script.ask("function", text).length === 0))
  ) {
    const list =
      target.type === ANY ? operation(Op.Share, listOf(ANY), [convert(script, target, listOf(ANY), node, "")]) : target;
    return callOnList(context, call, list, place, steps);
  }
  if (target.type === "Entity" || target.type === ANY)
    return sequence(steps, send(context, call, convert(script, target, "Entity", node, ""), isUsed));
  script.unknown(
    call.name,
    `${named(target.type)} has no function ${quote(text)}`,
    itemOf(target.type) ? LIST_FUNCTIONS.keys() : [],
  );
  return checkInVain(context, call);
}

/** `e.F()`; without a target, a broadcast. */
export function send(context: Context, call: Call, target: Term | undefined, isUsed: boolean): Term {
  const { script } = context;
  const { text } = call.name;
  const binding = script.ask("binding", text);
  const callees = binding?.kind === "event" && !isUsed ? [] : script.ask("function", text);
  if (binding?.kind === "native" && target && callees.length === 0) return callNative(context, call, binding, target);
  if (binding?.kind !== "event" && callees.length === 0) {
    const { functions, bindings } = script.symbols;
    script.unknown(
      call.name,
      `no script has a function ${quote(text)}, and no Event declares it`,
      [...functions.keys(), ...bindings.keys()],
      undefined,
      true,
    );
    return checkInVain(context, call);
  }
  const event = binding?.kind === "event" ? knownParameters(context, binding) : undefined;
  const headings: (readonly Typed[])[] = event ? [event] : callees.map((callee) => knownParameters(context, callee));
  const given = checkArguments(context, call, headings);
  // A handler may leave out an event's parameters, so they go by name. It may also add its own.
  const isOfEvent = ({ name }: Passed, i: number) =>
    !!event && (name ? event.some((each) => each.name === name) : i < event.length);
  const declared = event ? bind(context, call, given.filter(isOfEvent), event) : [];
  if (given.some((each, i) => !isOfEvent(each, i))) {
    const all = script.ask("function", text).map((callee) => knownParameters(context, callee));
    checkAgainst(
      context,
      call,
      given.map((each, i) => (isOfEvent(each, i) ? { ...each, value: boxed(each.value) } : each)),
      [...headings, ...all],
      false,
    );
  }
  const passed = given.map(
    (each) => declared.find(({ node }) => node === each.node) ?? (event && !each.name ? { ...each, name: "#" } : each),
  );
  if (!target)
    return site(
      context,
      call,
      Op.Broadcast,
      NOTHING,
      passed.map(({ name, value }) => ({ name, value })),
    );
  return {
    ...site(context, call, Op.Send, isUsed ? script.known(resultOf(callees)) : NOTHING, passed, target),
    isAssumed: true,
  };
}
