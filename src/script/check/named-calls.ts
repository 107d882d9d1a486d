// Checks the calls whose callee the VM finds by name as it runs: natives, functions of other entities, broadcasts, and
// the script's own functions that states override. Each becomes a `NamedCall`.
import { quote } from "../../diagnostics/phrases.js";
import type { TypedName } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import type { Binding, Callable, DeclaredParameter } from "../declarations.js";
import type { Call } from "../syntax/tree.js";
import {
  bindArguments,
  checkAgainstCandidates,
  checkArguments,
  checkUnresolvedCall,
  withDefaults,
} from "./arguments.js";
import type { FunctionContext } from "./context.js";
import { termOfLiteral } from "./conversions.js";
import {
  boxed,
  type CloserCall,
  NULL_TYPE,
  operation,
  parametersOf,
  type Term,
  type TypedArgument,
  type TypedFunction,
} from "./typed-tree.js";

/** Checks a call of the script's own function that the VM chooses among `candidates`, by the entity's current state. */
export function dispatch(
  context: FunctionContext,
  call: Call,
  candidates: readonly TypedFunction[],
  isUsed: boolean,
): Term {
  context.script.listener?.onName(call.name, { kind: "function", candidates });
  const signatures = candidates.map(parametersOf);
  const passed = checkArguments(context, call, signatures);
  checkAgainstCandidates(context, call, passed, signatures, true);
  context.addWaitPoint(call.name, candidates);
  return { ...namedCall(context, call, Op.Dispatch, isUsed ? resultOf(candidates) : NOTHING, passed), candidates };
}

function namedCall(
  context: FunctionContext,
  call: Call,
  op: Op,
  type: Type,
  given: readonly TypedArgument[],
  target?: Term,
): Term & { kind: "site" } {
  // The VM has no type for a bare null, so a null is passed as `Any`.
  const passed = given.map((each) => (each.value.type === NULL_TYPE ? { ...each, value: boxed(each.value) } : each));
  return {
    kind: "site",
    op,
    type,
    result: type,
    name: call.name.text,
    target,
    passed,
    stop: context.nextStopName(call.name),
    hasEffects: true,
  };
}

/** Returns the one type that the callees return, or `Any` if they disagree. Callees with no result do not count. */
function resultOf(callees: readonly { readonly result: Type }[]): Type {
  const [first = NOTHING, ...others] = new Set(callees.map(({ result }) => result).filter((type) => type !== NOTHING));
  return others.length > 0 ? ANY : first;
}

function declaredParameters(context: FunctionContext, { parameters }: Callable): DeclaredParameter[] {
  return parameters.map((each) => ({ ...each, type: context.script.existingType(each.type) }));
}

export function callNative(context: FunctionContext, call: Call, native: Binding, target: Term | undefined): Term {
  context.script.listener?.onName(call.name, { kind: "native" });
  const parameters = declaredParameters(context, native);
  const passed = withDefaults(
    bindArguments(context, call, checkArguments(context, call, [parameters]), parameters),
    parameters,
  );
  const type = context.script.existingType(native.result);
  const closer = closerOf(context, native);
  if (!native.waits)
    return { ...namedCall(context, call, Op.Native, type, passed, target ?? operation(Op.Self, "Entity")), closer };
  if (target)
    return context.script.error("cannot-wait", call.name, `${native.name} waits, so only an entity itself can call it`);
  context.addWaitPoint(call.name);
  return { ...namedCall(context, call, Op.AwaitNative, type, passed), closer };
}

/** A closer's parameter gets the opener's argument of the same name and type, or else its default, or else is unset. */
function closerOf(context: FunctionContext, opener: Binding): CloserCall | undefined {
  const closer = opener.until === undefined ? undefined : context.script.ask("binding", opener.until);
  if (closer?.kind !== "native") return undefined;
  const given = declaredParameters(context, opener);
  const isShared = ({ name, type }: TypedName) => given.some((each) => each.name === name && each.type === type);
  const parameters = declaredParameters(context, closer);
  return {
    name: closer.name,
    shared: parameters.filter(isShared).map(({ name }) => name),
    others: parameters
      .filter((each) => !isShared(each))
      .map(({ name, type, default: literal }) => ({ name, value: termOfLiteral(literal, type) })),
  };
}

/** Checks the call `target.F()` on an entity, or a broadcast of `F()` if there is no target. */
export function send(context: FunctionContext, call: Call, target: Term | undefined, isUsed: boolean): Term {
  const { script } = context;
  const { text } = call.name;
  const binding = script.ask("binding", text);
  const callees = binding?.kind === "event" && !isUsed ? [] : script.ask("function", text);
  if (binding?.kind === "native" && target && callees.length === 0) return callNative(context, call, binding, target);
  if (binding?.kind !== "event" && callees.length === 0) {
    const { functions, bindings } = script.symbols;
    script.unknownName(
      call.name,
      `no script has a function ${quote(text)}, and no Event declares it`,
      [functions, bindings],
      undefined,
      true,
    );
    return checkUnresolvedCall(context, call);
  }
  script.listener?.onName(call.name, { kind: "sent" });
  const event = binding?.kind === "event" ? declaredParameters(context, binding) : undefined;
  const signatures: (readonly TypedName[])[] = event
    ? [event]
    : callees.map((callee) => declaredParameters(context, callee));
  const given = checkArguments(context, call, signatures);
  // A handler may leave out some of the event's parameters, so their arguments are passed by name. A handler may also
  // add parameters, so any other argument is checked against the handlers.
  const isOfEvent = ({ name }: TypedArgument, i: number) =>
    !!event && (name ? event.some((each) => each.name === name) : i < event.length);
  const declared = event ? bindArguments(context, call, given.filter(isOfEvent), event) : [];
  if (given.some((each, i) => !isOfEvent(each, i))) {
    const all = script.ask("function", text).map((callee) => declaredParameters(context, callee));
    checkAgainstCandidates(
      context,
      call,
      given.map((each, i) => (isOfEvent(each, i) ? { ...each, value: boxed(each.value) } : each)),
      [...signatures, ...all],
      false,
    );
  }
  // A positional argument beyond the event's parameters gets the name "#", which matches no parameter of any handler.
  const passed = given.map(
    (each) => declared.find(({ node }) => node === each.node) ?? (event && !each.name ? { ...each, name: "#" } : each),
  );
  if (!target)
    return namedCall(
      context,
      call,
      Op.Broadcast,
      NOTHING,
      passed.map(({ name, value }) => ({ name, value })),
    );
  return {
    ...namedCall(context, call, Op.Send, isUsed ? script.existingType(resultOf(callees)) : NOTHING, passed, target),
    isAssumed: true,
  };
}
