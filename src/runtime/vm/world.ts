// `createWorld` wraps a `Machine` in the `World` interface that games use, and registers it for live reloads.
import type { Content } from "../loader/content.js";
import type { AnyContent, AnyEvents, Loss, World, WorldOptions } from "./api.js";
import { InitialValues } from "./initial-values.js";
import { Library } from "./library.js";
import { Machine } from "./machine.js";
import { restore } from "./restore.js";
import { snapshotOf } from "./save.js";
import { seal, unseal, type WorldSnapshot } from "./save-format.js";
import { readContentOf } from "./saved-values.js";
import type { RunningWorld } from "./world-registry.js";

/**
 * Creates a world that runs the content's scripts. Throws a `ContentError` if the bytecode or the save is damaged, and
 * an `Error` that names every missing native.
 */
export function createWorld<Data = unknown, Events = AnyEvents>(
  content: AnyContent,
  options: WorldOptions<Data, Events> = {},
): World<Data, Events> {
  const machine = new Machine(new Library(content as Content), options as WorldOptions, () => {
    if (!machine.isBusy) running.reloadIfOutdated();
  });
  const { population } = machine;
  machine.natives.check(machine.library);
  const whenIdle = <T>(name: string, work: () => T): T => {
    if (machine.isBusy) throw new Error(`${name} cannot be called while scripts are running`);
    return machine.callFromGame(work);
  };
  const reload = (next: Content, initialValues?: InitialValues) => {
    const library = new Library(next);
    machine.natives.check(library);
    const snapshot = followUndoneRenames(snapshotOf(machine), machine.library, library);
    readContentOf(snapshot, library);
    const isOtherContent = next !== machine.library.content;
    if (isOtherContent) worlds().delete(running);
    machine.library = library;
    if (isOtherContent) worlds().add(running);
    lost = restore(machine, snapshot, true, initialValues);
    return lost;
  };
  const reloadLive = () => {
    const initialValues = new InitialValues(machine);
    const losses = reload(machine.library.content, initialValues);
    return [...losses.map(({ message }) => message), ...initialValues.warnings];
  };
  const running: RunningWorld = {
    machine,
    checkReload: (next) => machine.natives.check(new Library(next)),
    reloadIfOutdated: () => (machine.library.isOutdated ? whenIdle("reload", reloadLive) : []),
  };
  const worlds = () => machine.library.registry.worlds;
  const ensureRegistered = () => {
    if (worlds().has(running) || machine.isBusy) return;
    running.reloadIfOutdated();
    worlds().add(running);
  };
  const { saved } = options;
  let lost: readonly Loss[] =
    saved === undefined ? [] : machine.callFromGame(() => restore(machine, unseal(saved), false));

  const world: World = {
    spawn(script, spawnOptions) {
      ensureRegistered();
      return machine.callFromGame(() => population.spawn(script, spawnOptions));
    },
    update(seconds) {
      if (!(Number.isFinite(seconds) && seconds >= 0)) throw new RangeError(`an update cannot take ${seconds} seconds`);
      ensureRegistered();
      // Adding 0 turns -0 into 0.
      whenIdle("update", () => machine.scheduler.update(seconds + 0));
    },
    entity(id) {
      const entity = population.byId.get(id);
      return entity?.program.quest ? undefined : entity;
    },
    entities: () => population.entities,
    quest: (name) => machine.quests.named(name),
    quests: () => machine.quests.all,
    broadcast(event, args) {
      machine.catchUp();
      // A native's broadcast is paid for by the entity that called the native.
      const isNested = machine.isBusy;
      machine.callFromGame(() => {
        for (const entity of [...population.byId.values()]) {
          if (!isNested) machine.meter.startBudget();
          entity.send(event, args);
        }
      });
    },
    save: () => whenIdle("save", () => seal(snapshotOf(machine))),
    reload: (next) => whenIdle("reload", () => reload(next as Content)),
    get lost() {
      return lost;
    },
  };
  // A new world usually replaces the last one, and a live reload must not run scripts in an abandoned world. An older
  // world that is still in use registers again at its next `update` or `spawn`. An event only makes it catch up, since
  // a game may send one as it tears the world down.
  worlds().clear();
  worlds().add(running);
  return world as unknown as World<Data, Events>;
}

/**
 * Gives each entity its script's former key, if the new build has only that one. Undoing a rename also removes its
 * redirect, so only the old build still knows that the two keys are one script.
 */
function followUndoneRenames(snapshot: WorldSnapshot, before: Library, after: Library): WorldSnapshot {
  const entities = snapshot.entities.map((saved) => {
    const script = after.findScript(saved.script)
      ? undefined
      : before.formerKeysOf(saved.script).find((key) => after.findScript(key));
    return script === undefined ? saved : { ...saved, script };
  });
  return { ...snapshot, entities };
}
