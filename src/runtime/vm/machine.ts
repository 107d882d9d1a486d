// A `Machine` holds the parts of one world. All script code runs through its `run` method, so an error in a script
// stops only the entity that was running.
import type { ScriptError, WorldOptions } from "./api.js";
import { Calls } from "./calls.js";
import type { Handler, ScriptInstance } from "./entity.js";
import { ErrorQueue } from "./error-queue.js";
import { execute, RunState } from "./interpreter.js";
import type { Library } from "./library.js";
import { Marshaller } from "./marshaller.js";
import { Memory } from "./memory.js";
import { type CallerBudget, Meter, STEP_COSTS } from "./meter.js";
import { Natives } from "./natives.js";
import { Pairs } from "./pairs.js";
import { Population } from "./population.js";
import type { Routine } from "./program.js";
import { Quests } from "./quests.js";
import { Random } from "./random.js";
import { type Frame, type Scope, Stack } from "./registers.js";
import { Scheduler } from "./scheduler.js";
import { errorAt } from "./script-error.js";
import { States } from "./states.js";
import { Fault } from "./values.js";

/** A handler that starts another stays on JavaScript's call stack, so the nesting must stop before that overflows. */
const MAX_NESTED_HANDLERS = 200;

export class Machine {
  readonly stack = new Stack();
  readonly population = new Population(this);
  readonly scheduler = new Scheduler(this);
  readonly states = new States(this);
  readonly quests = new Quests(this);
  readonly pairs = new Pairs(this);
  readonly calls = new Calls(this);
  readonly marshaller = new Marshaller(this);
  readonly memory = new Memory(this);
  readonly natives: Natives;
  readonly meter: Meter;
  readonly random: Random;
  /** Whether a call from the game into this world is in progress. */
  isBusy = false;
  /** The `startOrder` of the running handler. */
  runningOrder = -1;
  private runningEntity: ScriptInstance | undefined = undefined;
  private nesting = 0;
  /** The rank of the first entity to be spawned during the present call from the game. */
  private firstNewRank = 0;
  private readonly errors = new ErrorQueue();

  constructor(
    public library: Library,
    readonly options: WorldOptions,
    /** Reloads the world if it has missed a live link's swap, as one does that a later world seemed to replace. */
    readonly catchUp: () => void,
  ) {
    this.natives = new Natives(this, options.host ?? {});
    this.meter = new Meter(options.limits, () => this.runningEntity?.script);
    this.random = new Random(options.seed ?? 0);
  }

  /**
   * Runs one call from the game, with a fresh budget of steps. Script errors are reported only after the outermost call
   * has ended, so that `onError` may use the world freely, and may throw.
   */
  callFromGame<T>(work: () => T): T {
    if (this.isBusy) return work();
    this.isBusy = true;
    this.firstNewRank = this.population.spawnCount;
    this.meter.startBudget();
    try {
      return work();
    } finally {
      this.isBusy = false;
      this.meter.endCall();
      this.errors.flush(this.deliver);
    }
  }

  private readonly deliver = (error: ScriptError): void => {
    this.library.registry.onScriptError?.(error);
    if (this.options.onError) this.options.onError(error);
    else console.error(error.stack);
  };

  /**
   * Pushes the first frame of a handler. The limits are checked here and not in `run`, so that passing one stops the
   * code that started the handler.
   */
  openFrame(routine: Routine, scope: Scope | undefined): Frame {
    if (this.runningEntity) this.meter.spend(STEP_COSTS.handler);
    if (this.nesting >= MAX_NESTED_HANDLERS)
      throw this.meter.limitFault(`more than ${MAX_NESTED_HANDLERS} handlers have started each other`);
    return this.stack.open(routine, scope);
  }

  start(entity: ScriptInstance, routine: Routine, scope: Scope | undefined, mayWait: boolean): RunState {
    this.openFrame(routine, scope);
    return this.run(entity, this.stack.depth - 1, mayWait);
  }

  /** Runs the frames at depth `floor` and above until they end or are suspended, and takes them off the stack. */
  run(entity: ScriptInstance, floor: number, mayWait: boolean, resumed?: Handler): RunState {
    const { meter, scheduler, runningEntity: outer, runningOrder: outerOrder } = this;
    const startOrder = resumed ? resumed.startOrder : scheduler.startedCount++;
    // When one entity calls another, the callee gets a fresh budget of steps. The caller pays for those steps
    // afterwards, unless the callee was stopped. So an endless loop stops whichever of the two entities contains it.
    const callerBudget = outer !== undefined && outer !== entity ? meter.startCallee() : undefined;
    this.runningEntity = entity;
    this.runningOrder = startOrder;
    this.nesting += 1;
    let outcome = RunState.Halted;
    try {
      outcome = execute(this, entity, floor);
      if (outcome === RunState.Suspended && !mayWait) throw new Fault("OnExit and initialisers cannot wait");
      if (outcome === RunState.Suspended) scheduler.suspend(entity, floor, startOrder, resumed);
      this.memory.check();
    } catch (cause) {
      outcome = RunState.Halted;
      this.stop(entity, cause, this.stack.frames.slice(0, this.stack.depth));
      this.memory.check();
    }
    this.nesting -= 1;
    this.runningEntity = outer;
    this.runningOrder = outerOrder;
    this.stack.depth = floor;
    if (callerBudget) this.payForCallee(entity, callerBudget);
    return outcome;
  }

  /**
   * Charges a caller for the entity that it called, unless that was stopped. Scripts can spawn entities to be stopped
   * without end, so a new one is free only while the world has a block of steps to pay for it.
   */
  private payForCallee({ error, rank, script }: ScriptInstance, caller: CallerBudget): void {
    const { meter } = this;
    if (error && (rank < this.firstNewRank || meter.takeBlock(script))) meter.resumeCaller(caller);
    else meter.chargeCaller(caller, !!error);
  }

  /** Returns the calls of an entity's newest waiting handler, or else those that it is running. */
  framesOf(entity: ScriptInstance): readonly Frame[] {
    const waiting = entity.handlers.at(-1)?.frames;
    return waiting ?? (entity === this.runningEntity ? this.stack.frames.slice(0, this.stack.depth) : []);
  }

  /** Stops an entity because of an error, and queues the error for the game. */
  stop(entity: ScriptInstance, cause: unknown, frames: readonly Pick<Frame, "routine" | "offset">[]): void {
    const error = errorAt(entity, cause, frames, this.errors.isFlooded);
    this.errors.add(error);
    if (!entity.isRunning) return;
    entity.error = error;
    entity.isRunning = false;
    this.scheduler.cancel(entity.handlers);
    this.pairs.closeAll(entity);
  }

  /** Gives the game an error that stops no entity. */
  report(error: ScriptError): void {
    this.callFromGame(() => this.errors.add(error));
  }
}
