// Finds out from its bytecode whether an initialiser only computes a value, so that running it again is harmless.

import { INSTRUCTION_SIZES, Op } from "../format/bytecode/opcodes.js";
import { widthOf } from "../format/bytecode/types.js";
import type { Routine, ScopeDefinition, Variable } from "./program.js";

/** The instructions that change the world or call the game, or whose result depends on the entity or the moment. */
const IMPURE: ReadonlySet<Op> = new Set([
  ...[Op.Native, Op.AwaitNative, Op.GetProperty, Op.SetProperty, Op.Print],
  ...[Op.Dispatch, Op.Send, Op.Broadcast, Op.GetVariable, Op.SetVariable, Op.Member, Op.WithMember],
  ...[Op.ChangeState, Op.Finish, Op.Wait, Op.Poll, Op.Spawn, Op.Destroy],
  ...[Op.Self, Op.Find, Op.Finished, Op.Now, Op.IsDue, Op.DeltaTime, Op.Random],
]);
const READS: readonly Op[] = [Op.GetOwn, Op.GetOwnRef, Op.GetState, Op.GetStateRef];
const WRITES: readonly Op[] = [Op.SetOwn, Op.SetOwnRef, Op.SetState, Op.SetStateRef];
const ON_STATE: readonly Op[] = [Op.GetState, Op.GetStateRef, Op.SetState, Op.SetStateRef];
const ON_NUMBERS: readonly Op[] = [Op.GetOwn, Op.SetOwn, Op.GetState, Op.SetState];

/**
 * Returns the variables that a variable's initialiser reads, itself or in the functions that it calls. Returns
 * undefined if it does anything but compute its own variable from those, from constants and from content.
 */
export function inputsOf(variable: Variable): Set<Variable> | undefined {
  const inputs = new Set<Variable>();
  const reached = new Set(variable.initialiser ? [variable.initialiser] : []);
  for (const routine of reached) {
    const { code, script, state } = routine;
    for (let at = 0; at < code.length; at += INSTRUCTION_SIZES[code[at] as Op] as number) {
      const [op, a, b] = code.subarray(at, at + 3) as unknown as [Op, number, number];
      const accessed = (register: number) =>
        variableAt((ON_STATE.includes(op) && state) || script.top, register, ON_NUMBERS.includes(op));
      if (IMPURE.has(op)) return undefined;
      if (WRITES.includes(op) && (routine !== variable.initialiser || accessed(a) !== variable)) return undefined;
      if (READS.includes(op)) inputs.add(accessed(b));
      if (op === Op.Call) reached.add(script.routines[a] as Routine);
    }
  }
  return inputs;
}

/** Returns the variable that a register is part of. Variables get their registers in the order of declaration. */
function variableAt({ variables }: ScopeDefinition, register: number, isNumber: boolean): Variable {
  const inBank = [...variables.values()].filter(({ type }) => widthOf(type) > 0 === isNumber);
  return inBank.findLast((each) => each.register <= register) as Variable;
}
