// A world, as the game sees it.
import { type Content, internalsOf } from "../loader/content.js";
import type { AnyContent, AnyEvents, Loss, World, WorldOptions } from "./api.js";
import { Library } from "./library.js";
import { Machine } from "./machine.js";
import { restore } from "./restore.js";
import { snapshotOf } from "./save.js";
import { seal, unseal } from "./saved.js";

/** What a live link needs of a world. */
export interface RunningWorld {
  readonly machine: Machine;
  /** Throws what a reload with that content would. */
  check(content: Content): void;
  /** Reloads, if its content has become another build. */
  catchUp(): readonly Loss[];
}

/** Throws a `ContentError` if the bytecode or the save is damaged, and an `Error` that names every missing native. */
export function createWorld<Data = unknown, Events = AnyEvents>(
  content: AnyContent,
  options: WorldOptions<Data, Events> = {},
): World<Data, Events> {
  const machine = new Machine(new Library(content as Content), options as WorldOptions);
  const { population } = machine;
  machine.natives.check(machine.library);
  const atRest = <T>(name: string, work: () => T): T => {
    if (machine.isBusy) throw new Error(`${name} cannot be called while scripts are running`);
    return machine.forGame(work);
  };
  const running: RunningWorld = {
    machine,
    check: (next) => machine.natives.check(new Library(next)),
    catchUp: () => (machine.library.isOutdated ? world.reload(machine.library.forGame) : []),
  };
  const worlds = () => internalsOf(machine.library.forGame).running.worlds;
  const rejoin = () => {
    if (worlds().has(running) || machine.isBusy) return;
    running.catchUp();
    worlds().add(running);
  };
  const { saved } = options;
  let lost: readonly Loss[] = saved === undefined ? [] : machine.forGame(() => restore(machine, unseal(saved), false));

  const world: World = {
    spawn(script, how) {
      rejoin();
      return machine.forGame(() => population.spawn(script, how));
    },
    update(seconds) {
      if (!(Number.isFinite(seconds) && seconds >= 0)) throw new RangeError(`an update cannot take ${seconds} seconds`);
      rejoin();
      atRest("update", () => machine.handlers.update(seconds + 0));
    },
    entity(id) {
      const entity = population.byId.get(id);
      return entity?.program.quest ? undefined : entity;
    },
    entities: () => population.entities,
    quest: (name) => machine.quests.named(name),
    quests: () => machine.quests.all,
    broadcast(event, args) {
      for (const entity of [...population.byId.values()]) entity.send(event, args);
    },
    save: () => atRest("save", () => seal(snapshotOf(machine))),
    reload: (next) =>
      atRest("reload", () => {
        const library = new Library(next as Content);
        machine.natives.check(library);
        const snapshot = snapshotOf(machine);
        const isMoving = next !== machine.library.forGame;
        if (isMoving) worlds().delete(running);
        machine.library = library;
        if (isMoving) worlds().add(running);
        lost = restore(machine, snapshot, true);
        return lost;
      }),
    get lost() {
      return lost;
    },
  };
  // A new world mostly replaces the last, which a reload must not stir. One that is still in use rejoins.
  worlds().clear();
  worlds().add(running);
  return world as unknown as World<Data, Events>;
}
