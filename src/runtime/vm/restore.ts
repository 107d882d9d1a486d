// Rebuilds a world from a snapshot, under scripts that may have changed since the snapshot was taken. A reload does the
// same, into the entity objects that already exist. docs/worlds.md says what is kept and what is lost.

import { typeWithArticle } from "../format/bytecode/types.js";
import { ContentError } from "../format/errors.js";
import type { Loss } from "./api.js";
import { Handler, ScriptInstance } from "./entity.js";
import type { InitialValues } from "./initial-values.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import type { Scope } from "./registers.js";
import { callNativeAgain, restoreHandler } from "./restore-handler.js";
import type { SavedEntity, SavedHandler, SavedValue, SavedVariables, WorldSnapshot } from "./save-format.js";
import { restoreValue } from "./saved-values.js";
import { scriptError } from "./script-error.js";

/**
 * Restores the world, and returns what could not be kept. Throws a `ContentError` if the snapshot is damaged.
 * `initialValues` is given for a live link's reload, in which variables follow their initial values.
 */
export function restore(
  machine: Machine,
  snapshot: WorldSnapshot,
  isReload: boolean,
  initialValues?: InitialValues,
): Loss[] {
  const gone = snapshot.entities.filter(({ script }) => !machine.library.findScript(script));
  const restorer = new WorldRestorer(machine, isReload, new Set(gone.map(({ id }) => id)), initialValues);
  const { scheduler, random, population } = machine;
  try {
    scheduler.time = snapshot.time;
    scheduler.deltaTime = snapshot.deltaTime;
    random.state.set(snapshot.random);
    population.spawnCount = snapshot.spawned;
    machine.meter.runawaySteps = isReload ? [] : (snapshot.runawaySteps ?? []);
    machine.memory.forgetEstimate();
    machine.quests.reset();
    for (const saved of snapshot.entities) restorer.restoreEntity(saved);
  } catch (cause) {
    throw cause instanceof ContentError ? cause : new ContentError("damaged", "the saved world is damaged", { cause });
  }
  // Code of a script or of the game could reach any entity, so none runs until every entity is restored.
  if (!isReload) for (const entity of population.entities) machine.options.onSpawn?.(entity);
  for (const work of restorer.deferred) {
    machine.meter.startBudget();
    work();
  }
  return restorer.lost;
}

class WorldRestorer {
  readonly lost: Loss[] = [];
  /** The work that runs script or game code, and so must wait until every entity is restored. */
  readonly deferred: (() => void)[] = [];
  /** The id of the entity that is being restored, for reports of losses. */
  private entityId = "";

  constructor(
    private readonly machine: Machine,
    private readonly isReload: boolean,
    /** The ids of the saved entities whose scripts no longer exist. A reference to one of them is restored as null. */
    private readonly idsWithoutScript: ReadonlySet<string>,
    private readonly initialValues: InitialValues | undefined,
  ) {}

  restoreEntity(saved: SavedEntity): void {
    const { library, population, scheduler, states } = this.machine;
    const script = library.findScript(saved.script);
    this.entityId = saved.id;
    if (!script) {
      const old = population.byId.get(saved.id);
      if (saved.isFinished) this.machine.quests.finishedButUnloaded.set(saved.id, saved);
      else this.reportLoss("script", saved.script, `the script ${saved.script} is gone, and the entity with it`);
      if (old) this.deferred.unshift(() => population.remove(old));
      else if (saved.openPairs) this.closePairsOfGone(saved);
      return;
    }
    // In a reload the entity still has its old handlers, in the saved order. The restored ones take over their tasks.
    const tasks = scheduler.endKeepingTasks(population.getOrReserve(saved.id).handlers).map(({ task }) => task);
    const entity = population.register(saved.id, script, saved.rank);
    entity.uninitialised = this.restoreVariables(entity.variables, saved.variables);
    const { initialValues } = this;
    if (initialValues) this.deferred.push(() => initialValues.follow(entity, entity.variables));
    if (saved.isFinished) {
      entity.isFinished = true;
      entity.isRunning = false;
      entity.pendingState = undefined;
      return;
    }
    this.deferred.push(() => states.initialise(entity));

    // A stopped entity stays stopped only if this is not a reload and its script is unchanged.
    const { checksum, ...error } = saved.error ?? { checksum: undefined };
    if ("message" in error && !this.isReload && checksum === script.stored.checksum) {
      entity.error = scriptError(error);
      entity.isRunning = false;
    }
    const state = script.states.find(({ name }) => name === saved.state);
    if (!state && saved.state !== undefined) this.reportLoss("state", saved.state, `the state ${saved.state} is gone`);
    entity.pendingState = state ?? entity.pendingState;
    const isRevived = !!saved.error && entity.isRunning;
    this.restoreStateAndHandlers(entity, saved, tasks, !!state && saved.hasEntered && !isRevived);
  }

