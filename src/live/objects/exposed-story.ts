// `ExposedStory` shows tools the progress of every quest in a world, and lets them restart a quest.

import { childOf, describePath, type Path } from "../../runtime/format/data/paths.js";
import type { Quest } from "../../runtime/vm/api.js";
import type { Machine } from "../../runtime/vm/machine.js";
import { type QuestProgress, RESTART_METHOD } from "../../tree/quest-progress.js";
import type { LiveObject } from "./exposed-object.js";

export class ExposedStory implements LiveObject {
  constructor(private readonly machine: Machine) {}

  read(): unknown {
    const progressOf = ({ status, state, error }: Quest): QuestProgress => ({ status, state, error: error?.message });
    return Object.fromEntries(this.machine.quests.all.map((quest) => [quest.name, progressOf(quest)]));
  }

  write(): void {
    throw new TypeError("this is read-only; each quest that has started is an object of its own");
  }

  call(path: Path, args: unknown): void {
    this.prepareCall(path, args)();
  }

  /** Checks a call, and returns the function that makes it. The story's type is untyped data, so it cannot do that. */
  prepareCall(path: Path, args: unknown): () => void {
    const { machine } = this;
    const name = childOf(args, "quest");
    if (path.length !== 1 || path[0] !== RESTART_METHOD)
      throw new TypeError(`${describePath(path)} is no method; there is only ${RESTART_METHOD}`);
    if (typeof name !== "string") throw new TypeError(`${RESTART_METHOD} takes a quest's name, as {"quest": "Name"}`);
    const quest = machine.quests.named(name);
    return () => machine.callFromGame(() => machine.quests.restart(quest.name));
  }
}
