// Checks the calls whose callee the VM finds by name as it runs: natives, functions of other entities, broadcasts, and
// the script's own functions that states override. Each becomes a `NamedCall`.
import { quote } from "../../diagnostics/phrases.js";
import type { Typed } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import type { Binding, Callable, DeclaredParameter } from "../declarations.js";
import type { Call } from "../syntax/tree.js";
import { bind, checkAgainst, checkArguments, checkInVain, withDefaults } from "./arguments.js";
import type { Context } from "./context.js";
import { boxed, NULL, operation, type Passed, parametersOf, type Term, type TypedFunction } from "./typed.js";

export function dispatch(context: Context, call: Call, candidates: readonly TypedFunction[], isUsed: boolean): Term {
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

export function callNative(context: Context, call: Call, native: Binding, target: Term | undefined): Term {
  const parameters = knownParameters(context, native);
  const passed = withDefaults(bind(context, call, checkArguments(context, call, [parameters]), parameters), parameters);
  const type = context.script.known(native.result);
  if (!native.waits) return site(context, call, Op.Native, type, passed, target ?? operation(Op.Self, "Entity"));
  if (target)
    return context.script.error("cannot-wait", call.name, `${native.name} waits, so only an entity itself can call it`);
  context.pause(call.name);
  return site(context, call, Op.AwaitNative, type, passed);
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
