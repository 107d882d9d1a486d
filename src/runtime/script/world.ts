// A world, as the game sees it.
import type { Content } from "../content.js";
import type { AnyContent, AnyEvents, Loss, World, WorldOptions } from "./api.js";
import { Library } from "./library.js";
import { Machine } from "./machine.js";
import { restore } from "./restore.js";
import { snapshotOf } from "./save.js";
import { seal, unseal } from "./saved.js";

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
  const { saved } = options;
  let lost: readonly Loss[] = saved === undefined ? [] : machine.forGame(() => restore(machine, unseal(saved), false));

  const world: World = {
    spawn: (script, how) => machine.forGame(() => population.spawn(script, how)),
    update(seconds) {
      if (!(Number.isFinite(seconds) && seconds >= 0)) throw new RangeError(`an update cannot take ${seconds} seconds`);
      atRest("update", () => machine.handlers.update(seconds + 0));
    },
    entity: (id) => population.byId.get(id),
    entities: () => [...population.byId.values()],
    broadcast(event, args) {
      for (const entity of world.entities()) entity.send(event, args);
    },
    save: () => atRest("save", () => seal(snapshotOf(machine))),
    reload: (next) =>
      atRest("reload", () => {
        const library = new Library(next as Content);
        machine.natives.check(library);
        const snapshot = snapshotOf(machine);
        machine.library = library;
        lost = restore(machine, snapshot, true);
        return lost;
      }),
    get lost() {
      return lost;
    },
  };
  return world as unknown as World<Data, Events>;
}
