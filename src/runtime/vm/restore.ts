// Rebuilds a world from a snapshot, under scripts that may have changed since the snapshot was taken. A reload does the
// same, into the entity objects that already exist. docs/worlds.md says what is kept and what is lost.

import { Op } from "../format/bytecode/opcodes.js";
import { ANY, contentPathOf, itemTypeOf, NOTHING, type Type, typeWithArticle } from "../format/bytecode/types.js";
import type { Path } from "../format/data/paths.js";
import { ContentError } from "../format/errors.js";
import type { Json } from "../format/model.js";
import type { Loss } from "./api.js";
import { callSiteAt } from "./call-frames.js";
import { Handler, type ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import type { Routine } from "./program.js";
import { Frame, type Scope } from "./registers.js";
import type {
  SavedEntity,
  SavedFrame,
  SavedHandler,
  SavedValue,
  SavedVariables,
  WorldSnapshot,
} from "./save-format.js";
import { scriptError } from "./script-error.js";
import { asType, hasType, List, NO_RESULT, type Value, Vector } from "./values.js";

/** The instructions at which a handler can be suspended, for each kind of wait. */
const OPCODES_BY_WAIT = { time: [Op.Wait], poll: [Op.Poll], task: [Op.AwaitNative], ready: [Op.Wait, Op.AwaitNative] };

/** Restores the world, and returns what could not be kept. Throws a `ContentError` if the snapshot is damaged. */
export function restore(machine: Machine, snapshot: WorldSnapshot, isReload: boolean): Loss[] {
  const gone = snapshot.entities.filter(({ script }) => !machine.library.findScript(script));
  const restorer = new WorldRestorer(machine, isReload, new Set(gone.map(({ id }) => id)));
  const { scheduler, random, population } = machine;
  try {
    scheduler.time = snapshot.time;
    scheduler.deltaTime = snapshot.deltaTime;
    random.state.set(snapshot.random);
    population.spawnCount = snapshot.spawned;
    machine.quests.reset();
    for (const saved of snapshot.entities) restorer.restoreEntity(saved);
  } catch (cause) {
    throw cause instanceof ContentError ? cause : new ContentError("damaged", "the saved world is damaged", { cause });
  }
  // Code of a script or of the game could reach any entity, so none runs until every entity is restored.
  if (!isReload) for (const entity of population.entities) machine.options.onSpawn?.(entity);
  for (const work of restorer.deferred) {
    machine.meter.stepsLeft = machine.meter.limits.steps;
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
      return;
    }
    // In a reload the entity still has its old handlers, in the saved order. The restored ones take over their tasks.
    const tasks = scheduler.endKeepingTasks(population.getOrReserve(saved.id).handlers).map(({ task }) => task);
    const entity = population.register(saved.id, script, saved.rank);
    entity.uninitialised = this.restoreVariables(entity.variables, saved.variables);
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
    const { scheduler, states } = this.machine;
    const scopes = saved.scopes.map(({ state }) => {
      const definition = entity.program.states.find(({ name }) => name === state);
      return definition && states.arena.allocate(definition, entity.program.maxStateNumbers);
    });
    const restored = saved.handlers.map((each) => this.restoreHandler(entity, each, scopes));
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
      else if (handler.wait === "task") nativeCalls.push(() => this.callNativeAgain(handler));
    }
    for (const [i, scope] of scopes.entries()) {
      if (!scope || !used.has(scope)) continue;
      const added = this.restoreVariables(scope, saved.scopes[i]?.variables as SavedVariables);
      if (added.length > 0) this.deferred.push(() => states.runInitialisers(entity, scope, added));
    }
    this.deferred.push(...nativeCalls);
  }

  /** Returns undefined if the handler cannot be resumed, as when a function that it is in has changed. */
  private restoreHandler(
    entity: ScriptInstance,
    saved: SavedHandler,
    scopes: readonly (Scope | undefined)[],
  ): Handler | undefined {
    const routines = saved.frames.map((frame) =>
      entity.program.routines.find(({ name, hash }) => name === frame.function && hash === frame.hash),
    );
    if (!routines.every((routine) => !!routine)) return undefined;
    const total = (count: (routine: Routine) => number) => routines.reduce((sum, routine) => sum + count(routine), 0);
    const numbers = new Float64Array(total(({ numberCount }) => numberCount));
    const refs = Array.from({ length: total(({ refCount }) => refCount) }, (): Value => null);
    const handler = new Handler(entity, this.machine.scheduler.startedCount++);
    for (const [i, routine] of routines.entries()) {
      const each = saved.frames[i] as SavedFrame;
      const frame = new Frame(numbers, refs, routine, scopes[each.scope ?? -1]);
      const caller = handler.frames.at(-1);
      if ((caller && !placeAbove(caller, frame)) || !this.restoreFrame(frame, each)) return undefined;
      handler.frames.push(frame);
    }
    const top = handler.frames.at(-1) as Frame;
    handler.wait = saved.wait;
    handler.rank = Number(saved.due ?? 0);
    return OPCODES_BY_WAIT[saved.wait].includes(top.routine.code[top.offset] as Op) ? handler : undefined;
  }

  /** Sets the frame's offset and live registers. Returns false if the saved ones do not fit the function's code. */
  private restoreFrame(frame: Frame, { at, variables }: SavedFrame): boolean {
    const point = frame.routine.suspendPoints.find(({ name }) => name === at);
    if (point?.live.length !== variables.length) return false;
    frame.offset = point.offset;
    return point.live.every((slot, i) => {
      const [name, type, json] = variables[i] as SavedVariables[number];
      const value = name === slot.name ? this.restoreValue(type, json) : undefined;
      // The function is unchanged, but a change to another script can change the type that it has for a value.
      const fits = value !== undefined && (type === slot.type || hasType(value, slot.type));
      if (fits) frame.set(slot, value);
      return fits;
    });
  }

  /** Sets a scope's variables from the save, and returns the names of those that got no value. */
  private restoreVariables(scope: Scope, saved: SavedVariables): string[] {
    const { variables, name: state } = scope.definition;
    const unfilled = new Set(variables.keys());
    for (const [name, type, json] of saved) {
      const variable = variables.get(name);
      const value = variable?.type === type ? this.restoreValue(type, json) : undefined;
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

  /** Returns undefined if the value refers to content that the build no longer has. */
  private restoreValue(type: Type, json: Json): Value | undefined {
    if (type === ANY) return this.restoreValue(...(json as SavedValue));
    if (type === NOTHING) return NO_RESULT;
    if (json === null) return asType(json, type);
    if (type === "Number") return Number(json);
    if (type === "Entity")
      return this.idsWithoutScript.has(json as string) ? null : this.machine.population.getOrReserve(json as string);
    if (type === "Vec2" || type === "Vec3") return asType(new Vector((json as Json[]).map(Number)), type);
    const item = itemTypeOf(type);
    const items = item && (json as Json[]).map((each) => this.restoreValue(item, each));
    if (items) return items.every((each) => each !== undefined) ? new List(items) : undefined;
    const [name] = contentPathOf(type);
    if (name === undefined) return asType(json as Value, type);
    const [key, ...path] = json as Path;
    return this.machine.library.find(name, key as string, path);
  }

  /** Gives a restored handler a new task to wait for, since the game's tasks are not saved. */
  private callNativeAgain(handler: Handler): void {
    const { machine } = this;
    const top = handler.frames.at(-1) as Frame;
    if (handler.hasEnded) return;
    try {
      handler.task = machine.natives.callWithTask(handler.entity, top, callSiteAt(top));
      if (handler.task) handler.task.handler = handler;
      else machine.scheduler.markReady(handler);
      if (handler.hasEnded) handler.task?.cancel();
    } catch (cause) {
      machine.stop(handler.entity, cause, handler.frames);
    }
  }

  private reportLoss(kind: Loss["kind"], name: string, what: string): void {
    this.lost.push({ entity: this.entityId, kind, name, message: `${this.entityId}: ${what}` });
  }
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
