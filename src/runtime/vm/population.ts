// The entities of a world, by id.
import { suggest } from "../format/data/nearest.js";
import type { SpawnOptions } from "./api.js";
import { Instance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Script, Variable } from "./program.js";
import { Fault, type Value } from "./values.js";

export class Population {
  /** In the order of spawning. */
  readonly byId = new Map<string, Instance>();
  /** How many were ever spawned. */
  spawned = 0;
  /** Those that were named before they were spawned. */
  private readonly awaited = new Map<string, Instance>();

  constructor(private readonly machine: Machine) {}

  /** Without the quests. */
  get entities(): Instance[] {
    return [...this.byId.values()].filter(({ program }) => !program.quest);
  }

  /** If there is none yet, one that equals null until it is spawned. */
  named(id: string): Instance {
    let entity = this.byId.get(id) ?? this.awaited.get(id);
    if (!entity) {
      entity = new Instance(this.machine, id);
      this.awaited.set(id, entity);
    }
    return entity;
  }

  isAwaited(entity: Instance): boolean {
    return this.awaited.get(entity.id) === entity;
  }

  spawn(key: string, { id, data, variables }: SpawnOptions = {}): Instance {
    const { machine } = this;
    const script = machine.library.script(key);
    if (id !== undefined && typeof id !== "string") throw new TypeError("an entity's id must be a string");
    if (id !== undefined && (this.byId.has(id) || machine.library.quests.has(id)))
      throw new Error(`there is an entity called ${JSON.stringify(id)} already`);
    const given = Object.entries(variables ?? {}).flatMap(([name, value]): { variable: Variable; value: Value }[] => {
      const variable = this.variableOf(script, name);
      return value === undefined ? [] : [{ variable, value: machine.exchange.fromGame(value, variable.type, name) }];
    });
    const entity = this.admit(id ?? this.freeId(script.key), script, this.spawned++);
    entity.data = data;
    try {
      machine.options.onSpawn?.(entity);
    } catch (cause) {
      this.destroy(entity);
      throw cause;
    }
    machine.states.initialise(entity);
    for (const { variable, value } of given) {
      entity.variables.set(variable, value);
      entity.uninitialised = entity.uninitialised.filter((name) => name !== variable.name);
    }
    return entity;
  }

  /** As it is before any of its script has run. */
  admit(id: string, script: Script, rank: number): Instance {
    const entity = this.named(id);
    this.awaited.delete(id);
    this.byId.set(id, entity);
    entity.rank = rank;
    entity.exists = true;
    entity.isRunning = true;
    entity.error = undefined;
    entity.program = script;
    entity.variables = this.machine.states.shelf.scope(script.top, script.top.layout.numberCount);
    entity.uninitialised = [...script.top.variables.keys()];
    entity.scope = undefined;
    entity.entry = script.states[0];
    if (entity.entry) this.machine.handlers.turns.wake(entity);
    return entity;
  }

  destroy(entity: Instance): void {
    if (entity.exists && entity.program.quest) throw new Fault("a quest cannot be destroyed; it ends with Finish()");
    this.remove(entity);
  }

  remove(entity: Instance): void {
    if (!entity.exists) return;
    entity.exists = false;
    entity.isRunning = false;
    this.byId.delete(entity.id);
    this.machine.handlers.cancel(entity.handlers);
    if (!entity.program.quest) this.machine.options.onDestroy?.(entity);
  }

  variableOf({ key, top }: Script, name: string): Variable {
    const variable = top.variables.get(name);
    if (variable) return variable;
    throw new TypeError(
      `${key} has no top-level variable ${JSON.stringify(name)}${suggest(name, [...top.variables.keys()])}`,
    );
  }

  private freeId(key: string): string {
    while (this.byId.has(`${key}#${this.spawned}`)) this.spawned += 1;
    return `${key}#${this.spawned}`;
  }
}
