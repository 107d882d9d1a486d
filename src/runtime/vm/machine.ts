// A world's parts, and the one door through which script code runs. Whatever goes wrong behind it stops one entity.
import { internalsOf } from "../loader/content.js";
import type { ScriptError, WorldOptions } from "./api.js";
import { Calls } from "./calls.js";
import type { Handler, Instance } from "./entity.js";
import { Exchange } from "./exchange.js";
import { Handlers } from "./handlers.js";
import { execute, RunState } from "./interpreter.js";
import type { Library } from "./library.js";
import { COSTS, Meter } from "./meter.js";
import { Natives } from "./natives.js";
import { Population } from "./population.js";
import type { Routine } from "./program.js";
import { Quests } from "./quests.js";
import { Random } from "./random.js";
import { type Frame, type Scope, Stack } from "./registers.js";
import { States } from "./states.js";
import { errorAt } from "./trace.js";
import { Fault } from "./values.js";

/** A handler that starts another waits on JavaScript's own stack. */
const MOST_NESTED_HANDLERS = 200;

export class Machine {
  readonly stack = new Stack();
  readonly population = new Population(this);
  readonly handlers = new Handlers(this);
  readonly states = new States(this);
  readonly quests = new Quests(this);
  readonly calls = new Calls(this);
  readonly exchange = new Exchange(this);
  readonly natives: Natives;
  readonly meter: Meter;
  readonly random: Random;
  /** The game has called in, and that call has not returned. */
  isBusy = false;
  private running: Instance | undefined = undefined;
  private nesting = 0;
  private readonly untold: ScriptError[] = [];

  constructor(
    public library: Library,
    readonly options: WorldOptions,
  ) {
    this.natives = new Natives(this, options.host ?? {});
    this.meter = new Meter(options.limits);
    this.random = new Random(options.seed ?? 0);
  }

  /** Errors are told once all is at rest, so that `onError` may do anything, and throw too. */
  forGame<T>(work: () => T): T {
    if (this.isBusy) return work();
    this.isBusy = true;
    this.meter.steps = this.meter.limits.steps;
    try {
      return work();
    } finally {
      this.isBusy = false;
      for (let error = this.untold.shift(); error; error = this.untold.shift()) {
        internalsOf(this.library.forGame).running.onScriptError?.(error);
        if (this.options.onError) this.options.onError(error);
        else console.error(error.stack);
      }
    }
  }

  /** The first frame of a handler. It throws for the code that asks, which is what has gone too far. */
  open(routine: Routine, scope: Scope | undefined): Frame {
    if (this.running) this.meter.spend(COSTS.handler);
    if (this.nesting >= MOST_NESTED_HANDLERS)
      throw new Fault(`more than ${MOST_NESTED_HANDLERS} handlers have started each other`);
    return this.stack.open(routine, scope);
  }

  start(entity: Instance, routine: Routine, scope: Scope | undefined, mayWait: boolean): RunState {
    this.open(routine, scope);
    return this.run(entity, this.stack.depth - 1, mayWait);
  }

  /** Runs the frames from `floor` up until they end or are suspended, and takes them off the stack. */
  run(entity: Instance, floor: number, mayWait: boolean, resumed?: Handler): RunState {
    const { meter, handlers, running: outer } = this;
    const age = resumed ? resumed.age : handlers.started++;
    // Another entity has steps of its own, and its caller pays for them afterwards unless it was stopped. So an
    // endless loop stops the entity that has it, whichever of the two that is.
    const isGuest = outer !== undefined && outer !== entity;
    const outerSteps = meter.steps;
    if (isGuest) meter.steps = meter.limits.steps;
    this.running = entity;
    this.nesting += 1;
    let outcome = RunState.Halted;
    try {
      outcome = execute(this, entity, floor);
      if (outcome === RunState.Suspended && !mayWait) throw new Fault("OnExit and initialisers cannot wait");
      if (outcome === RunState.Suspended) handlers.suspend(entity, floor, age, resumed);
    } catch (cause) {
      outcome = RunState.Halted;
      this.stop(entity, cause, this.stack.frames.slice(0, this.stack.depth));
    }
    this.nesting -= 1;
    this.running = outer;
    this.stack.depth = floor;
    if (isGuest) meter.steps = entity.error ? outerSteps : outerSteps - (meter.limits.steps - meter.steps);
    return outcome;
  }

  stop(entity: Instance, cause: unknown, frames: readonly Pick<Frame, "routine" | "offset">[]): void {
    const error = errorAt(entity, cause, frames);
    this.untold.push(error);
    if (!entity.isRunning) return;
    entity.error = error;
    entity.isRunning = false;
    this.handlers.cancel(entity.handlers);
  }
}
