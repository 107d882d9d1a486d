// The inner loop: numbers, vectors, variables, jumps and calls. Arithmetic allocates nothing.
// All else is in operations.ts.
// biome-ignore-all lint/style/noNonNullAssertion: the verifier has checked every index.

import { Op, SIZES } from "../format/bytecode/opcodes.js";
import { giveBack, scopeFor } from "./calls.js";
import { entityOf } from "./dynamic.js";
import type { Instance } from "./entity.js";
import type { Machine } from "./machine.js";
import { calculate } from "./maths.js";
import { siteAt } from "./natives.js";
import { operate } from "./operations.js";
import type { Frame } from "./registers.js";
import { DIVISION_BY_ZERO, Fault } from "./values.js";

export enum RunState {
  Ended,
  Suspended,
  /** Its entity was stopped or destroyed. */
  Halted,
}

/** Runs the top frame, and those below it down to `floor`. */
export function execute(machine: Machine, entity: Instance, floor: number): RunState {
  const { stack, meter } = machine;
  const { numbers: n, refs } = stack;
  const { numbers: constants, routines, sites } = entity.program;
  const own = entity.variables;
  let frame = stack.frames[stack.depth - 1]!;
  let { code } = frame.routine;
  let { base, offset: at } = frame;

  for (;;) {
    const a = code[at + 1]!;
    const b = code[at + 2]!;
    const c = code[at + 3]!;
    const op = code[at] as Op;
    switch (op) {
      case Op.Constant:
        n[base + a] = constants[b]!;
        at += 3;
        continue;
      case Op.Move:
        n[base + a] = n[base + b]!;
        at += 3;
        continue;
      case Op.Add:
        n[base + a] = n[base + b]! + n[base + c]!;
        at += 4;
        continue;
      case Op.Subtract:
        n[base + a] = n[base + b]! - n[base + c]!;
        at += 4;
        continue;
      case Op.Multiply:
        n[base + a] = n[base + b]! * n[base + c]!;
        at += 4;
        continue;
      case Op.Divide:
        if (n[base + c] === 0) throw faultAt(frame, at, new Fault(DIVISION_BY_ZERO));
        n[base + a] = n[base + b]! / n[base + c]!;
        at += 4;
        continue;
      case Op.AddConstant:
        n[base + a] = n[base + b]! + constants[c]!;
        at += 4;
        continue;
      case Op.MultiplyByConstant:
        n[base + a] = n[base + b]! * constants[c]!;
        at += 4;
        continue;
      case Op.AddMultiple:
        n[base + a] = n[base + b]! + n[base + c]! * constants[code[at + 4]!]!;
        at += 5;
        continue;
      case Op.MultiplyAndAdd:
        n[base + a] = n[base + b]! * constants[c]! + constants[code[at + 4]!]!;
        at += 5;
        continue;
      case Op.Remainder:
      case Op.RemainderByConstant: {
        const x = n[base + b]!;
        const y = op === Op.Remainder ? n[base + c]! : constants[c]!;
        if (y === 0) throw faultAt(frame, at, new Fault(DIVISION_BY_ZERO));
        // Integers divide many times faster than doubles.
        n[base + a] = x > 0 && (x | 0) === x && (y | 0) === y ? (x | 0) % (y | 0) : x % y;
        at += 4;
        continue;
      }
      case Op.Negate:
        n[base + a] = -n[base + b]!;
        at += 3;
        continue;
      case Op.Not:
        n[base + a] = n[base + b] === 0 ? 1 : 0;
        at += 3;
        continue;
      case Op.Less:
        n[base + a] = n[base + b]! < n[base + c]! ? 1 : 0;
        at += 4;
        continue;
      case Op.LessOrEqual:
        n[base + a] = n[base + b]! <= n[base + c]! ? 1 : 0;
        at += 4;
        continue;
      case Op.Equal:
        n[base + a] = n[base + b] === n[base + c] ? 1 : 0;
        at += 4;
        continue;
      case Op.Maths:
        frame.offset = at;
        calculate(code[at + 4]!, n, base + a, base + b, base + c);
        at += 5;
        continue;
      case Op.DeltaTime:
        n[base + a] = machine.handlers.deltaTime;
        at += 2;
        continue;

      case Op.MoveVector:
        copy(n, base + a, n, base + b, c);
        at += 4;
        continue;
      case Op.MakeVector: {
        const x = n[base + b]!;
        const y = n[base + c]!;
        if (code[at + 5] === 3) n[base + a + 2] = n[base + code[at + 4]!]!;
        n[base + a] = x;
        n[base + a + 1] = y;
        at += 6;
        continue;
      }
      case Op.AddVectors:
        for (let i = base, end = base + code[at + 4]!; i < end; i += 1) n[i + a] = n[i + b]! + n[i + c]!;
        at += 5;
        continue;
      case Op.SubtractVectors:
        for (let i = base, end = base + code[at + 4]!; i < end; i += 1) n[i + a] = n[i + b]! - n[i + c]!;
        at += 5;
        continue;
      case Op.MultiplyVectors:
        for (let i = base, end = base + code[at + 4]!; i < end; i += 1) n[i + a] = n[i + b]! * n[i + c]!;
        at += 5;
        continue;
      case Op.Scale:
        for (let i = base, end = base + code[at + 4]!, by = n[base + c]!; i < end; i += 1) n[i + a] = n[i + b]! * by;
        at += 5;
        continue;
      case Op.DivideVector:
        if (n[base + c] === 0) throw faultAt(frame, at, new Fault(DIVISION_BY_ZERO));
        for (let i = base, end = base + code[at + 4]!, by = n[base + c]!; i < end; i += 1) n[i + a] = n[i + b]! / by;
        at += 5;
        continue;
      case Op.Dot: {
        const flat = n[base + b]! * n[base + c]! + n[base + b + 1]! * n[base + c + 1]!;
        n[base + a] = code[at + 4] === 3 ? flat + n[base + b + 2]! * n[base + c + 2]! : flat;
        at += 5;
        continue;
      }
      case Op.Length:
      case Op.Normalize: {
        let square = 0;
        for (let i = base; i < base + c; i += 1) square += n[i + b]! * n[i + b]!;
        const length = Math.sqrt(square);
        if (op === Op.Length) n[base + a] = length;
        else for (let i = base; i < base + c; i += 1) n[i + a] = length === 0 ? 0 : n[i + b]! / length;
        at += 4;
        continue;
      }
      case Op.Cross:
        cross(n, base + a, base + b, base + c);
        at += 5;
        continue;
      case Op.EqualVectors: {
        const isFlatEqual = n[base + b] === n[base + c] && n[base + b + 1] === n[base + c + 1];
        n[base + a] = isFlatEqual && (code[at + 4] === 2 || n[base + b + 2] === n[base + c + 2]) ? 1 : 0;
        at += 5;
        continue;
      }

      case Op.GetOwn:
        copy(n, base + a, own.numbers, own.base + b, c);
        at += 4;
        continue;
      case Op.SetOwn:
        copy(own.numbers, own.base + a, n, base + b, c);
        at += 4;
        continue;
      case Op.GetState:
        copy(n, base + a, frame.scope!.numbers, frame.scope!.base + b, c);
        at += 4;
        continue;
      case Op.SetState:
        copy(frame.scope!.numbers, frame.scope!.base + a, n, base + b, c);
        at += 4;
        continue;
      case Op.GetOwnRef:
        refs[frame.refBase + a] = own.refs[b]!;
        at += 3;
        continue;
      case Op.SetOwnRef:
        own.refs[a] = refs[frame.refBase + b]!;
        at += 3;
        continue;
      case Op.GetStateRef:
        refs[frame.refBase + a] = frame.scope!.refs[b]!;
        at += 3;
        continue;
      case Op.SetStateRef:
        frame.scope!.refs[a] = refs[frame.refBase + b]!;
        at += 3;
        continue;
      case Op.MoveRef:
        refs[frame.refBase + a] = refs[frame.refBase + b]!;
        at += 3;
        continue;
      case Op.Self:
        refs[frame.refBase + a] = entity;
        at += 2;
        continue;

      case Op.Jump:
        at = a;
        continue;
      case Op.Loop:
        if (--meter.steps < 0) throw faultAt(frame, at, meter.overrun());
        at = a;
        continue;
      case Op.LoopWhileLess:
        if (--meter.steps < 0) throw faultAt(frame, at, meter.overrun());
        at = n[base + a]! < n[base + b]! ? c : at + 4;
        continue;
      case Op.LoopWhileBelow:
        if (--meter.steps < 0) throw faultAt(frame, at, meter.overrun());
        at = n[base + a]! < constants[b]! ? c : at + 4;
        continue;
      case Op.JumpIf:
        at = n[base + a] !== 0 ? b : at + 3;
        continue;
      case Op.JumpUnless:
        at = n[base + a] !== 0 ? at + 3 : b;
        continue;
      case Op.JumpUnlessLess:
        at = n[base + a]! < n[base + b]! ? at + 4 : c;
        continue;
      case Op.JumpUnlessLessOrEqual:
        at = n[base + a]! <= n[base + b]! ? at + 4 : c;
        continue;
      case Op.JumpUnlessEqual:
        at = n[base + a] === n[base + b] ? at + 4 : c;
        continue;

      case Op.JumpUnlessBelow:
        at = n[base + a]! < constants[b]! ? at + 4 : c;
        continue;
      case Op.JumpUnlessAbove:
        at = n[base + a]! > constants[b]! ? at + 4 : c;
        continue;

      case Op.Native: {
        const site = sites[a]!;
        const self = refs[frame.refBase + b]!;
        frame.offset = at;
        machine.natives.call(self === entity ? entity : entityOf(self, site.name), frame, site);
        break;
      }
      case Op.Call:
      case Op.Dispatch: {
        frame.offset = at;
        if (--meter.steps < 0) throw meter.overrun();
        if (stack.depth - floor >= meter.limits.callDepth)
          throw new Fault(
            `calls are nested more than ${meter.limits.callDepth} deep; does a function never stop calling itself?`,
          );
        const callee =
          op === Op.Call
            ? stack.push(routines[a]!, scopeFor(routines[a]!, entity, frame), base + b, frame.refBase + c)
            : machine.calls.dispatch(entity, frame, siteAt(frame));
        if (!callee) break;
        frame = callee;
        code = frame.routine.code;
        base = frame.base;
        at = 0;
        continue;
      }
      case Op.Return: {
        if (stack.depth - 1 === floor) return RunState.Ended;
        const callee = frame;
        frame = stack.frames[--stack.depth - 1]!;
        code = frame.routine.code;
        base = frame.base;
        at = frame.offset;
        if (code[at] === Op.Dispatch) giveBack(siteAt(frame), frame, callee, true);
        at += SIZES[code[at]!]!;
        continue;
      }
      default:
        frame.offset = at;
        if (operate(machine, entity, frame) && entity.isRunning) return RunState.Suspended;
    }
    if (!entity.isRunning) return RunState.Halted;
    at += SIZES[op]!;
  }
}

function faultAt(frame: Frame, offset: number, fault: Fault): Fault {
  frame.offset = offset;
  return fault;
}

function copy(to: Float64Array, at: number, from: Float64Array, fromAt: number, width: number): void {
  to[at] = from[fromAt]!;
  if (width > 1) to[at + 1] = from[fromAt + 1]!;
  if (width > 2) to[at + 2] = from[fromAt + 2]!;
}

function cross(n: Float64Array, to: number, u: number, v: number): void {
  const x = n[u + 1]! * n[v + 2]! - n[u + 2]! * n[v + 1]!;
  const y = n[u + 2]! * n[v]! - n[u]! * n[v + 2]!;
  n[to + 2] = n[u]! * n[v + 1]! - n[u + 1]! * n[v]!;
  n[to] = x;
  n[to + 1] = y;
}
