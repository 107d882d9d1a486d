// The type model as a game sees it: without slots, wrappers and companions.
import { checksumOf } from "../../format/checksum.js";
import { setMember } from "../../format/data/members.js";
import {
  type Attributes,
  type Definition,
  definitionAt,
  type EntryDefinition,
  type Model,
  type Named,
  type NumberType,
  type Slot,
  slotsOf,
  type Tag,
} from "../../format/model.js";
import { unsetValue } from "./create.js";

interface Common {
  /** As in `content.ts`, for an enum, an object, a tuple or a union. */
  readonly name?: string;
  readonly isNullable: boolean;
  /** The schema's `title`, `description`, `default`, ranges and `x-` keywords. */
  readonly annotations: Attributes;
  /** A new value: the default, or else the emptiest one, with every field that it must have. */
  create(): unknown;
}

export interface FieldInfo extends Named {
  readonly type: TypeInfo;
  /** It is required or has a default, so every value has it. */
  readonly isAlways: boolean;
  /** Some branch of the schema allows anything under this name. */
  readonly isLoose?: boolean;
}

type Kind =
  | { readonly kind: "any" | "boolean" | "string" }
  | { readonly kind: "number"; readonly width: NumberType }
  | { readonly kind: "enum"; readonly members: readonly Named[] }
  | { readonly kind: "list"; readonly item: TypeInfo; readonly isPacked: boolean }
  | { readonly kind: "tuple"; readonly items: readonly TypeInfo[]; readonly least: number; readonly rest?: TypeInfo }
  | {
      readonly kind: "object";
      readonly fields: readonly FieldInfo[];
      /** Of the members that are no fields, if there can be any. */
      readonly rest?: TypeInfo;
      /** With these, a member whose name matches none may hold anything. */
      readonly restPatterns?: readonly string[];
      /** The schema gives those a meaning, and does not merely let them pass. */
      readonly isMap: boolean;
      /** The value need not be an object. */
      readonly isOpen: boolean;
    }
  | {
      readonly kind: "union";
      /** The field whose value, one of `tags`, tells the objects apart. Other members go by their kind. */
      readonly tag?: string;
      readonly members: readonly { readonly type: TypeInfo; readonly tags?: readonly Tag[] }[];
      /** A value need not be any of them. */
      readonly isOpen: boolean;
    };

/** What can be at one place. Recursive types make cycles. */
export type TypeInfo = Common & Kind;

/** `checksum` changes with fields, members and their types, and not with annotations, order or slots. */
export type AssetType<Value = unknown> = { readonly checksum: string; create(): Value } & TypeInfo;

