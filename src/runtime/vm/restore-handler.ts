// Rebuilds one suspended handler from a save, if the functions that it is in have not changed.

import { Op } from "../format/bytecode/opcodes.js";
import { callSiteAt } from "./call-frames.js";
import type { Handler } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Routine } from "./program.js";
import { Frame, type Scope } from "./registers.js";
import type { SavedFrame, SavedHandler, SavedValue, SavedVariables } from "./save-format.js";
import { hasType, type Value } from "./values.js";

/** The instructions at which a handler can be suspended, for each kind of wait. */
const OPCODES_BY_WAIT = { time: [Op.Wait], poll: [Op.Poll], task: [Op.AwaitNative], ready: [Op.Wait, Op.AwaitNative] };

/** Returns undefined for a value that cannot be restored. */
type ValueRestorer = (saved: SavedValue) => Value | undefined;

/** Fills a new handler from a save. Returns false if it cannot be resumed, as when one of its functions has changed. */
export function restoreHandler(
  handler: Handler,
  saved: SavedHandler,
  scopes: readonly (Scope | undefined)[],
  restoreValue: ValueRestorer,
): boolean {
  const routines = saved.frames.map((frame) =>
    handler.entity.program.routines.find(({ name, hash }) => name === frame.function && hash === frame.hash),
  );
  if (!routines.every((routine) => !!routine)) return false;
  const total = (count: (routine: Routine) => number) => routines.reduce((sum, routine) => sum + count(routine), 0);
  const numbers = new Float64Array(total(({ numberCount }) => numberCount));
  const refs = Array.from({ length: total(({ refCount }) => refCount) }, (): Value => null);
  for (const [i, routine] of routines.entries()) {
    const each = saved.frames[i] as SavedFrame;
    const frame = new Frame(numbers, refs, routine, scopes[each.scope ?? -1]);
    const caller = handler.frames.at(-1);
    if ((caller && !placeAbove(caller, frame)) || !restoreFrame(frame, each, restoreValue)) return false;
    handler.frames.push(frame);
  }
  const top = handler.frames.at(-1) as Frame;
  handler.wait = saved.wait;
  handler.rank = Number(saved.due ?? 0);
  return OPCODES_BY_WAIT[saved.wait].includes(top.routine.code[top.offset] as Op);
}

/** Sets the frame's offset and live registers. Returns false if the saved ones do not fit the function's code. */
function restoreFrame(frame: Frame, { at, variables }: SavedFrame, restoreValue: ValueRestorer): boolean {
  const point = frame.routine.suspendPoints.find(({ name }) => name === at);
  if (point?.live.length !== variables.length) return false;
  frame.offset = point.offset;
  return point.live.every((slot, i) => {
    const [name, type, json] = variables[i] as SavedVariables[number];
    const value = name === slot.name ? restoreValue([type, json]) : undefined;
    // The function is unchanged, but a change to another script can change the type that it has for a value.
    const fits = value !== undefined && (type === slot.type || hasType(value, slot.type));
    if (fits) frame.set(slot, value);
    return fits;
  });
}

/**
 * Sets where a restored frame's registers start, as the caller's instruction did when it made the call. Returns false
 * if that instruction could not have called the frame's function.
 */
function placeAbove(caller: Frame, frame: Frame): boolean {
  const { code, script, numberCount, refCount } = caller.routine;
  const [op, index, base, refBase] = code.subarray(caller.offset) as unknown as [Op, number, number, number];
  frame.base = caller.base + (op === Op.Call ? base : numberCount);
  frame.refBase = caller.refBase + (op === Op.Call ? refBase : refCount);
  return op === Op.Call ? script.routines[index] === frame.routine : op === Op.Dispatch;
}

/** Gives a restored handler a new task to wait for, since the game's tasks are not saved. */
export function callNativeAgain(machine: Machine, handler: Handler): void {
  const top = handler.frames.at(-1) as Frame;
  if (handler.hasEnded) return;
  try {
    handler.task = machine.natives.callWithTask(handler.entity, top, callSiteAt(top), true);
    if (handler.task) handler.task.handler = handler;
    else machine.scheduler.markReady(handler);
    if (handler.hasEnded) handler.task?.cancel();
  } catch (cause) {
    machine.stop(handler.entity, cause, handler.frames);
  }
}
