// Scripts' types as places in a model, so that the grid can edit their values.

import { itemOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import type { Definition, Model } from "../../runtime/format/model.js";
import type { Described } from "../../tree/types.js";

export class ScriptPlaces {
  /** The given one, with the definitions that the places so far need. */
  readonly model: Model;
  private readonly definitions: Definition[];

  constructor(base: Model = { types: [], definitions: [] }) {
    this.definitions = [...base.definitions];
    this.model = { ...base, definitions: this.definitions };
  }

  define(definition: Definition): Described {
    return { type: this.definitions.push(definition) - 1 };
  }

  of(type: Type): Described {
    const [item, width] = [itemOf(type), widthOf(type)];
    if (item) {
      const inner = this.of(item);
      // An item cannot be a plain list, but it can be a tuple that is all rest.
      const own = inner.list
        ? this.define({ kind: "tuple", name: "List", least: 0, items: [], rest: { ...inner, slot: 0 } })
        : inner;
      return { type: own.type, list: "plain", itemAttributes: own.attributes };
    }
    if (width > 1)
      return this.define({
        kind: "tuple",
        name: type,
        least: width,
        items: Array(width).fill({ slot: 0, type: "number" }),
      });
    if (type.startsWith("@")) return { type: "string", attributes: { "x-ref": decodeURIComponent(type.slice(1)) } };
    return { type: type === "Number" ? "number" : type === "Bool" ? "boolean" : "string" };
  }
}
