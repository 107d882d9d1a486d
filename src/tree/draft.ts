// A draft is a value that a user is still filling in, and that belongs to no asset yet. It has a provider of its own,
// so that a tool can edit it like any other value.

import type { Model } from "../runtime/format/model.js";
import { reflect } from "../runtime/loader/evolution/reflection.js";
import { isValueCommand } from "./commands.js";
import { assignmentOf, withAssignment } from "./edits.js";
import type { Provider } from "./provider.js";
import type { SlotType } from "./types.js";

/** The id of the one object that a draft's provider has. */
export const DRAFT_ID = "Draft:new";

function modelFor({ definitions }: Model, slotType: SlotType): Model {
  return {
    types: [{ name: "Draft", entry: definitions.length }],
    definitions: [...definitions, { kind: "entry", name: "Draft", value: { ...slotType, slot: 1 } }],
  };
}

/** Returns the type's default, or else the emptiest value that has every field that it must have. */
export function blankOf(model: Model, slotType: SlotType): unknown {
  const blank = reflect(modelFor(model, slotType)).Draft?.create();
  return ArrayBuffer.isView(blank) ? [] : blank;
}

/** The provider validates nothing. The value is checked later, when a command puts it into a real object. */
export function draftProvider(model: Model, slotType: SlotType, initial: unknown): Provider {
  const index = { model: modelFor(model, slotType), ids: [DRAFT_ID], isReadOnly: false };
  const refuse = async () => ({ ok: false, reason: "a draft has no history" }) as const;
  let value = initial;
  return {
    index: async () => index,
    read: async (ids) => ids.map(() => ({ value, origins: {} })),
    async apply(commands) {
      value = commands
        .filter(isValueCommand)
        .reduce((whole, each) => withAssignment(whole, assignmentOf(whole, each)), value);
      return { ok: true };
    },
    undo: refuse,
    redo: refuse,
    subscribe: () => () => {},
  };
}
