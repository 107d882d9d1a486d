// Entering and leaving states.
import type { Instance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Level } from "./program.js";
import { type Frame, type Scope, ScopeArena } from "./registers.js";
import { Fault } from "./values.js";

export class States {
  readonly shelf = new ScopeArena();

  constructor(private readonly machine: Machine) {}

  /** Runs the top-level initialisers that have not run. */
  initialise(entity: Instance): void {
    const done = this.runInitialisers(entity, entity.variables, entity.uninitialised);
    entity.uninitialised = entity.uninitialised.slice(done);
  }

  /** Returns for how many of the variables it did. */
  runInitialisers(entity: Instance, scope: Scope, names: Iterable<string>): number {
    const isTop = scope === entity.variables;
    let done = 0;
    for (const name of names) {
      const routine = scope.level.variables.get(name)?.initialiser;
      if (routine && entity.isRunning) this.machine.start(entity, routine, isTop ? entity.scope : scope, false);
      if (!entity.isRunning) break;
      done += 1;
    }
    return done;
  }

  change(entity: Instance, state: Level): void {
    const { stateChanges } = this.machine.meter.limits;
    if (entity.isExiting) throw new Fault("the state cannot change while OnExit runs");
    if (entity.scope?.level === state) return;
    if (entity.stateChanges >= stateChanges)
      throw new Fault(`more than ${stateChanges} changes of state have caused each other`);
    entity.stateChanges += 1;
    try {
      if (entity.scope) this.leave(entity, entity.scope);
      if (entity.isRunning) this.enter(entity, state);
    } finally {
      entity.stateChanges -= 1;
    }
  }

  finish(entity: Instance): void {
    if (entity.scope && !entity.isExiting) this.leave(entity, entity.scope);
    if (!entity.isRunning) return;
    Object.assign(entity, { isFinished: true, isRunning: false, scope: undefined, entry: undefined });
    this.machine.handlers.cancel(entity.handlers);
  }

  enter(entity: Instance, state: Level): void {
    const { machine } = this;
    const scope = this.scopeFor(entity, state);
    entity.entry = undefined;
    entity.scope = scope;
    if (state.onUpdate) machine.handlers.turns.wake(entity);
    if (state.hasInitialisers) this.runInitialisers(entity, scope, state.variables.keys());
    const { onEnter } = state;
    if (onEnter && entity.isRunning && entity.scope === scope) machine.start(entity, onEnter, scope, true);
  }

  /** The old one serves again, unless some function other than the one that is changing the state still has it. */
  private scopeFor({ scope, handlers, program }: Instance, state: Level): Scope {
    const { frames, depth } = this.machine.stack;
    let isHeld = handlers.some((handler) => handler.frames.some((frame) => frame.scope === scope));
    for (let i = 0; i < depth - 1; i += 1) isHeld ||= (frames[i] as Frame).scope === scope;
    if (!scope || isHeld) return this.shelf.scope(state, program.stateRoom);
    scope.startAs(state);
    return scope;
  }

  private leave(entity: Instance, scope: Scope): void {
    const { machine } = this;
    const { onExit } = scope.level;
    entity.isExiting = true;
    try {
      if (onExit) machine.start(entity, onExit, scope, false);
      // The game may start another when it hears of a cancelled task.
      const isOwn = ({ owner }: Instance["handlers"][number]) => owner === scope;
      while (entity.handlers.some(isOwn)) machine.handlers.cancel(entity.handlers.filter(isOwn));
    } finally {
      entity.isExiting = false;
    }
  }
}