  /** Closes the pairs of a saved entity that cannot be restored. The closers get an entity that does not exist. */
  private closePairsOfGone({ id, script, openPairs = [] }: SavedEntity): void {
    const { pairs } = this.machine;
    const gone = Object.defineProperty(new ScriptInstance(this.machine, id), "script", { value: script });
    pairs.restore(gone, openPairs, []);
    this.deferred.unshift(() => pairs.closeAll(gone));
  }

  /**
   * Puts the entity back in its saved state, with its handlers. The state starts over instead if `mayKeepState` is
   * false, or if any handler that began in a state cannot be restored.
   */
  private restoreStateAndHandlers(
    entity: ScriptInstance,
    saved: SavedEntity,
    tasks: (HostTask | undefined)[],
    mayKeepState: boolean,
  ): void {
    const { scheduler, states, pairs } = this.machine;
    const scopes = saved.scopes.map(({ state }) => {
      const definition = entity.program.states.find(({ name }) => name === state);
      return definition && states.arena.allocate(definition, entity.program.maxStateNumbers);
    });
    const restored = saved.handlers.map((each) => {
      const handler = new Handler(entity, scheduler.startedCount++);
      return restoreHandler(handler, each, scopes, this.restoreValue) ? handler : undefined;
    });
    // A state's function is saved as `State.Function`.
    const beganInState = ({ frames }: SavedHandler) => !!frames[0]?.function.includes(".");
    const keepsState = mayKeepState && saved.handlers.every((each, i) => restored[i] || !beganInState(each));
    const used = new Set(keepsState ? [scopes[0]] : []);
    if (keepsState) {
      entity.scope = scopes[0];
      entity.pendingState = undefined;
    }

    const nativeCalls: (() => void)[] = [];
    for (const [i, each] of saved.handlers.entries()) {
      const handler = keepsState || !beganInState(each) ? restored[i] : undefined;
      const task = tasks[i];
      if (!handler) {
        const name = each.frames[0]?.function as string;
        const outcome = beganInState(each) ? "the state starts over" : "it ends here";
        this.reportLoss(
          "handler",
          name,
          `${name} was waiting, and ${restored[i] ? "" : "its code has changed: "}${outcome}`,
        );
        if (task) this.deferred.push(() => task.cancel());
        continue;
      }
      for (const { scope } of handler.frames) used.add(scope);
      scheduler.add(handler);
      handler.task = task;
      // A reload keeps the open task. A restore has none, so it calls the native again.
      if (task) task.handler = handler;
      else if (handler.wait === "task") nativeCalls.push(() => callNativeAgain(this.machine, handler));
    }
    if (saved.openPairs) {
      pairs.restore(
        entity,
        saved.openPairs,
        restored.map((handler) => handler?.startOrder),
      );
      const isInterrupted = entity.handlers.length < saved.handlers.length || (saved.hasEntered && !keepsState);
      this.deferred.push(() => (isInterrupted ? pairs.closeAbandoned(entity) : pairs.closeUnused(entity)));
    }
    const { initialValues } = this;
    if (initialValues && keepsState) this.deferred.push(() => initialValues.follow(entity, scopes[0] as Scope));
    for (const [i, scope] of scopes.entries()) {
      if (!scope || !used.has(scope)) continue;
      const added = this.restoreVariables(scope, saved.scopes[i]?.variables as SavedVariables);
      if (added.length > 0) this.deferred.push(() => states.runInitialisers(entity, scope, added));
    }
    this.deferred.push(...nativeCalls);
  }

  /** Sets a scope's variables from the save, and returns the names of those that got no value. */
  private restoreVariables(scope: Scope, saved: SavedVariables): string[] {
    const { variables, name: state } = scope.definition;
    const unfilled = new Set(variables.keys());
    for (const [name, type, json] of saved) {
      const variable = variables.get(name);
      const value = variable?.type === type ? this.restoreValue([type, json]) : undefined;
      if (variable && value !== undefined) {
        scope.set(variable, value);
        unfilled.delete(name);
        continue;
      }
      const qualifiedName = state ? `${state}.${name}` : name;
      const why = !variable
        ? "is gone"
        : variable.type === type
          ? "held content that is gone"
          : `is now ${typeWithArticle(variable.type)}`;
      this.reportLoss("variable", qualifiedName, `the variable ${qualifiedName} ${why}`);
    }
    return [...unfilled];
  }

  private readonly restoreValue = (saved: SavedValue) => restoreValue(this.machine, saved, this.idsWithoutScript);

  private reportLoss(kind: Loss["kind"], name: string, what: string): void {
    this.lost.push({ entity: this.entityId, kind, name, message: `${this.entityId}: ${what}` });
  }
}
