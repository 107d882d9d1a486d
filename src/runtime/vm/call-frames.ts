// Sets up a callee's frame from a call site, and copies its results back. The interpreter and calls.ts both use these.
// The loops count by index, because `entries()` would allocate a pair for each parameter of each call.

import { type CallSite, NO_INDEX, type Parameter } from "../format/bytecode/bytecode.js";
import { NOTHING, widthOf } from "../format/bytecode/types.js";
import type { ScriptInstance } from "./entity.js";
import type { Routine, Site } from "./program.js";
import type { Frame, Scope } from "./registers.js";
import { asType, unsetValueOf, type Value } from "./values.js";

/**
 * Returns the state variables that a callee sees. They are those of the entity's current state, unless the callee
 * belongs to a state that the entity left while the caller was running; the caller still has that state's.
 */
export function calleeScope(routine: Routine, { scope }: ScriptInstance, caller: Frame): Scope | undefined {
  return routine.state === undefined || routine.state === scope?.definition ? scope : caller.scope;
}

/** Returns the argument for the parameter at `index`: the positional one there, or else the one with its name. */
export function argumentFor(
  site: CallSite,
  { name }: Parameter,
  index: number,
): CallSite["arguments"][number] | undefined {
  const positional = site.arguments[index];
  return positional?.name === "" ? positional : site.arguments.find((argument) => argument.name === name);
}

/** Stores a value for each parameter in a new frame. `undefined` stands for an argument that was left out. */
export function setParameters(frame: Frame, values: readonly (Value | undefined)[]): Frame {
  const { parameters } = frame.routine;
  for (let i = 0; i < parameters.length; i += 1) {
    const parameter = parameters[i] as Parameter;
    const value = values[i];
    frame.set(parameter, value === undefined ? unsetValueOf(parameter.type) : value);
    if (parameter.givenRegister !== NO_INDEX) frame.write(parameter.givenRegister, "Bool", value !== undefined);
  }
  return frame;
}

/**
 * Copies a finished callee's result and parameters to the caller's registers for them. The caller's own instructions
 * then compare each such argument with its old value, and assign the variable if it has changed.
 */
export function copyResultsBack(site: CallSite, caller: Frame, callee: Frame, hasResult: boolean): void {
  const { parameters, result } = callee.routine;
  for (let i = 0; i < parameters.length; i += 1) {
    const parameter = parameters[i] as Parameter;
    const argument = argumentFor(site, parameter, i);
    if (argument?.isVariable && argument.type === parameter.type) caller.set(argument, callee.get(parameter));
  }
  if (!hasResult || result.type === NOTHING || site.result.type === NOTHING) return;
  // A number, boolean or vector of the expected type cannot fail the check, so it need not be boxed for it.
  if (result.type === site.result.type && widthOf(result.type) > 0)
    caller.copy(site.result.register, result.type, callee, result.register);
  else caller.set(site.result, asType(callee.get(result), site.result.type, `the result of ${site.name}`));
}

/**
 * Returns the call site of the instruction that the frame is at. Every opcode that has a site has it as first operand.
 */
export function callSiteAt({ routine, offset }: Frame): Site {
  return routine.script.sites[routine.code[offset + 1] as number] as Site;
}
