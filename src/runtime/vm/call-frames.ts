// Sets up a callee's frame from a call site, and copies its results back. The interpreter and calls.ts both use these.

import { type CallSite, NONE, type Parameter } from "../format/bytecode/bytecode.js";
import { NOTHING } from "../format/bytecode/types.js";
import type { Instance } from "./entity.js";
import type { Routine } from "./program.js";
import type { Frame, Scope } from "./registers.js";
import { asType, unsetOf, type Value } from "./values.js";

export function scopeFor(routine: Routine, { scope }: Instance, caller: Frame): Scope | undefined {
  return routine.state === undefined || routine.state === scope?.level ? scope : caller.scope;
}

export function argumentFor(
  site: CallSite,
  { name }: Parameter,
  position: number,
): CallSite["arguments"][number] | undefined {
  const positional = site.arguments[position];
  return positional?.name === "" ? positional : site.arguments.find((argument) => argument.name === name);
}

export function fill(frame: Frame, values: readonly (Value | undefined)[]): Frame {
  for (const [i, parameter] of frame.routine.parameters.entries()) {
    const value = values[i];
    frame.set(parameter, value === undefined ? unsetOf(parameter.type) : value);
    if (parameter.given !== NONE) frame.write(parameter.given, "Bool", value !== undefined);
  }
  return frame;
}

/** Puts the parameters back where the arguments were, for the caller to compare, and the result in its place. */
export function giveBack(site: CallSite, caller: Frame, callee: Frame, hasResult: boolean): void {
  const { parameters, result } = callee.routine;
  for (const [i, parameter] of parameters.entries()) {
    const argument = argumentFor(site, parameter, i);
    if (argument?.isVariable && argument.type === parameter.type) caller.set(argument, callee.get(parameter));
  }
  if (hasResult && result.type !== NOTHING && site.result.type !== NOTHING)
    caller.set(site.result, asType(callee.get(result), site.result.type, `the result of ${site.name}`));
}

/** The call that a suspended frame is at. */
export function siteAt({ routine, offset }: Frame): CallSite {
  return routine.script.sites[routine.code[offset + 1] as number] as CallSite;
}
