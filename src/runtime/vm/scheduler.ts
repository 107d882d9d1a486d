// The scheduler keeps the world's time, runs each update, and suspends and resumes handlers. An entity that only waits
// for a time or a task is not in the run queue, so it costs an update nothing.

import { INSTRUCTION_SIZES } from "../format/bytecode/opcodes.js";
import { Handler, type ScriptInstance, type WaitKind } from "./entity.js";
import { Heap } from "./heap.js";
import { RunState } from "./interpreter.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import type { Routine } from "./program.js";
import type { Scope } from "./registers.js";
import { RunQueue } from "./run-queue.js";
import { Fault } from "./values.js";

/**
 * How many seconds early a wait may end. Without this margin, rounding could make a wait one update too long: sixty
 * updates of 1/60 do not add up to exactly 1.
 */
const TIME_TOLERANCE = 1e-6;

export class Scheduler {
  time = 0;
  deltaTime = 0;
  /** How many handlers have started, which gives each new handler its number in that order. */
  startedCount = 0;
  readonly runQueue = new RunQueue<ScriptInstance>();
  /** What the running handler is about to wait for. The waiting instruction sets this, and `suspend` reads it. */
  pendingWait: { wait: WaitKind; due?: number; task?: HostTask } = { wait: "ready" };
  /** How many updates have begun. */
  private tick = 0;
  private readonly timers = new Heap<Handler>();

  constructor(private readonly machine: Machine) {}

  isDue(time: number): boolean {
    return time <= this.time + TIME_TOLERANCE;
  }

  update(seconds: number): void {
    const { timers } = this;
    this.machine.meter.runawaySteps = [];
    this.tick += 1;
    this.time += seconds;
    this.deltaTime = seconds;
    for (let next = timers.first; next && this.isDue(next.rank); next = timers.first) {
      timers.remove(next);
      this.markReady(next);
    }
    this.machine.quests.startDueQuests();
    this.runQueue.runRound(this.machine.population.spawnCount, this.takeTurn);
    this.machine.meter.runawaySteps = [];
  }

  /** Ends a handler's wait, so that the handler resumes in its entity's next turn. */
  markReady(handler: Handler): void {
    handler.wait = "ready";
    handler.task = undefined;
    this.runQueue.wake(handler.entity);
  }

  /**
   * Copies the running handler's frames, which start at `floor`, off the stack, and makes it wait for `pendingWait`.
   * `resumed` is the handler's object if it has been suspended before.
   */
  suspend(entity: ScriptInstance, floor: number, startOrder: number, resumed: Handler | undefined): void {
    const { wait, due = 0, task } = this.pendingWait;
    const { stack, meter, memory } = this.machine;
    const handler = resumed ?? new Handler(entity, startOrder);
    handler.frames = stack.copyOut(floor, entity.scope);
    handler.wait = wait;
    handler.rank = due;
    handler.task = task;
    handler.suspendedInTick = this.tick;
    if (task) task.handler = handler;
    this.add(handler);
    memory.noteWait(handler);
    // A handler whose state was left while it ran may go on running, but ends as soon as it waits.
    if (handler.owningScope && handler.owningScope !== entity.scope) this.cancel([handler]);
    if (entity.handlers.length > meter.limits.handlers)
      throw new Fault(`more than ${meter.limits.handlers} of this entity's handlers are waiting`);
    meter.spendOnUpkeep(entity.handlers.length, handler.frames.length);
  }

  /** Adds a suspended handler to its entity's list, and arranges for it to be resumed. */
  add(handler: Handler): void {
    const { entity } = handler;
    entity.handlers = entity.handlers.toSpliced(
      entity.handlers.findLastIndex((other) => other.startOrder < handler.startOrder) + 1,
      0,
      handler,
    );
    if (handler.isOnUpdate) (handler.owningScope as Scope).isUpdateSuspended = true;
    if (handler.wait === "time") this.timers.add(handler);
    else if (handler.wait !== "task") this.runQueue.wake(entity);
  }

  /** Ends suspended handlers of one entity, and tells the game that their tasks are cancelled. */
  cancel(handlers: readonly Handler[]): void {
    const ended = this.endKeepingTasks(handlers);
    for (const { task } of ended) task?.cancel();
  }

  /**
   * Ends suspended handlers of one entity, and returns those that had not ended already. Their tasks stay open, so that
   * a reload can hand them to the restored handlers.
   */
  endKeepingTasks(handlers: readonly Handler[]): Handler[] {
    const ended = handlers.filter(({ hasEnded }) => !hasEnded);
    for (const handler of ended) {
      handler.hasEnded = true;
      this.timers.remove(handler);
      if (handler.isOnUpdate) (handler.owningScope as Scope).isUpdateSuspended = false;
    }
    const entity = ended[0]?.entity;
    if (entity) entity.handlers = entity.handlers.filter(({ hasEnded }) => !hasEnded);
    return ended;
  }

  /** Gives an entity its turn in an update, and returns whether it needs a turn in the next update too. */
  private readonly takeTurn = (entity: ScriptInstance): boolean => {
    const { machine } = this;
    machine.meter.startBudget();
    if (entity.pendingState && entity.isRunning) machine.states.enter(entity, entity.pendingState);
    if (entity.handlers.length > 0) for (const handler of entity.handlers.filter(isResumable)) this.resume(handler);
    if (needsUpdate(entity)) {
      const scope = entity.scope as Scope;
      machine.start(entity, scope.definition.onUpdate as Routine, scope, true);
    }
    return needsUpdate(entity) || entity.handlers.some(isResumable);
  };

  private resume(handler: Handler): void {
    if (handler.hasEnded || handler.suspendedInTick === this.tick) return;
    const { machine } = this;
    machine.memory.noteResume(handler);
    const top = machine.stack.copyIn(handler.frames, handler.entity.scope);
    // The top frame is still at the instruction that suspended the handler.
    top.offset += INSTRUCTION_SIZES[top.routine.code[top.offset] as number] as number;
    // A running handler is taken off the entity's list, so that a change of state does not cancel it.
    const { entity } = handler;
    entity.handlers = entity.handlers.toSpliced(entity.handlers.indexOf(handler), 1);
    if (machine.run(entity, 0, true, handler) !== RunState.Suspended && handler.isOnUpdate)
      (handler.owningScope as Scope).isUpdateSuspended = false;
  }
}

function isResumable({ wait }: Handler): boolean {
  return wait === "ready" || wait === "poll";
}

/** Whether the entity's `OnUpdate` should start. It does not start again while an earlier run of it is suspended. */
function needsUpdate({ isRunning, scope }: ScriptInstance): boolean {
  return isRunning && scope !== undefined && scope.definition.onUpdate !== undefined && !scope.isUpdateSuspended;
}
