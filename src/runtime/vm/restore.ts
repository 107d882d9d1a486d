// Plain data to a world, whose scripts may have changed since. A reload is the same, into the entities that exist.

import { Op } from "../format/bytecode/opcodes.js";
import { ANY, aType, contentPathOf, itemOf, NOTHING, type Type } from "../format/bytecode/types.js";
import type { Path } from "../format/data/paths.js";
import { ContentError } from "../format/errors.js";
import type { Json } from "../format/model.js";
import type { Loss } from "./api.js";
import { siteAt } from "./call-frames.js";
import { Handler, type Instance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import type { Routine } from "./program.js";
import { Frame, type Scope } from "./registers.js";
import type { SavedEntity, SavedFrame, SavedHandler, SavedValue, SavedVariables, Snapshot } from "./saved.js";
import { scriptError } from "./trace.js";
import { asType, conforms, List, NO_RESULT, type Value, Vector } from "./values.js";

const WAITING_AT = { time: [Op.Wait], poll: [Op.Poll], task: [Op.AwaitNative], ready: [Op.Wait, Op.AwaitNative] };

export function restore(machine: Machine, snapshot: Snapshot, isReload: boolean): Loss[] {
  const gone = snapshot.entities.filter(({ script }) => !machine.library.findScript(script));
  const restoration = new Restoration(machine, isReload, new Set(gone.map(({ id }) => id)));
  const { handlers, random, population } = machine;
  try {
    handlers.time = snapshot.time;
    handlers.deltaTime = snapshot.deltaTime;
    random.state.set(snapshot.random);
    population.spawned = snapshot.spawned;
    machine.quests.reset();
    for (const saved of snapshot.entities) restoration.entity(saved);
  } catch (cause) {
    throw cause instanceof ContentError ? cause : new ContentError("damaged", "the saved world is damaged", { cause });
  }
  // No script or game code runs until every entity is whole.
  if (!isReload) for (const entity of population.entities) machine.options.onSpawn?.(entity);
  for (const work of restoration.afterwards) {
    machine.meter.steps = machine.meter.limits.steps;
    work();
  }
  return restoration.lost;
}

class Restoration {
  readonly lost: Loss[] = [];
  readonly afterwards: (() => void)[] = [];
  private id = "";

  constructor(
    private readonly machine: Machine,
    private readonly isReload: boolean,
    /** The ids of the entities whose scripts are. */
    private readonly gone: ReadonlySet<string>,
  ) {}

  entity(saved: SavedEntity): void {
    const { library, population, handlers, states } = this.machine;
    const script = library.findScript(saved.script);
    this.id = saved.id;
    if (!script) {
      const old = population.byId.get(saved.id);
      if (saved.isFinished) this.machine.quests.absent.set(saved.id, saved);
      else this.lose("script", saved.script, `the script ${saved.script} is gone, and the entity with it`);
      if (old) this.afterwards.unshift(() => population.remove(old));
      return;
    }
    const tasks = handlers.drop(population.named(saved.id).handlers).map(({ task }) => task);
    const entity = population.admit(saved.id, script, saved.rank);
    entity.uninitialised = this.fill(entity.variables, saved.variables);
    if (saved.isFinished) {
      Object.assign(entity, { isFinished: true, isRunning: false, entry: undefined });
      return;
    }
    this.afterwards.push(() => states.initialise(entity));

    const { checksum, ...error } = saved.error ?? { checksum: undefined };
    if ("message" in error && !this.isReload && checksum === script.stored.checksum) {
      entity.error = scriptError(error);
      entity.isRunning = false;
    }
    const state = script.states.find(({ name }) => name === saved.state);
    if (!state && saved.state !== undefined) this.lose("state", saved.state, `the state ${saved.state} is gone`);
    entity.entry = state ?? entity.entry;
    const isRevived = !!saved.error && entity.isRunning;
    this.resume(entity, saved, tasks, !!state && saved.hasEntered && !isRevived);
  }

  private resume(entity: Instance, saved: SavedEntity, tasks: (HostTask | undefined)[], mayStay: boolean): void {
    const { handlers, states } = this.machine;
    const scopes = saved.scopes.map(({ state }) => {
      const level = entity.program.states.find(({ name }) => name === state);
      return level && states.shelf.scope(level, entity.program.stateRoom);
    });
    const restored = saved.handlers.map((each) => this.handler(entity, each, scopes));
    const isOfState = ({ frames }: SavedHandler) => !!frames[0]?.function.includes(".");
    const stays = mayStay && saved.handlers.every((each, i) => restored[i] || !isOfState(each));
    const used = new Set(stays ? [scopes[0]] : []);
    if (stays) {
      entity.scope = scopes[0];
      entity.entry = undefined;
    }

    const recalls: (() => void)[] = [];
    for (const [i, each] of saved.handlers.entries()) {
      const handler = stays || !isOfState(each) ? restored[i] : undefined;
      const task = tasks[i];
      if (!handler) {
        const name = each.frames[0]?.function as string;
        const outcome = isOfState(each) ? "the state starts over" : "it ends here";
        this.lose("handler", name, `${name} was waiting, and ${restored[i] ? "" : "its code has changed: "}${outcome}`);
        if (task) this.afterwards.push(() => task.cancel());
        continue;
      }
      for (const { scope } of handler.frames) used.add(scope);
      handlers.add(handler);
      handler.task = task;
      if (task) task.handler = handler;
      else if (handler.wait === "task") recalls.push(() => this.callAgain(handler));
    }
    for (const [i, scope] of scopes.entries()) {
      if (!scope || !used.has(scope)) continue;
      const added = this.fill(scope, saved.scopes[i]?.variables as SavedVariables);
      if (added.length > 0) this.afterwards.push(() => states.runInitialisers(entity, scope, added));
    }
    this.afterwards.push(...recalls);
  }

  /** Undefined unless every function that it is in is as it was. */
  private handler(entity: Instance, saved: SavedHandler, scopes: readonly (Scope | undefined)[]): Handler | undefined {
    const routines = saved.frames.map((frame) =>
      entity.program.routines.find(({ name, hash }) => name === frame.function && hash === frame.hash),
    );
    if (!routines.every((routine) => !!routine)) return undefined;
    const total = (count: (routine: Routine) => number) => routines.reduce((sum, routine) => sum + count(routine), 0);
    const numbers = new Float64Array(total(({ numberCount }) => numberCount));
    const refs = Array.from({ length: total(({ refCount }) => refCount) }, (): Value => null);
    const handler = new Handler(entity, this.machine.handlers.started++);
    for (const [i, routine] of routines.entries()) {
      const each = saved.frames[i] as SavedFrame;
      const frame = new Frame(numbers, refs, routine, scopes[each.scope ?? -1]);
      const caller = handler.frames.at(-1);
      if ((caller && !placeAbove(caller, frame)) || !this.fillFrame(frame, each)) return undefined;
      handler.frames.push(frame);
    }
    const top = handler.frames.at(-1) as Frame;
    handler.wait = saved.wait;
    handler.rank = Number(saved.due ?? 0);
    return WAITING_AT[saved.wait].includes(top.routine.code[top.offset] as Op) ? handler : undefined;
  }

  private fillFrame(frame: Frame, { at, variables }: SavedFrame): boolean {
    const stop = frame.routine.stops.find(({ name }) => name === at);
    if (stop?.live.length !== variables.length) return false;
    frame.offset = stop.offset;
    return stop.live.every((slot, i) => {
      const [name, type, json] = variables[i] as SavedVariables[number];
      const value = name === slot.name ? this.value(type, json) : undefined;
      // Another script may have changed what is known of a value's type.
      const fits = value !== undefined && (type === slot.type || conforms(value, slot.type));
      if (fits) frame.set(slot, value);
      return fits;
    });
  }

  /** Returns the variables that the save had no value for. */
  private fill(scope: Scope, saved: SavedVariables): string[] {
    const { variables, name: state } = scope.level;
    const unfilled = new Set(variables.keys());
    for (const [name, type, json] of saved) {
      const variable = variables.get(name);
      const value = variable?.type === type ? this.value(type, json) : undefined;
      if (variable && value !== undefined) {
        scope.set(variable, value);
        unfilled.delete(name);
        continue;
      }
      const whole = state ? `${state}.${name}` : name;
      const why = !variable
        ? "is gone"
        : variable.type === type
          ? "held content that is gone"
          : `is now ${aType(variable.type)}`;
      this.lose("variable", whole, `the variable ${whole} ${why}`);
    }
    return [...unfilled];
  }

  /** Undefined if it holds content that the build no longer has. */
  private value(type: Type, json: Json): Value | undefined {
    if (type === ANY) return this.value(...(json as SavedValue));
    if (type === NOTHING) return NO_RESULT;
    if (json === null) return asType(json, type);
    if (type === "Number") return Number(json);
    if (type === "Entity") return this.gone.has(json as string) ? null : this.machine.population.named(json as string);
    if (type === "Vec2" || type === "Vec3") return asType(new Vector((json as Json[]).map(Number)), type);
    const item = itemOf(type);
    const items = item && (json as Json[]).map((each) => this.value(item, each));
    if (items) return items.every((each) => each !== undefined) ? new List(items) : undefined;
    const [name] = contentPathOf(type);
    if (name === undefined) return asType(json as Value, type);
    const [key, ...path] = json as Path;
    return this.machine.library.find(name, key as string, path);
  }

  private callAgain(handler: Handler): void {
    const { machine } = this;
    const top = handler.frames.at(-1) as Frame;
    if (handler.isOver) return;
    try {
      handler.task = machine.natives.begin(handler.entity, top, siteAt(top));
      if (handler.task) handler.task.handler = handler;
      else machine.handlers.release(handler);
      if (handler.isOver) handler.task?.cancel();
    } catch (cause) {
      machine.stop(handler.entity, cause, handler.frames);
    }
  }

  private lose(kind: Loss["kind"], name: string, what: string): void {
    this.lost.push({ entity: this.id, kind, name, message: `${this.id}: ${what}` });
  }
}

/** False if the caller's instruction could not have called it. */
function placeAbove(caller: Frame, frame: Frame): boolean {
  const { code, script, numberCount, refCount } = caller.routine;
  const [op, index, base, refBase] = code.subarray(caller.offset) as unknown as [Op, number, number, number];
  frame.base = caller.base + (op === Op.Call ? base : numberCount);
  frame.refBase = caller.refBase + (op === Op.Call ? refBase : refCount);
  return op === Op.Call ? script.routines[index] === frame.routine : op === Op.Dispatch;
}
