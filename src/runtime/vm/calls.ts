// Calls whose function is found by name as they happen, and whose arguments are therefore matched then too.

import type { CallSite } from "../format/bytecode/bytecode.js";
import { NOTHING } from "../format/bytecode/types.js";
import { childOf } from "../format/data/paths.js";
import { argumentFor, fill, giveBack, scopeFor } from "./call-frames.js";
import type { Instance } from "./entity.js";
import { RunState } from "./interpreter.js";
import type { Machine } from "./machine.js";
import type { Routine } from "./program.js";
import type { Frame, Scope } from "./registers.js";
import { asType, shared, type Value } from "./values.js";

export class Calls {
  constructor(private readonly machine: Machine) {}

  /** A call by bare name. It gives the callee's frame, unless there is no such function now. */
  dispatch(entity: Instance, caller: Frame, site: CallSite): Frame | undefined {
    const routine = this.find(entity, site.name, caller.scope);
    if (!routine) return undefined;
    const values = this.argumentsOf(site, caller, routine);
    return fill(this.machine.stack.open(routine, scopeFor(routine, entity, caller)), values);
  }

  /** `e.F()`, and each delivery of a broadcast. */
  send(entity: Instance, caller: Frame, site: CallSite): void {
    const { machine } = this;
    const routine = this.find(entity, site.name);
    if (!routine) return;
    const values = this.argumentsOf(site, caller, routine);
    const frame = fill(machine.open(routine, entity.scope), values);
    const outcome = machine.run(entity, machine.stack.depth - 1, true);
    if (outcome !== RunState.Suspended) giveBack(site, caller, frame, outcome === RunState.Ended);
  }

  fromGame(entity: Instance, name: string, args: object): unknown {
    const { machine } = this;
    const routine = HOOKS.includes(name) ? undefined : this.find(entity, name);
    if (!routine) return undefined;
    const values = routine.parameters.map(({ name: parameter, type }) => {
      const given = childOf(args, parameter);
      return given === undefined ? given : machine.exchange.fromGame(given, type, `${name}'s ${parameter}`);
    });
    const frame = fill(machine.open(routine, entity.scope), values);
    const hasEnded = machine.run(entity, machine.stack.depth - 1, true) === RunState.Ended;
    return hasEnded && routine.result.type !== NOTHING ? machine.exchange.toGame(frame.get(routine.result)) : undefined;
  }

  /** `left` is the state that the caller started in, whose functions it keeps where the new state has none. */
  private find(entity: Instance, name: string, left?: Scope): Routine | undefined {
    if (entity.isRunning && entity.entry?.functions.has(name)) this.machine.states.enter(entity, entity.entry);
    if (!entity.isRunning) return undefined;
    return (
      entity.scope?.level.functions.get(name) ??
      left?.level.functions.get(name) ??
      entity.program.top.functions.get(name)
    );
  }

  private argumentsOf(site: CallSite, caller: Frame, { parameters }: Routine): (Value | undefined)[] {
    return parameters.map((parameter, i) => {
      const argument = argumentFor(site, parameter, i);
      if (!argument) return undefined;
      const value = shared(caller.get(argument));
      if (argument.type === parameter.type) return value;
      if (parameter.type === "String") return this.machine.meter.text(value);
      return asType(value, parameter.type, `${site.name}'s ${parameter.name}`);
    });
  }
}

/** Only the machine calls these. */
const HOOKS = ["OnEnter", "OnUpdate", "OnExit"];
