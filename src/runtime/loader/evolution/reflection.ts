// `reflect` turns a stored type model into the `TypeInfo` objects that games and tools read.
import { setMember } from "../../format/data/members.js";
import {
  type Definition,
  definitionAt,
  type EntryDefinition,
  type Model,
  type Slot,
  type VersionedName,
} from "../../format/model.js";
import { createValue } from "./create.js";
import { checksumsOf } from "./type-checksums.js";
import type { AssetType, TypeInfo, TypeStructure } from "./type-info.js";

export type { TypeInfo };

/** Describes each asset type of the model, apart from bytecode. */
export function reflect(model: Model): Readonly<Record<string, AssetType>> {
  const infos = new Map<Slot, TypeInfo>();
  // Each info is created empty and filled in later, because a recursive type refers to its own info.
  const unfinished: (() => void)[] = [];
  const infoOf = (slot: Slot): TypeInfo => {
    const existing = infos.get(slot);
    if (existing) return existing;
    const info = {
      kind: "any",
      isNullable: slot.nullSlot !== undefined,
      annotations: slot.attributes ?? {},
    } as TypeInfo;
    Object.defineProperty(info, "create", { value: () => createValue(info) });
    infos.set(slot, info);
    unfinished.push(() => Object.assign(info, structureOf(slot)));
    return info;
  };
  const itemOf = ({ slot, type, nullItemsSlot, itemAttributes }: Slot) =>
    infoOf({ slot, type, nullSlot: nullItemsSlot, attributes: itemAttributes });
  const structures = new Map<Definition, TypeStructure & { name?: string }>();
  const structureOf = (slot: Slot): TypeStructure => {
    const { type, list } = slot;
    if (list) return { kind: "list", item: itemOf(slot), isPacked: list === "packed" };
    if (type === "boolean" || type === "string") return { kind: type };
    if (typeof type === "string") return type === "value" ? { kind: "any" } : { kind: "number", width: type };
    const definition = definitionAt(model, type);
    const structure = structures.get(definition) ?? structureOfDefinition(definition);
    structures.set(definition, structure);
    return structure;
  };
  const structureOfDefinition = (definition: Definition): TypeStructure & { name?: string } => {
    const { name } = definition;
    switch (definition.kind) {
      case "enum":
        return { kind: "enum", name, members: definition.members.map(namesOf) };
      case "entry":
        return { kind: "any" };
      case "tuple": {
        const { items, rest, least = 0 } = definition;
        if (rest && items.length === 0) return structureOf(rest);
        return { kind: "tuple", name, items: items.map(infoOf), least, ...(rest && { rest: itemOf(rest) }) };
      }
      case "union": {
        const { tag, members, other } = definition;
        const memberInfos = members.map((member) => ({
          type: infoOf(member),
          ...(member.tags && { tags: member.tags }),
        }));
        return { kind: "union", name, ...(tag !== undefined && { tag }), members: memberInfos, isOpen: !!other };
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
  // Filling in one info may append others to the list, and this loop reaches those too.
  for (const finish of unfinished) Object.freeze(finish());
  return Object.freeze(types);
}

function namesOf({ name, id, was }: VersionedName): VersionedName {
  return { name, ...(id !== undefined && { id }), ...(was && { was }) };
}
