// Time, and the handlers that wait in it.

import { INSTRUCTION_SIZES } from "../format/bytecode/opcodes.js";
import { Handler, type Instance, type Wait } from "./entity.js";
import { Heap } from "./heap.js";
import { RunState } from "./interpreter.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import type { Routine } from "./program.js";
import type { Scope } from "./registers.js";
import { Turns } from "./turns.js";
import { Fault } from "./values.js";

/** Sixty steps of 1/60 do not add up to exactly 1. */
const TOLERANCE = 1e-6;

export class Handlers {
  time = 0;
  deltaTime = 0;
  started = 0;
  readonly turns = new Turns<Instance>();
  /** What the instruction that is suspending a handler waits for. */
  request: { wait: Wait; due?: number; task?: HostTask } = { wait: "ready" };
  private tick = 0;
  private readonly timers = new Heap<Handler>();

  constructor(private readonly machine: Machine) {}

  isDue(time: number): boolean {
    return time <= this.time + TOLERANCE;
  }

  update(seconds: number): void {
    const { timers } = this;
    this.tick += 1;
    this.time += seconds;
    this.deltaTime = seconds;
    for (let next = timers.first; next && this.isDue(next.rank); next = timers.first) {
      timers.remove(next);
      this.release(next);
    }
    this.machine.quests.startThoseDue();
    this.turns.round(this.machine.population.spawned, this.takeTurn);
  }

  release(handler: Handler): void {
    handler.wait = "ready";
    handler.task = undefined;
    this.turns.wake(handler.entity);
  }

  suspend(entity: Instance, floor: number, age: number, resumed: Handler | undefined): void {
    const { wait, due = 0, task } = this.request;
    const { stack, meter } = this.machine;
    const handler = resumed ?? new Handler(entity, age);
    handler.frames = stack.copyOut(floor, entity.scope);
    handler.wait = wait;
    handler.rank = due;
    handler.task = task;
    handler.since = this.tick;
    if (task) task.handler = handler;
    this.add(handler);
    if (handler.owner && handler.owner !== entity.scope) this.cancel([handler]);
    if (entity.handlers.length > meter.limits.handlers)
      throw new Fault(`more than ${meter.limits.handlers} of this entity's handlers are waiting`);
  }

  add(handler: Handler): void {
    const { entity } = handler;
    entity.handlers = entity.handlers.toSpliced(
      entity.handlers.findLastIndex(({ age }) => age < handler.age) + 1,
      0,
      handler,
    );
    if (handler.isUpdate) (handler.owner as Scope).isUpdating = true;
    if (handler.wait === "time") this.timers.add(handler);
    else if (handler.wait !== "task") this.turns.wake(entity);
  }

  /** Ends them, and tells the game of their tasks. */
  cancel(handlers: readonly Handler[]): void {
    const ended = this.drop(handlers);
    for (const { task } of ended) task?.cancel();
  }

  /** Ends them, and leaves their tasks open. */
  drop(handlers: readonly Handler[]): Handler[] {
    const ended = handlers.filter(({ isOver }) => !isOver);
    for (const handler of ended) {
      handler.isOver = true;
      this.timers.remove(handler);
      if (handler.isUpdate) (handler.owner as Scope).isUpdating = false;
    }
    const entity = ended[0]?.entity;
    if (entity) entity.handlers = entity.handlers.filter(({ isOver }) => !isOver);
    return ended;
  }

  /** Whether it needs one in the next update too. */
  private readonly takeTurn = (entity: Instance): boolean => {
    const { machine } = this;
    machine.meter.steps = machine.meter.limits.steps;
    if (entity.entry && entity.isRunning) machine.states.enter(entity, entity.entry);
    if (entity.handlers.length > 0) for (const handler of entity.handlers.filter(mayGoOn)) this.resume(handler);
    if (needsUpdate(entity)) {
      const scope = entity.scope as Scope;
      machine.start(entity, scope.level.onUpdate as Routine, scope, true);
    }
    return needsUpdate(entity) || entity.handlers.some(mayGoOn);
  };

  private resume(handler: Handler): void {
    if (handler.isOver || handler.since === this.tick) return;
    const { machine } = this;
    const top = machine.stack.copyIn(handler.frames, handler.entity.scope);
    top.offset += INSTRUCTION_SIZES[top.routine.code[top.offset] as number] as number;
    // While it runs it is not among those that wait, so a change of state lets it go on.
    const { entity } = handler;
    entity.handlers = entity.handlers.toSpliced(entity.handlers.indexOf(handler), 1);
    if (machine.run(entity, 0, true, handler) !== RunState.Suspended && handler.isUpdate)
      (handler.owner as Scope).isUpdating = false;
  }
}

function mayGoOn({ wait }: Handler): boolean {
  return wait === "ready" || wait === "poll";
}

function needsUpdate({ isRunning, scope }: Instance): boolean {
  return isRunning && scope !== undefined && scope.level.onUpdate !== undefined && !scope.isUpdating;
}
