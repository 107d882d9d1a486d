// A draft is a value that a user is still filling in, and that belongs to no asset yet. It has a provider of its own,
// so that a tool can edit it like any other value. The provider remembers which parts the user has set.

import { isMembers } from "../runtime/format/data/members.js";
import { childOf, describePath, toPointer, valueAt } from "../runtime/format/data/paths.js";
import type { Model } from "../runtime/format/model.js";
import { isValueCommand, type ValueCommand } from "./commands.js";
import { modelFor, shownState, withoutDefaults, withRequired } from "./draft-value.js";
import { assignmentOf, withAssignment } from "./edits.js";
import type { Provider } from "./provider.js";
import { childSlotTypes, type SlotType } from "./types.js";

export { blankOf } from "./draft-value.js";

/** The id of the one object that a draft's provider has. */
export const DRAFT_ID = "Draft:new";

export interface DraftProvider extends Provider {
  /** Returns the value to save: what the user has set, and the required fields that nothing else supplies. */
  written(): unknown;
  /** Sets the value of the draft's parent, where undefined stands for no parent. What the user has set stays. */
  inherit(value: unknown): void;
}

/** The provider validates nothing. The value is checked later, when a command puts it into a real object. */
export function draftProvider(model: Model, slotType: SlotType, initial: unknown): DraftProvider {
  const index = { model: modelFor(model, slotType), ids: [DRAFT_ID], isReadOnly: false };
  const refuse = async () => ({ ok: false, reason: "a draft has no history" }) as const;
  const listeners = new Set<() => void>();
  let own = withoutDefaults(model, slotType, initial);
  let inherited: unknown;
  const stateOf = (value: unknown) =>
    shownState(model, slotType, withRequired(model, slotType, value, inherited), inherited);

  // An edit inside a list or a default makes all of it the user's own, since neither merges with what is written.
  const edited = (before: unknown, command: ValueCommand) => {
    const shown = stateOf(before);
    const isOfList = ["insert", "move", "remove"].includes(command.op);
    const steps = isOfList ? command.path : command.path.slice(0, -1);
    let [value, type, outer] = [before, slotType, shown.value];
    for (const [depth, step] of steps.entries()) {
      const path = steps.slice(0, depth + 1);
      type = childSlotTypes(model, type, outer).find(([name]) => name === step)?.[1] ?? { type: "value" };
      outer = childOf(outer, step);
      const merges = isMembers(outer) && shown.origins[toPointer(path)]?.kind !== "default";
      if (!merges && valueAt(value, path) === undefined)
        value = withAssignment(value, { path, value: withoutDefaults(model, type, outer) });
    }
    return withAssignment(value, assignmentOf(value, command));
  };

  return {
    index: async () => index,
    read: async (ids) => ids.map(() => stateOf(own)),
    async apply(commands) {
      const edits = commands.filter(isValueCommand);
      const { origins } = stateOf(own);
      const dropped = edits.find(
        ({ op, path }) =>
          op === "unset" &&
          path.every((step) => typeof step === "string") &&
          origins[toPointer(path)]?.kind === "inherited",
      );
      if (dropped)
        return { ok: false, reason: `${describePath(dropped.path)} is inherited; drop it once the asset is made` };
      own = edits.reduce(edited, own);
      return { ok: true };
    },
    undo: refuse,
    redo: refuse,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    written: () => withRequired(model, slotType, own, inherited),
    inherit(value) {
      inherited = value;
      for (const listener of listeners) listener();
    },
  };
}
