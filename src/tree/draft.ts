// A value that is being made, and is nobody's yet. It has a tree of its own, so a tool edits it like any other.

import type { Model } from "../runtime/format/model.js";
import { reflect } from "../runtime/loader/evolution/reflection.js";
import { isValueCommand } from "./commands.js";
import { assigned, assignmentOf } from "./edits.js";
import type { Provider } from "./provider.js";
import type { Described } from "./types.js";

export const DRAFT = "Draft:new";

function modelFor({ definitions }: Model, place: Described): Model {
  return {
    types: [{ name: "Draft", entry: definitions.length }],
    definitions: [...definitions, { kind: "entry", name: "Draft", value: { ...place, slot: 1 } }],
  };
}

/** The default, or else the emptiest value that has every field that it must have. */
export function blankOf(model: Model, place: Described): unknown {
  const blank = reflect(modelFor(model, place)).Draft?.create();
  return ArrayBuffer.isView(blank) ? [] : blank;
}

/** It takes any edit. The value is checked when it is given to its owner. */
export function draftProvider(model: Model, place: Described, first: unknown): Provider {
  const index = { model: modelFor(model, place), ids: [DRAFT], isReadOnly: false };
  const refuse = async () => ({ ok: false, reason: "a draft has no history" }) as const;
  let value = first;
  return {
    index: async () => index,
    read: async (ids) => ids.map(() => ({ value, origins: {} })),
    async apply(commands) {
      value = commands
        .filter(isValueCommand)
        .reduce((whole, each) => assigned(whole, assignmentOf(whole, each)), value);
      return { ok: true };
    },
    undo: refuse,
    redo: refuse,
    subscribe: () => () => {},
  };
}
