// Moves entities into and out of their scripts' states, and runs the initialisers of variables.
import type { ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { ScopeDefinition } from "./program.js";
import { type Frame, type Scope, ScopeArena } from "./registers.js";
import { Fault } from "./values.js";

export class States {
  readonly arena = new ScopeArena();

  constructor(private readonly machine: Machine) {}

  /** Runs the initialisers of the top-level variables that have not been initialised yet. */
  initialise(entity: ScriptInstance): void {
    const done = this.runInitialisers(entity, entity.variables, entity.uninitialised);
    entity.uninitialised = entity.uninitialised.slice(done);
  }

  /** Initialises the named variables in order, until the entity stops. Returns how many of them were completed. */
  runInitialisers(entity: ScriptInstance, scope: Scope, names: Iterable<string>): number {
    const isTop = scope === entity.variables;
    let done = 0;
    for (const name of names) {
      const routine = scope.definition.variables.get(name)?.initialiser;
      if (routine && entity.isRunning) this.machine.start(entity, routine, isTop ? entity.scope : scope, false);
      if (!entity.isRunning) break;
      done += 1;
    }
    return done;
  }

  /**
   * Implements `ChangeState`. Changing to the current state does nothing. A change that `isForced` comes from a tool,
   * so the script has not planned for it, and the pairs that it leaves open are closed.
   */
  change(entity: ScriptInstance, state: ScopeDefinition, isForced = false): void {
    const { stateChanges } = this.machine.meter.limits;
    if (entity.isExiting) throw new Fault("the state cannot change while OnExit runs");
    if (entity.scope?.definition === state) return;
    if (entity.stateChangeDepth >= stateChanges)
      throw new Fault(`more than ${stateChanges} changes of state have caused each other`);
    entity.stateChangeDepth += 1;
    try {
      if (entity.scope) this.leave(entity, entity.scope);
      if (isForced) this.machine.pairs.closeAbandoned(entity);
      if (entity.isRunning) this.enter(entity, state);
    } finally {
      entity.stateChangeDepth -= 1;
    }
  }

  /** Implements a quest's `Finish()`. */
  finish(entity: ScriptInstance): void {
    if (entity.scope && !entity.isExiting) this.leave(entity, entity.scope);
    if (!entity.isRunning) return;
    entity.isFinished = true;
    entity.isRunning = false;
    entity.scope = undefined;
    entity.pendingState = undefined;
    this.machine.scheduler.cancel(entity.handlers);
    this.machine.pairs.closeAtFinish(entity);
  }

  enter(entity: ScriptInstance, state: ScopeDefinition): void {
    const { machine } = this;
    const scope = this.scopeForEntry(entity, state);
    entity.pendingState = undefined;
    entity.scope = scope;
    if (state.onUpdate) machine.scheduler.runQueue.wake(entity);
    if (state.hasInitialisers) this.runInitialisers(entity, scope, state.variables.keys());
    const { onEnter } = state;
    if (onEnter && entity.isRunning && entity.scope === scope) machine.start(entity, onEnter, scope, true);
  }

  /**
   * Returns a scope for the state that the entity is entering. The old state's scope is reused, to save allocating,
   * unless a frame still has it. The top frame does not count, since a function returns right after `ChangeState`.
   */
  private scopeForEntry({ scope, handlers, program }: ScriptInstance, state: ScopeDefinition): Scope {
    const { frames, depth } = this.machine.stack;
    let isHeld = handlers.some((handler) => handler.frames.some((frame) => frame.scope === scope));
    for (let i = 0; i < depth - 1; i += 1) isHeld ||= (frames[i] as Frame).scope === scope;
    if (!scope || isHeld) return this.arena.allocate(state, program.maxStateNumbers);
    scope.reset(state);
    return scope;
  }

  private leave(entity: ScriptInstance, scope: Scope): void {
    const { machine } = this;
    const { onExit } = scope.definition;
    entity.isExiting = true;
    try {
      if (onExit) machine.start(entity, onExit, scope, false);
      // Cancelling a task calls the game, which may start another handler in this state, so the loop runs until none is
      // left.
      const isOwn = ({ owningScope }: ScriptInstance["handlers"][number]) => owningScope === scope;
      while (entity.handlers.some(isOwn)) machine.scheduler.cancel(entity.handlers.filter(isOwn));
    } finally {
      entity.isExiting = false;
    }
  }
}
