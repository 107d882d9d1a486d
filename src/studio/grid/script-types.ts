// Describes the types of the script language in the build's type model, so that the grid can edit scripts' values.

import { itemTypeOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import type { Definition, Model } from "../../runtime/format/model.js";
import type { SlotType } from "../../tree/types.js";

export class ScriptTypeModel {
  /** The base model, with the definitions that have been added so far. */
  readonly model: Model;
  private readonly definitions: Definition[];

  constructor(base: Model = { types: [], definitions: [] }) {
    this.definitions = [...base.definitions];
    this.model = { ...base, definitions: this.definitions };
  }

  define(definition: Definition): SlotType {
    return { type: this.definitions.push(definition) - 1 };
  }

  describe(type: Type): SlotType {
    const [item, width] = [itemTypeOf(type), widthOf(type)];
    if (item) {
      const inner = this.describe(item);
      // The model has no plain list of plain lists, so the inner list becomes a tuple with only `rest` items.
      const itemType = inner.list
        ? this.define({ kind: "tuple", name: "List", least: 0, items: [], rest: { ...inner, slot: 0 } })
        : inner;
      return { type: itemType.type, list: "plain", itemAttributes: itemType.attributes };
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
