// Quests: entities that start by themselves, once. One that has started is in the population, and is saved with it.

import { WHEN } from "../format/bytecode/bytecode.js";
import { suggest } from "../format/data/nearest.js";
import { ContentError } from "../format/errors.js";
import type { Quest } from "./api.js";
import { Instance } from "./entity.js";
import { RunState } from "./interpreter.js";
import type { Machine } from "./machine.js";
import { idOfQuest, type Script } from "./program.js";
import type { SavedEntity } from "./saved.js";

export class Quests {
  /** Finished ones that the content lacks now, as when their package is not loaded. They must not start again. */
  readonly absent = new Map<string, SavedEntity>();
  /** For each that is yet to start, the entity that tests its condition, and is in no world. */
  private waiting: Map<string, Instance> | undefined;

  constructor(private readonly machine: Machine) {}

  get all(): Quest[] {
    return Array.from(this.machine.library.quests.values(), (script) => this.viewOf(script));
  }

  named(name: string): Quest {
    const script = this.machine.library.quests.get(idOfQuest(name));
    if (script) return this.viewOf(script);
    const names = this.all.map((quest) => quest.name);
    throw new ContentError("unknown-key", `no quest is called ${JSON.stringify(name)}${suggest(String(name), names)}`);
  }

  isFinished(name: string): boolean {
    const id = idOfQuest(name);
    return this.machine.population.byId.get(id)?.isFinished ?? this.absent.has(id);
  }

  /** For when the world is restored or reloaded. */
  reset(): void {
    this.absent.clear();
    this.waiting = undefined;
  }

  startThoseDue(): void {
    const { machine } = this;
    const { population, states, meter } = machine;
    this.waiting ??= this.unstarted();
    for (const [id, tester] of this.waiting) {
      meter.steps = meter.limits.steps;
      if (!this.isDue(tester)) continue;
      this.waiting.delete(id);
      const quest = population.admit(id, tester.program, population.spawned++);
      states.initialise(quest);
      if (quest.entry && quest.isRunning) states.enter(quest, quest.entry);
    }
  }

  private unstarted(): Map<string, Instance> {
    const { machine } = this;
    const due = [...machine.library.quests].filter(
      ([id, { quest }]) => !quest?.isOff && !machine.population.byId.has(id),
    );
    return new Map(
      due.map(([id, program]) => [id, Object.assign(new Instance(machine, id), { program, isRunning: true })]),
    );
  }

  private isDue(tester: Instance): boolean {
    const { machine } = this;
    const when = tester.program.top.functions.get(WHEN);
    if (!when || !tester.isRunning) return !when;
    const frame = machine.open(when, undefined);
    return machine.run(tester, machine.stack.depth - 1, false) === RunState.Ended && frame.get(when.result) === true;
  }

  private viewOf(first: Script): Quest {
    const { machine } = this;
    const id = first.key;
    const script = () => machine.library.quests.get(id) ?? first;
    const code = () => script().quest as NonNullable<Script["quest"]>;
    const entity = () => machine.population.byId.get(id);
    const tester = () => this.waiting?.get(id);
    return {
      name: code().name,
      get sector() {
        return code().sector;
      },
      get description() {
        return code().description;
      },
      get status() {
        if (entity()) return entity()?.isFinished ? "finished" : "active";
        return code().isOff ? "off" : "waiting";
      },
      get state() {
        return entity()?.state;
      },
      get step() {
        return code().steps[script().states.findIndex(({ name }) => name === entity()?.state)];
      },
      get error() {
        return (entity() ?? tester())?.error;
      },
      send: (event, args) => entity()?.send(event, args),
      get: (variable) => (machine.population.variableOf(script(), variable) && entity())?.get(variable),
    };
  }
}
