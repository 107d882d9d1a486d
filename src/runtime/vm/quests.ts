// Starts quests and shows them to the game. A quest is an entity that starts by itself, once, when its condition holds.
// From then on it is kept and saved with the other entities.

import { WHEN_FUNCTION } from "../format/bytecode/bytecode.js";
import { suggest } from "../format/data/nearest.js";
import { ContentError } from "../format/errors.js";
import type { Quest } from "./api.js";
import { ScriptInstance } from "./entity.js";
import { RunState } from "./interpreter.js";
import type { Machine } from "./machine.js";
import { questId, type Script } from "./program.js";
import type { SavedEntity } from "./save-format.js";
import { translationOf } from "./texts.js";

export class Quests {
  /**
   * The saved state of finished quests that the content now lacks, as when their package is not loaded. They are
   * written to every later save, so that they do not start again when the content has them once more.
   */
  readonly finishedButUnloaded = new Map<string, SavedEntity>();
  /**
   * The tester of each quest that has yet to start, by the quest's id. A tester is an entity outside the world, on
   * which the quest's `When` runs. The first update makes the map, as does the first after a `reset`.
   */
  private waiting: Map<string, ScriptInstance> | undefined;

  constructor(private readonly machine: Machine) {}

  get all(): Quest[] {
    return Array.from(this.machine.library.quests.values(), (script) => this.viewOf(script));
  }

  named(name: string): Quest {
    const script = this.machine.library.quests.get(questId(name));
    if (script) return this.viewOf(script);
    const names = this.all.map((quest) => quest.name);
    throw new ContentError("unknown-key", `no quest is called ${JSON.stringify(name)}${suggest(String(name), names)}`);
  }

  isFinished(name: string): boolean {
    const id = questId(name);
    return this.machine.population.byId.get(id)?.isFinished ?? this.finishedButUnloaded.has(id);
  }

  /** Forgets the quests that are waiting or unloaded, when the world is restored or reloaded. */
  reset(): void {
    this.finishedButUnloaded.clear();
    this.waiting = undefined;
  }

  /**
   * Forgets a quest's progress, so that it starts again in the next update in which its `When` holds. Its handlers end
   * with no `OnExit`. Other quests keep their progress.
   */
  restart(name: string): void {
    const { population } = this.machine;
    const id = questId(this.named(name).name);
    const quest = population.byId.get(id);
    if (quest) population.remove(quest);
    this.waiting?.delete(id);
    this.waiting = this.createTesters();
  }

  startDueQuests(): void {
    const { machine } = this;
    const { population, states, meter } = machine;
    this.waiting ??= this.createTesters();
    for (const [id, tester] of this.waiting) {
      meter.startBudget();
      if (!this.shouldStart(tester)) continue;
      this.waiting.delete(id);
      const quest = population.register(id, tester.program, population.spawnCount++);
      states.initialise(quest);
      if (quest.pendingState && quest.isRunning) states.enter(quest, quest.pendingState);
    }
  }

  /** Returns a tester for each quest that has yet to start. A quest that has one already keeps it, with its error. */
  private createTesters(): Map<string, ScriptInstance> {
    const { machine } = this;
    const unstarted = [...machine.library.quests].filter(
      ([id, { quest }]) => !quest?.isOff && !machine.population.byId.has(id),
    );
    return new Map(
      unstarted.map(([id, program]) => [
        id,
        this.waiting?.get(id) ?? Object.assign(new ScriptInstance(machine, id), { program, isRunning: true }),
      ]),
    );
  }

  private shouldStart(tester: ScriptInstance): boolean {
    const { machine } = this;
    const when = tester.program.top.functions.get(WHEN_FUNCTION);
    // A quest with no `When` starts at once, and one whose `When` was stopped by an error does not start.
    if (!when || !tester.isRunning) return !when;
    const frame = machine.openFrame(when, undefined);
    return machine.run(tester, machine.stack.depth - 1, false) === RunState.Ended && frame.get(when.result) === true;
  }

  /**
   * Returns the game's view of a quest. The view looks its script up on every use, so that it stays right after a
   * reload, and falls back on `original` if the quest is gone.
   */
  private viewOf(original: Script): Quest {
    const { machine } = this;
    const id = original.key;
    const script = () => machine.library.quests.get(id) ?? original;
    const code = () => script().quest as NonNullable<Script["quest"]>;
    const translated = (text: string) => translationOf(machine.library.language, script(), text) ?? text;
    const entity = () => machine.population.byId.get(id);
    const tester = () => this.waiting?.get(id);
    return {
      name: code().name,
      get sector() {
        return code().sector;
      },
      get description() {
        return translated(code().description);
      },
      get status() {
        if (entity()) return entity()?.isFinished ? "finished" : "active";
        return code().isOff ? "off" : "waiting";
      },
      get state() {
        return entity()?.state;
      },
      get step() {
        const step = code().steps[script().states.findIndex(({ name }) => name === entity()?.state)];
        return step && translated(step);
      },
      get error() {
        return (entity() ?? tester())?.error;
      },
      send: (event, args) => entity()?.send(event, args),
      // `variableOf` throws for an unknown variable, even if the quest has not started.
      get: (variable) => (machine.population.variableOf(script(), variable) && entity())?.get(variable),
    };
  }
}
