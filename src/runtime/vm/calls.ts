// Calls whose function is found by name at run time, because it depends on the entity's state or on which script the
// entity has. Their arguments are matched to parameters at run time too.

import type { CallSite } from "../format/bytecode/bytecode.js";
import { NOTHING } from "../format/bytecode/types.js";
import { childOf } from "../format/data/paths.js";
import { argumentFor, calleeScope, copyResultsBack, setParameters } from "./call-frames.js";
import type { ScriptInstance } from "./entity.js";
import { RunState } from "./interpreter.js";
import type { Machine } from "./machine.js";
import type { Routine } from "./program.js";
import type { Frame, Scope } from "./registers.js";
import { asType, markShared, type Value } from "./values.js";

export class Calls {
  constructor(private readonly machine: Machine) {}

  /**
   * Pushes the frame for a call within one entity, and returns it. Returns undefined if the entity has no function of
   * that name now.
   */
  dispatch(entity: ScriptInstance, caller: Frame, site: CallSite): Frame | undefined {
    const routine = this.findFunction(entity, site.name, caller.scope);
    if (!routine) return undefined;
    const values = this.argumentsOf(site, caller, routine);
    return setParameters(this.machine.stack.open(routine, calleeScope(routine, entity, caller)), values);
  }

  /**
   * Runs the function that the site names on `entity` as a new handler, for `e.F()` and for each receiver of a
   * broadcast.
   */
  send(entity: ScriptInstance, caller: Frame, site: CallSite): void {
    const { machine } = this;
    const routine = this.findFunction(entity, site.name);
    if (!routine) return;
    const values = this.argumentsOf(site, caller, routine);
    const frame = setParameters(machine.openFrame(routine, entity.scope), values);
    const outcome = machine.run(entity, machine.stack.depth - 1, true);
    if (outcome !== RunState.Suspended) copyResultsBack(site, caller, frame, outcome === RunState.Ended);
  }

  /**
   * Runs a function as a new handler for `Entity.send`. Returns its result, or undefined if it has none or did not end.
   */
  sendFromGame(entity: ScriptInstance, name: string, args: object): unknown {
    const { machine } = this;
    const routine = STATE_HOOKS.includes(name) ? undefined : this.findFunction(entity, name);
    if (!routine) return undefined;
    const values = routine.parameters.map(({ name: parameter, type }) => {
      const given = childOf(args, parameter);
      return given === undefined ? given : machine.marshaller.fromGame(given, type, `${name}'s ${parameter}`);
    });
    const frame = setParameters(machine.openFrame(routine, entity.scope), values);
    const hasEnded = machine.run(entity, machine.stack.depth - 1, true) === RunState.Ended;
    return hasEnded && routine.result.type !== NOTHING
      ? machine.marshaller.toGame(frame.get(routine.result))
      : undefined;
  }

  /**
   * Looks for a function in the entity's current state, then in `callerScope`, and then at the top level. A caller
   * whose state was left while it ran keeps that state's functions, where the new state has none of the name.
   */
  private findFunction(entity: ScriptInstance, name: string, callerScope?: Scope): Routine | undefined {
    // An entity that has yet to enter its state enters it as soon as one of that state's functions is called.
    if (entity.isRunning && entity.pendingState?.functions.has(name))
      this.machine.states.enter(entity, entity.pendingState);
    if (!entity.isRunning) return undefined;
    return (
      entity.scope?.definition.functions.get(name) ??
      callerScope?.definition.functions.get(name) ??
      entity.program.top.functions.get(name)
    );
  }

  /** Returns the value for each of the callee's parameters, or `undefined` where the site gives no argument. */
  private argumentsOf(site: CallSite, caller: Frame, { parameters }: Routine): (Value | undefined)[] {
    return parameters.map((parameter, i) => {
      const argument = argumentFor(site, parameter, i);
      if (!argument) return undefined;
      const value = markShared(caller.get(argument));
      if (argument.type === parameter.type) return value;
      if (parameter.type === "String") return this.machine.meter.checkedText(value);
      return asType(value, parameter.type, `${site.name}'s ${parameter.name}`);
    });
  }
}

/** The functions that run as an entity enters, stays in and leaves a state. The game cannot call them with `send`. */
const STATE_HOOKS = ["OnEnter", "OnUpdate", "OnExit"];
