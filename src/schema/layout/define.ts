// The slots of each kind of table.
import type { Definition, EnumDefinition, Field, JsonType, Slot, UnionMember } from "../../runtime/format/model.js";
import type { Defaults } from "../finish/defaults.js";
import type { ListShape } from "../shape/list.js";
import type { ObjectShape } from "../shape/object.js";
import type { Shape } from "../shape/shape.js";
import type { Stripper } from "../shape/strip.js";
import { type Storage, type StorageForm, storageOf, vectorOf } from "./storage.js";

/** What a slot is for. */
export interface Purpose {
  readonly role?: string;
  /** The name, or all the names that it may have been locked under. */
  readonly fields?: readonly string[];
  readonly formerNames?: readonly string[];
  /** How the path to the table behind it goes on. */
  readonly step: string;
}

export interface SlotGiver {
  slot(purpose: Purpose, storage: Storage): Slot;
  member(name: string, formerNames: readonly string[]): EnumDefinition["members"][number];
}

const ANY_VALUE: Storage = { type: "value" };
const OTHER: Purpose = { role: "other", step: "" };

/** Its name is given later, once all tables are known. */
export function define(form: StorageForm, giver: SlotGiver, defaults: Defaults, stripper?: Stripper): Definition {
  const { kind, shape } = form;
  switch (kind) {
    case "enum":
      return {
        kind,
        name: "",
        members: (shape.members ?? []).map((name) => giver.member(name, formerNamesOf(shape, [name]))),
      };
    case "object":
      return defineObject(form, shape.object as ObjectShape, giver, defaults, stripper);
    case "tuple":
      return defineTuple(shape.list as ListShape, giver);
    case "union":
      return defineUnion(shape, giver);
    case "entry": {
      giver.slot({ role: "key", step: "" }, { type: "string" });
      const value = giver.slot({ role: "value", step: "" }, storageOf(shape));
      const { patterns } = form;
      return { kind, name: "", value, other: patterns && Object.assign(giver.slot(OTHER, ANY_VALUE), { patterns }) };
    }
  }
}

function defineObject(
  { shape, identity }: StorageForm,
  object: ObjectShape,
  giver: SlotGiver,
  defaults: Defaults,
  stripper: Stripper | undefined,
): Definition {
  const kept = [...object.fields.values()].filter(({ name }) => !stripper?.stripsMember(shape, name));
  const alternatives = shape.only("object").alternatives;
  const fields = kept.map(({ name, formerNames, shape: inner, required, loose }): Field => {
    const always = required || alternatives.every(({ nodes }) => defaults.fills(nodes, name));
    const slot = giver.slot({ fields: [name], formerNames, step: `.${name}` }, storageOf(inner));
    return Object.assign(slot, { name, always: always || undefined, loose: loose || undefined });
  });
  const { rest } = object;
  const entry: StorageForm | undefined = rest && {
    kind: "entry",
    ...rest,
    identity: rest.shape.types.length === 0 ? VALUE_MEMBER : `entry of ${identity}`,
  };
  return {
    kind: "object",
    name: "",
    fields,
    extras: entry && giver.slot({ role: "others", step: "{}" }, { type: entry, list: "plain" }),
    map: object.isMap || undefined,
    other: shape.isOpen ? giver.slot(OTHER, ANY_VALUE) : undefined,
  };
}

/** The identity of the built-in entry whose value is any value. */
export const VALUE_MEMBER = "ValueMember";

function defineTuple({ items, rest, isPacked, least }: ListShape, giver: SlotGiver): Definition {
  return {
    kind: "tuple",
    name: "",
    items: items.map((item, i) => giver.slot({ role: "item", fields: [String(i)], step: `[${i}]` }, storageOf(item))),
    rest: rest && giver.slot({ role: "items", step: "" }, vectorOf(rest, isPacked)),
    least: Math.min(least, items.length) || undefined,
  };
}

function defineUnion(shape: Shape, giver: SlotGiver): Definition {
  const { tagging } = shape;
  const byType = (json: JsonType): UnionMember => {
    const slot = giver.slot({ role: "as", fields: [json], step: `<${json}>` }, storageOf(shape.only(json)));
    return Object.assign(slot, { json });
  };
  const byTag = tagging?.variants.map(({ tags, shape: variant }): UnionMember => {
    const fields = tags.map((tag) => (typeof tag === "string" ? tag : `=${tag}`));
    const slot = giver.slot(
      {
        role: "tagged",
        fields,
        formerNames: formerNamesOf(variant.object?.member(tagging.tag), fields),
        step: `<${tags[0]}>`,
      },
      storageOf(variant),
    );
    return Object.assign(slot, { json: "object" as const, tags });
  });
  return {
    kind: "union",
    name: "",
    tag: tagging?.tag,
    members: shape.types.flatMap((json) => (json === "object" && byTag ? byTag : byType(json))),
    other: shape.isOpen || tagging?.required === false ? giver.slot(OTHER, ANY_VALUE) : undefined,
  };
}

function formerNamesOf(shape: Shape | undefined, members: readonly string[]): string[] {
  return [...(shape?.formerMembers ?? [])].flatMap(([old, now]) => (members.includes(now) ? old : []));
}