export function reflect(model: Model): Readonly<Record<string, AssetType>> {
  const known = new Map<Slot, TypeInfo>();
  const waiting: (() => void)[] = [];
  const infoOf = (slot: Slot): TypeInfo => {
    const made = known.get(slot);
    if (made) return made;
    const info = {
      kind: "any",
      isNullable: slot.nullSlot !== undefined,
      annotations: slot.attributes ?? {},
    } as TypeInfo;
    Object.defineProperty(info, "create", { value: () => unsetValue(info) });
    known.set(slot, info);
    waiting.push(() => Object.assign(info, kindOf(slot)));
    return info;
  };
  const itemOf = ({ slot, type, nullItemsSlot, itemAttributes }: Slot) =>
    infoOf({ slot, type, nullSlot: nullItemsSlot, attributes: itemAttributes });
  const kinds = new Map<Definition, Kind & { name?: string }>();
  const kindOf = (slot: Slot): Kind => {
    const { type, list } = slot;
    if (list) return { kind: "list", item: itemOf(slot), isPacked: list === "packed" };
    if (type === "boolean" || type === "string") return { kind: type };
    if (typeof type === "string") return type === "value" ? { kind: "any" } : { kind: "number", width: type };
    const definition = definitionAt(model, type);
    const kind = kinds.get(definition) ?? kindOfDefinition(definition);
    kinds.set(definition, kind);
    return kind;
  };
  const kindOfDefinition = (definition: Definition): Kind & { name?: string } => {
    const { name } = definition;
    switch (definition.kind) {
      case "enum":
        return { kind: "enum", name, members: definition.members.map(namesOf) };
      case "entry":
        return { kind: "any" };
      case "tuple": {
        const { items, rest, least = 0 } = definition;
        if (rest && items.length === 0) return kindOf(rest);
        return { kind: "tuple", name, items: items.map(infoOf), least, ...(rest && { rest: itemOf(rest) }) };
      }
      case "union": {
        const { tag, members, other } = definition;
        const shown = members.map((member) => ({ type: infoOf(member), ...(member.tags && { tags: member.tags }) }));
        return { kind: "union", name, ...(tag !== undefined && { tag }), members: shown, isOpen: !!other };
      }
      case "object": {
        const { extras, map, other } = definition;
        const entry = extras && (definitionAt(model, extras.type as number) as EntryDefinition);
        const fields = definition.fields.map((field) => ({
          ...namesOf(field),
          type: infoOf(field),
          ...(field.loose && { isLoose: true }),
          isAlways: !!field.always,
        }));
        return {
          kind: "object",
          name,
          fields,
          ...(entry && { rest: infoOf(entry.value) }),
          ...(entry?.other && { restPatterns: entry.other.patterns }),
          isMap: !!map,
          isOpen: !!other,
        };
      }
    }
  };

  const types: Record<string, AssetType> = {};
  let checksums: readonly number[] | undefined;
  for (const { name, entry } of model.types.filter(({ isBytecode }) => !isBytecode)) {
    const info = infoOf({ ...(definitionAt(model, entry) as EntryDefinition).value });
    const get = () => {
      checksums ??= checksumsOf(model);
      return (checksums[entry] as number).toString(16).padStart(8, "0");
    };
    setMember(types, name, Object.defineProperty(info, "checksum", { get, enumerable: true }));
  }
  for (const finish of waiting) Object.freeze(finish());
  return Object.freeze(types);
}

function namesOf({ name, id, was }: Named): Named {
  return { name, ...(id !== undefined && { id }), ...(was && { was }) };
}

/** A recursive type has no bottom to start from, so each round looks one table deeper. */
const ROUNDS = 64;

function checksumsOf({ definitions }: Model): number[] {
  let sums = definitions.map(() => 0);
  const parts = definitions.map((definition) => {
    const own =
      definition.kind === "enum"
        ? definition.members.map(({ name }) => name).sort()
        : definition.kind === "union"
          ? definition.tag
          : undefined;
    const slots = slotsOf(definition).map((slot, i) => {
      const { name, always, json, tags, type, list, nullSlot, nullItemsSlot } = slot as Slot & Record<string, unknown>;
      const place = [
        name ?? json ?? (definition.kind === "tuple" && i),
        always,
        (tags as Tag[] | undefined)?.toSorted(),
      ];
      return {
        type,
        sum: checksumOf([
          place,
          typeof type === "string" && type,
          list,
          nullSlot !== undefined,
          nullItemsSlot !== undefined,
        ]),
      };
    });
    return { own: checksumOf([definition.kind, own]), slots };
  });
  for (let round = 0; round < ROUNDS; round += 1) {
    const last = sums;
    const mixed = (sum: number, inner: number) =>
      Math.imul((sum ^ inner ^ (inner >>> 15)) + 0x9e3779b9, 0x85ebca6b) ^ (sum >>> 13);
    const spread = (sum: number) => Math.imul(sum ^ (sum >>> 16), 0xc2b2ae35);
    sums = parts.map(({ own, slots }) =>
      slots.reduce(
        (all, { type, sum }) => (all + spread(mixed(sum, typeof type === "number" ? (last[type] as number) : 0))) >>> 0,
        own,
      ),
    );
  }
  return sums;
}
