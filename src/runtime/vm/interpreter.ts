// The interpreter's inner loop, which runs the instructions for numbers, vectors, variables, jumps and calls.
// Arithmetic here allocates nothing. The other instructions are in slow-path.ts, and opcodes.ts says what each one
// means.
//
// Opcodes and instruction sizes are written as literals, because a `switch` on literals compiles to a jump table.
// `satisfies` makes the type checker compare each opcode with the table in opcodes.ts.
// biome-ignore-all lint/style/noNonNullAssertion: the verifier has checked every index.

import { INSTRUCTION_SIZES, type Op, type Opcode } from "../format/bytecode/opcodes.js";
import { calleeScope, callSiteAt, copyResultsBack } from "./call-frames.js";
import type { ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import { applyMaths } from "./maths.js";
import type { Meter } from "./meter.js";
import type { Frame } from "./registers.js";
import { executeSlowPath } from "./slow-path.js";
import { DIVISION_BY_ZERO, Fault } from "./values.js";

/** How a run of a handler came to an end. */
export enum RunState {
  Ended,
  Suspended,
  /** The handler's entity was stopped by an error, was destroyed, or finished as a quest. */
  Halted,
}

/**
 * Runs a handler, whose frames are those from the index `floor` to the top of the stack, until it ends or waits. A
 * mistake of the script is thrown as a `Fault`.
 */
export function execute(machine: Machine, entity: ScriptInstance, floor: number): RunState {
  for (;;) {
    const outcome = executeBlock(machine, entity, floor);
    if (outcome !== undefined) return outcome;
    machine.meter.refill();
    // The instruction that ran out has counted its step, and will count it again.
    machine.meter.stepsLeft += 1;
  }
}

/**
 * Does the work of `execute`, but returns undefined when the meter's block of steps is used up. Getting the next block
 * inside this loop would make every pass of it slower.
 */
function executeBlock(machine: Machine, entity: ScriptInstance, floor: number): RunState | undefined {
  const { stack, meter } = machine;
  // `n` is the bank of number registers, which the running frame addresses from `base`.
  const { numbers: n, refs } = stack;
  const { numbers: constants, routines, sites } = entity.program;
  const entityVariables = entity.variables;
  const maxDepth = floor + meter.limits.callDepth;
  let frame = stack.frames[stack.depth - 1]!;
  let { code } = frame.routine;
  // `at` is the offset of the running instruction. It is stored in the frame only before a fault or a call can need it.
  let { base, offset: at } = frame;

  for (;;) {
    // Most instructions use these three operands, so they are read for all. tests/script/executed-opcodes.ts recognises
    // a fetch by the order of these four reads.
    const a = code[at + 1]!;
    const b = code[at + 2]!;
    const c = code[at + 3]!;
    const op = code[at] as Op;
    switch (op) {
      case 0 satisfies Opcode["Constant"]:
        n[base + a] = constants[b]!;
        at += 3;
        continue;
      case 1 satisfies Opcode["Move"]:
        n[base + a] = n[base + b]!;
        at += 3;
        continue;
      case 2 satisfies Opcode["Add"]:
        n[base + a] = n[base + b]! + n[base + c]!;
        at += 4;
        continue;
      case 3 satisfies Opcode["Subtract"]:
        n[base + a] = n[base + b]! - n[base + c]!;
        at += 4;
        continue;
      case 4 satisfies Opcode["Multiply"]:
        n[base + a] = n[base + b]! * n[base + c]!;
        at += 4;
        continue;
      case 5 satisfies Opcode["Divide"]:
        if (n[base + c] === 0) throw faultAt(frame, at, new Fault(DIVISION_BY_ZERO));
        n[base + a] = n[base + b]! / n[base + c]!;
        at += 4;
        continue;
      case 7 satisfies Opcode["AddConstant"]:
        n[base + a] = n[base + b]! + constants[c]!;
        at += 4;
        continue;
      case 8 satisfies Opcode["MultiplyByConstant"]:
        n[base + a] = n[base + b]! * constants[c]!;
        at += 4;
        continue;
      case 93 satisfies Opcode["AddMultiple"]:
        n[base + a] = n[base + b]! + n[base + c]! * constants[code[at + 4]!]!;
        at += 5;
        continue;
      case 94 satisfies Opcode["MultiplyAndAdd"]:
        n[base + a] = n[base + b]! * constants[c]! + constants[code[at + 4]!]!;
        at += 5;
        continue;
      case 6 satisfies Opcode["Remainder"]:
      case 9 satisfies Opcode["RemainderByConstant"]: {
        const x = n[base + b]!;
        const y = op === (6 satisfies Opcode["Remainder"]) ? n[base + c]! : constants[c]!;
        if (y === 0) throw faultAt(frame, at, new Fault(DIVISION_BY_ZERO));
        // Integers divide many times faster than doubles. `x` must be positive, because a negative `x` can give -0,
        // which is no integer to the engine.
        n[base + a] = x > 0 && (x | 0) === x && (y | 0) === y ? (x | 0) % (y | 0) : x % y;
        at += 4;
        continue;
      }
      case 10 satisfies Opcode["Negate"]:
        n[base + a] = -n[base + b]!;
        at += 3;
        continue;
      case 11 satisfies Opcode["Not"]:
        n[base + a] = n[base + b] === 0 ? 1 : 0;
        at += 3;
        continue;
      case 12 satisfies Opcode["Less"]:
        n[base + a] = n[base + b]! < n[base + c]! ? 1 : 0;
        at += 4;
        continue;
      case 13 satisfies Opcode["LessOrEqual"]:
        n[base + a] = n[base + b]! <= n[base + c]! ? 1 : 0;
        at += 4;
        continue;
      case 14 satisfies Opcode["Equal"]:
        n[base + a] = n[base + b] === n[base + c] ? 1 : 0;
        at += 4;
        continue;
      case 15 satisfies Opcode["Maths"]:
        frame.offset = at;
        applyMaths(code[at + 4]!, n, base + a, base + b, base + c);
        at += 5;
        continue;
      case 85 satisfies Opcode["DeltaTime"]:
        n[base + a] = machine.scheduler.deltaTime;
        at += 2;
        continue;

      // Each component has a line of its own, since a loop over two or three costs more than their arithmetic.
      case 16 satisfies Opcode["MoveVector"]:
        copy(n, base + a, n, base + b, c);
        at += 4;
        continue;
      case 17 satisfies Opcode["MakeVector"]: {
        const x = n[base + b]!;
        const y = n[base + c]!;
        if (code[at + 5] === 3) n[base + a + 2] = n[base + code[at + 4]!]!;
        n[base + a] = x;
        n[base + a + 1] = y;
        at += 6;
        continue;
      }
      case 18 satisfies Opcode["AddVectors"]:
        n[base + a] = n[base + b]! + n[base + c]!;
        n[base + a + 1] = n[base + b + 1]! + n[base + c + 1]!;
        if (code[at + 4] === 3) n[base + a + 2] = n[base + b + 2]! + n[base + c + 2]!;
        at += 5;
        continue;
      case 19 satisfies Opcode["SubtractVectors"]:
        n[base + a] = n[base + b]! - n[base + c]!;
        n[base + a + 1] = n[base + b + 1]! - n[base + c + 1]!;
        if (code[at + 4] === 3) n[base + a + 2] = n[base + b + 2]! - n[base + c + 2]!;
        at += 5;
        continue;
      case 20 satisfies Opcode["MultiplyVectors"]:
        n[base + a] = n[base + b]! * n[base + c]!;
        n[base + a + 1] = n[base + b + 1]! * n[base + c + 1]!;
        if (code[at + 4] === 3) n[base + a + 2] = n[base + b + 2]! * n[base + c + 2]!;
        at += 5;
        continue;
      case 21 satisfies Opcode["Scale"]: {
        const by = n[base + c]!;
        n[base + a] = n[base + b]! * by;
        n[base + a + 1] = n[base + b + 1]! * by;
        if (code[at + 4] === 3) n[base + a + 2] = n[base + b + 2]! * by;
        at += 5;
        continue;
      }
      case 22 satisfies Opcode["DivideVector"]: {
        const by = n[base + c]!;
        if (by === 0) throw faultAt(frame, at, new Fault(DIVISION_BY_ZERO));
        n[base + a] = n[base + b]! / by;
        n[base + a + 1] = n[base + b + 1]! / by;
        if (code[at + 4] === 3) n[base + a + 2] = n[base + b + 2]! / by;
        at += 5;
        continue;
      }
      case 23 satisfies Opcode["Dot"]: {
        const xy = n[base + b]! * n[base + c]! + n[base + b + 1]! * n[base + c + 1]!;
        n[base + a] = code[at + 4] === 3 ? xy + n[base + b + 2]! * n[base + c + 2]! : xy;
        at += 5;
        continue;
      }
      case 24 satisfies Opcode["Length"]:
      case 25 satisfies Opcode["Normalize"]: {
        let square = 0;
        for (let i = base; i < base + c; i += 1) square += n[i + b]! * n[i + b]!;
        const length = Math.sqrt(square);
        if (op === (24 satisfies Opcode["Length"])) n[base + a] = length;
        else for (let i = base; i < base + c; i += 1) n[i + a] = length === 0 ? 0 : n[i + b]! / length;
        at += 4;
        continue;
      }
      case 26 satisfies Opcode["Cross"]:
        cross(n, base + a, base + b, base + c);
        at += 5;
        continue;
      case 27 satisfies Opcode["EqualVectors"]: {
        const isXyEqual = n[base + b] === n[base + c] && n[base + b + 1] === n[base + c + 1];
        n[base + a] = isXyEqual && (code[at + 4] === 2 || n[base + b + 2] === n[base + c + 2]) ? 1 : 0;
        at += 5;
        continue;
      }

      case 28 satisfies Opcode["GetOwn"]:
        copy(n, base + a, entityVariables.numbers, entityVariables.base + b, c);
        at += 4;
        continue;
      case 29 satisfies Opcode["SetOwn"]:
        copy(entityVariables.numbers, entityVariables.base + a, n, base + b, c);
        at += 4;
        continue;
      case 32 satisfies Opcode["GetState"]:
        copy(n, base + a, frame.scope!.numbers, frame.scope!.base + b, c);
        at += 4;
        continue;
      case 33 satisfies Opcode["SetState"]:
        copy(frame.scope!.numbers, frame.scope!.base + a, n, base + b, c);
        at += 4;
        continue;
      case 30 satisfies Opcode["GetOwnRef"]:
        refs[frame.refBase + a] = entityVariables.refs[b]!;
        at += 3;
        continue;
      case 31 satisfies Opcode["SetOwnRef"]:
        entityVariables.refs[a] = machine.memory.noteStore(refs[frame.refBase + b]!, entityVariables.refs[a]);
        at += 3;
        continue;
      case 34 satisfies Opcode["GetStateRef"]:
        refs[frame.refBase + a] = frame.scope!.refs[b]!;
        at += 3;
        continue;
      case 35 satisfies Opcode["SetStateRef"]:
        frame.scope!.refs[a] = machine.memory.noteStore(refs[frame.refBase + b]!, frame.scope!.refs[a]);
        at += 3;
        continue;
      case 58 satisfies Opcode["MoveRef"]:
        refs[frame.refBase + a] = refs[frame.refBase + b]!;
        at += 3;
        continue;
      case 59 satisfies Opcode["Self"]:
        refs[frame.refBase + a] = entity;
        at += 2;
        continue;

      case 36 satisfies Opcode["Jump"]:
        at = a;
        continue;
      case 37 satisfies Opcode["Loop"]:
        if (--meter.stepsLeft < 0) return pauseAt(frame, at);
        at = a;
        continue;
      case 95 satisfies Opcode["LoopWhileLess"]:
        if (--meter.stepsLeft < 0) return pauseAt(frame, at);
        at = n[base + a]! < n[base + b]! ? c : at + 4;
        continue;
      case 96 satisfies Opcode["LoopWhileBelow"]:
        if (--meter.stepsLeft < 0) return pauseAt(frame, at);
        at = n[base + a]! < constants[b]! ? c : at + 4;
        continue;
      case 38 satisfies Opcode["JumpIf"]:
        at = n[base + a] !== 0 ? b : at + 3;
        continue;
      case 39 satisfies Opcode["JumpUnless"]:
        at = n[base + a] !== 0 ? at + 3 : b;
        continue;
      case 40 satisfies Opcode["JumpUnlessLess"]:
        at = n[base + a]! < n[base + b]! ? at + 4 : c;
        continue;
      case 41 satisfies Opcode["JumpUnlessLessOrEqual"]:
        at = n[base + a]! <= n[base + b]! ? at + 4 : c;
        continue;
      case 42 satisfies Opcode["JumpUnlessEqual"]:
        at = n[base + a] === n[base + b] ? at + 4 : c;
        continue;

      case 43 satisfies Opcode["JumpUnlessBelow"]:
        at = n[base + a]! < constants[b]! ? at + 4 : c;
        continue;
      case 44 satisfies Opcode["JumpUnlessAbove"]:
        at = n[base + a]! > constants[b]! ? at + 4 : c;
        continue;

      case 45 satisfies Opcode["Call"]: {
        frame.offset = at;
        if (--meter.stepsLeft < 0) return pauseAt(frame, at);
        if (stack.depth >= maxDepth) throw depthFault(meter);
        const routine = routines[a]!;
        base += b;
        frame = stack.push(routine, calleeScope(routine, entity, frame), base, frame.refBase + c);
        code = routine.code;
        at = 0;
        continue;
      }
      case 46 satisfies Opcode["Dispatch"]: {
        frame.offset = at;
        if (--meter.stepsLeft < 0) return pauseAt(frame, at);
        if (stack.depth >= maxDepth) throw depthFault(meter);
        const callee = machine.calls.dispatch(entity, frame, sites[a]!);
        if (!callee) break;
        frame = callee;
        code = frame.routine.code;
        base = frame.base;
        at = 0;
        continue;
      }
      case 47 satisfies Opcode["Return"]: {
        if (stack.depth - 1 === floor) return RunState.Ended;
        const callee = frame;
        frame = stack.frames[--stack.depth - 1]!;
        code = frame.routine.code;
        base = frame.base;
        at = frame.offset;
        if (code[at] === (45 satisfies Opcode["Call"])) {
          at += 4;
        } else {
          copyResultsBack(callSiteAt(frame), frame, callee, true);
          at += 2;
        }
        continue;
      }
      default:
        frame.offset = at;
        if (executeSlowPath(machine, entity, frame) && entity.isRunning) return RunState.Suspended;
    }
    // The cases that come here may have run other code, which can stop or destroy this entity.
    if (!entity.isRunning) return RunState.Halted;
    at += INSTRUCTION_SIZES[op]!;
  }
}

/** Records which instruction is at fault, for the error's line number, and returns the fault to throw. */
function faultAt(frame: Frame, offset: number, fault: Fault): Fault {
  frame.offset = offset;
  return fault;
}

function depthFault({ limits }: Meter): Fault {
  return new Fault(`calls are nested more than ${limits.callDepth} deep; does a function never stop calling itself?`);
}

/** Records which instruction needs a step, so that it can run again. */
function pauseAt(frame: Frame, offset: number): undefined {
  frame.offset = offset;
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
