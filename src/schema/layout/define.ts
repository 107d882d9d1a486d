// Builds the model's definition of a table or an enum, by asking for the slots that its kind needs.
import type { Definition, EnumDefinition, Field, JsonType, Slot, UnionMember } from "../../runtime/format/model.js";
import type { Defaults } from "../finish/defaults.js";
import type { ListShape } from "../shape/list.js";
import type { ObjectShape } from "../shape/object.js";
import type { Shape } from "../shape/shape.js";
import type { Stripper } from "../shape/strip.js";
import { type SlotStorage, type StorageForm, storageOf, vectorOf } from "./storage.js";

/** Says what a slot is wanted for, so that the lock's slot for it can be found. */
export interface SlotRequest {
  readonly role?: string;
  /** The field's name. A union's variant has one for each of its tags, and may be locked under any of them. */
  readonly fields?: readonly string[];
  readonly formerNames?: readonly string[];
  /** What the slot adds to its table's key, such as `.bite`, to make the key of a new table that it leads to. */
  readonly step: string;
}

/** Gives out the slots of one table, or the numbers of one enum's members. */
export interface SlotAllocator {
  slot(request: SlotRequest, storage: SlotStorage): Slot;
  member(name: string, formerNames: readonly string[]): EnumDefinition["members"][number];
}

const ANY_VALUE: SlotStorage = { type: "value" };
/** The slot for a value that fits none of a table's other slots. */
const OTHER: SlotRequest = { role: "other", step: "" };

/** Returns a form's definition. Its name is left empty, since names are given once all tables are known. */
export function define(
  form: StorageForm,
  allocator: SlotAllocator,
  defaults: Pick<Defaults, "fills">,
  stripper?: Stripper,
): Definition {
  const { kind, shape } = form;
  switch (kind) {
    case "enum":
      return {
        kind,
        name: "",
        members: (shape.members ?? []).map((name) => allocator.member(name, formerNamesOf(shape, [name]))),
      };
    case "object":
      return defineObject(form, shape.object as ObjectShape, allocator, defaults, stripper);
    case "tuple":
      return defineTuple(shape.list as ListShape, allocator);
    case "union":
      return defineUnion(shape, allocator);
    case "entry": {
      allocator.slot({ role: "key", step: "" }, { type: "string" });
      const value = allocator.slot({ role: "value", step: "" }, storageOf(shape));
      const { patterns } = form;
      return {
        kind,
        name: "",
        value,
        other: patterns && Object.assign(allocator.slot(OTHER, ANY_VALUE), { patterns }),
      };
    }
  }
}

function defineObject(
  { shape, identity }: StorageForm,
  object: ObjectShape,
  allocator: SlotAllocator,
  defaults: Pick<Defaults, "fills">,
  stripper: Stripper | undefined,
): Definition {
  const kept = [...object.fields.values()].filter(({ name }) => !stripper?.stripsMember(shape, name));
  const alternatives = shape.only("object").alternatives;
  const fields = kept.map(({ name, formerNames, shape: inner, required, loose }): Field => {
    const always = required || alternatives.every(({ nodes }) => defaults.fills(nodes, name));
    const slot = allocator.slot({ fields: [name], formerNames, step: `.${name}` }, storageOf(inner));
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
    extras: entry && allocator.slot({ role: "others", step: "{}" }, { type: entry, list: "plain" }),
    map: object.isMap || undefined,
    other: shape.isOpen ? allocator.slot(OTHER, ANY_VALUE) : undefined,
  };
}

/** The identity of the built-in entry whose value is any value. */
export const VALUE_MEMBER = "ValueMember";

function defineTuple({ items, rest, isPacked, least }: ListShape, allocator: SlotAllocator): Definition {
  return {
    kind: "tuple",
    name: "",
    items: items.map((item, i) =>
      allocator.slot({ role: "item", fields: [String(i)], step: `[${i}]` }, storageOf(item)),
    ),
    rest: rest && allocator.slot({ role: "items", step: "" }, vectorOf(rest, isPacked)),
    least: Math.min(least, items.length) || undefined,
  };
}

function defineUnion(shape: Shape, allocator: SlotAllocator): Definition {
  const { taggedUnion: tagging } = shape;
  const byType = (json: JsonType): UnionMember => {
    const slot = allocator.slot({ role: "as", fields: [json], step: `<${json}>` }, storageOf(shape.only(json)));
    return Object.assign(slot, { json });
  };
  const byTag = tagging?.variants.map(({ tags, shape: variant }): UnionMember => {
    const fields = tags.map((tag) => (typeof tag === "string" ? tag : `=${tag}`));
    const slot = allocator.slot(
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
    other: shape.isOpen || tagging?.required === false ? allocator.slot(OTHER, ANY_VALUE) : undefined,
  };
}

function formerNamesOf(shape: Shape | undefined, members: readonly string[]): string[] {
  return [...(shape?.formerMembers ?? [])].flatMap(([old, now]) => (members.includes(now) ? old : []));
}
