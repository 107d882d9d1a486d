// Keeps the entities of a world by id, and spawns and destroys them.
import { suggest } from "../format/data/nearest.js";
import type { SpawnOptions } from "./api.js";
import { ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Script, Variable } from "./program.js";
import { Fault, type Value } from "./values.js";

export class Population {
  /** The entities that exist and the quests that have started, in the order of spawning. */
  readonly byId = new Map<string, ScriptInstance>();
  /** The rank of the next entity to be spawned, which is also the number in its default id. */
  spawnCount = 0;
  /** Entities that the game or a save referred to by id before they were spawned. */
  private readonly reserved = new Map<string, ScriptInstance>();

  constructor(private readonly machine: Machine) {}

  /** The entities that exist, without the quests. */
  get entities(): ScriptInstance[] {
    return [...this.byId.values()].filter(({ program }) => !program.quest);
  }

  /**
   * Returns the entity with that id. If there is none, this reserves an object that equals null in scripts until an
   * entity is spawned with the id, and then becomes that entity.
   */
  getOrReserve(id: string): ScriptInstance {
    let entity = this.byId.get(id) ?? this.reserved.get(id);
    if (!entity) {
      entity = new ScriptInstance(this.machine, id);
      this.reserved.set(id, entity);
    }
    return entity;
  }

  isReserved(entity: ScriptInstance): boolean {
    return this.reserved.get(entity.id) === entity;
  }

  spawn(key: string, { id, data, variables }: SpawnOptions = {}): ScriptInstance {
    const { machine } = this;
    const script = machine.library.script(key);
    if (id !== undefined && typeof id !== "string") throw new TypeError("an entity's id must be a string");
    if (id !== undefined && (this.byId.has(id) || machine.library.quests.has(id)))
      throw new Error(`there is an entity called ${JSON.stringify(id)} already`);
    // The variables are converted first, so that a mistake in them is thrown before the entity is in the world.
    const given = Object.entries(variables ?? {}).flatMap(([name, value]): { variable: Variable; value: Value }[] => {
      const variable = this.variableOf(script, name);
      return value === undefined ? [] : [{ variable, value: machine.marshaller.fromGame(value, variable.type, name) }];
    });
    const entity = this.register(id ?? this.freeId(script.key), script, this.spawnCount++);
    entity.data = data;
    try {
      machine.options.onSpawn?.(entity);
    } catch (cause) {
      this.destroy(entity);
      throw cause;
    }
    machine.states.initialise(entity);
    if (given.length > 0) entity.supplied = [...entity.supplied, ...given.map(({ variable }) => variable.name)];
    for (const { variable, value } of given) {
      entity.variables.set(variable, machine.memory.noteStore(value));
      entity.uninitialised = entity.uninitialised.filter((name) => name !== variable.name);
    }
    return entity;
  }

  /**
   * Puts an entity into the world with every variable unset, and runs none of its script. In a reload, this resets the
   * object that already has the id.
   */
  register(id: string, script: Script, rank: number): ScriptInstance {
    const entity = this.getOrReserve(id);
    this.reserved.delete(id);
    this.byId.set(id, entity);
    entity.rank = rank;
    entity.exists = true;
    entity.isRunning = true;
    entity.error = undefined;
    entity.program = script;
    entity.variables = this.machine.states.arena.allocate(script.top, script.top.registers.numberCount);
    entity.uninitialised = [...script.top.variables.keys()];
    entity.scope = undefined;
    entity.pendingState = script.states[0];
    if (entity.pendingState) this.machine.scheduler.runQueue.wake(entity);
    return entity;
  }

  destroy(entity: ScriptInstance): void {
    if (entity.exists && entity.program.quest) throw new Fault("a quest cannot be destroyed; it ends with Finish()");
    this.remove(entity);
  }

  /** Takes an entity or a quest out of the world, ends its handlers, and closes its pairs. */
  remove(entity: ScriptInstance): void {
    if (entity.openPairs) {
      // The closers are called while the entity still exists, since it may be among their arguments.
      entity.isRunning = false;
      this.machine.scheduler.cancel(entity.handlers);
      this.machine.pairs.closeAll(entity);
    }
    if (!entity.exists) return;
    entity.exists = false;
    entity.isRunning = false;
    this.byId.delete(entity.id);
    this.machine.scheduler.cancel(entity.handlers);
    if (!entity.program.quest) this.machine.options.onDestroy?.(entity);
  }

  /** Returns a top-level variable that the game asks for by name, or throws a `TypeError` if the script has none. */
  variableOf({ key, top }: Script, name: string): Variable {
    const variable = top.variables.get(name);
    if (variable) return variable;
    throw new TypeError(
      `${key} has no top-level variable ${JSON.stringify(name)}${suggest(name, [...top.variables.keys()])}`,
    );
  }

  private freeId(key: string): string {
    while (this.byId.has(`${key}#${this.spawnCount}`)) this.spawnCount += 1;
    return `${key}#${this.spawnCount}`;
  }
}
