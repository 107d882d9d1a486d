// The type model says where each value lies in a pack. Builds and saves store it as JSON, so the members of these types
// are part of the stored format.

export type Json = null | boolean | number | string | readonly Json[] | { readonly [name: string]: Json };
export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

/** `integer` is 64 bits wide but loads as a number; `int64` and `uint64` load as bigints. */
export type IntegerType = "int8" | "uint8" | "int16" | "uint16" | "int32" | "uint32" | "integer" | "int64" | "uint64";
export type NumberType = IntegerType | "float" | "number";

/** A built-in type, or an index into `Model.definitions`. `value` holds any JSON. */
export type TypeRef = NumberType | "boolean" | "string" | "value" | number;

/** A schema's annotations and ranges, by keyword. */
export type Attributes = { readonly [keyword: string]: Json };

/** The attribute that holds a `BranchReference`, on a slot that has `x-ref` in only some of its schema's branches. */
export const BRANCH_REFERENCE = "x-ref-in-branch";

/** The attribute that is true beside an `x-ref` whose value may name no asset of the build. */
export const MAY_DANGLE = "x-ref-may-dangle";

/** A value is a key if one of `types` has that key, and `except` does not list it. */
export type BranchReference = { readonly types: readonly string[]; readonly except: readonly string[] };

/** One field of a FlatBuffers table. FlatBuffers has no null, so a nullable value has further slots to record it. */
export interface Slot {
  readonly slot: number;
  readonly type: TypeRef;
  /** Present if the slot is a vector of `type`. A packed vector loads as a typed array. */
  readonly list?: "plain" | "packed";
  /** The slot of a boolean that is set when the value is null. */
  readonly nullSlot?: number;
  /**
   * The slot of a vector that lists the indexes of null items. In the list itself, those items are stored as blanks.
   */
  readonly nullItemsSlot?: number;
  readonly attributes?: Attributes;
  readonly itemAttributes?: Attributes;
}

/** The name of a field or of an enum's member, with the ids that identify it across versions of the schema. */
export interface VersionedName {
  readonly name: string;
  /** The id, if it differs from the name. It does when another field or member had this name before. */
  readonly id?: string | undefined;
  /** The ids from before each rename, the oldest first. */
  readonly was?: readonly string[] | undefined;
}

export interface Field extends Slot, VersionedName {
  /** Present if the field is required or has a default, so that every value has it. */
  readonly always?: true;
  /**
   * Present if another branch of the schema allows anything under this name. A value that does not fit goes to
   * `extras`.
   */
  readonly loose?: true;
}

export type Tag = string | number | boolean;

export interface UnionMember extends Slot {
  readonly json: JsonType;
  readonly tags?: readonly Tag[];
}

export interface EnumDefinition {
  readonly kind: "enum";
  readonly name: string;
  readonly members: readonly (VersionedName & { readonly number: number })[];
}

export interface ObjectDefinition {
  readonly kind: "object";
  readonly name: string;
  readonly fields: readonly Field[];
  /** The slot for undeclared members, which is a vector of entries. */
  readonly extras?: Slot;
  /** Present if the schema gives undeclared members a meaning, and does not merely allow them. */
  readonly map?: true;
  /** The slot for a value that is not an object, which a schema without `type` allows. */
  readonly other?: Slot;
}

/** A key, in slot 0, and its value: an asset in a pack, or a member of a map. */
export interface EntryDefinition {
  readonly kind: "entry";
  readonly name: string;
  readonly value: Slot;
  /** The slot for the value of a key that matches none of the patterns. */
  readonly other?: Slot & { readonly patterns: readonly string[] };
}

/** A tuple. With no `items`, it is the table that wraps a list inside a list, since FlatBuffers cannot nest vectors. */
export interface TupleDefinition {
  readonly kind: "tuple";
  readonly name: string;
  readonly items: readonly Slot[];
  readonly rest?: Slot;
  /** How many of `items` every value has. */
  readonly least?: number;
}

export interface UnionDefinition {
  readonly kind: "union";
  readonly name: string;
  /** The field that tells the object members apart. */
  readonly tag?: string;
  readonly members: readonly UnionMember[];
  /** The slot for a value that is none of the members. */
  readonly other?: Slot;
}

export type TableDefinition = ObjectDefinition | EntryDefinition | TupleDefinition | UnionDefinition;
export type Definition = EnumDefinition | TableDefinition;

export interface Model {
  /** Each asset type, with the index of its entry's definition. */
  readonly types: readonly { readonly name: string; readonly entry: number; readonly isBytecode?: true }[];
  readonly definitions: readonly Definition[];
}

export const KEY_SLOT: Slot = { slot: 0, type: "string" };

/**
 * The slots of the `Value` table, which holds any JSON. A table with no slot set is null. `members` holds entries whose
 * value is `VALUE_OF_MEMBER`.
 */
export const VALUE_SLOTS = {
  boolean: { slot: 0, type: "boolean" },
  number: { slot: 1, type: "number" },
  string: { slot: 2, type: "string" },
  items: { slot: 3, type: "value", list: "plain" },
  members: { slot: 4, type: "value", list: "plain" },
  int64: { slot: 5, type: "int64" },
  uint64: { slot: 6, type: "uint64" },
} as const satisfies Record<string, Slot>;

export const VALUE_OF_MEMBER: Slot = { slot: 1, type: "value" };

/** Sources nest 256 levels at most, and a level takes up to three tables. */
export const MAX_TABLE_DEPTH = 1024;

export function definitionAt(model: Model, index: number): Definition {
  const definition = model.definitions[index];
  if (!definition) throw new RangeError(`the type model has no definition ${index}`);
  return definition;
}

/** Returns the definition of `type` if it is an enum. */
export function enumOf(model: Model, type: TypeRef): EnumDefinition | undefined {
  const definition = typeof type === "number" ? definitionAt(model, type) : undefined;
  return definition?.kind === "enum" ? definition : undefined;
}

/** Returns a definition's slots, apart from those that only record nulls. */
export function slotsOf(definition: Definition): Slot[] {
  const present = (...slots: (Slot | undefined)[]) => slots.filter((slot) => !!slot);
  switch (definition.kind) {
    case "enum":
      return [];
    case "object":
      return present(...definition.fields, definition.extras, definition.other);
    case "entry":
      return present(definition.value, definition.other);
    case "tuple":
      return present(...definition.items, definition.rest);
    case "union":
      return present(...definition.members, definition.other);
  }
}

/**
 * Returns a model with only the types `roots` and the definitions that they use, renumbered. `classes` has a number for
 * each definition, and definitions with the same number are merged into one.
 */
export function partOfModel(model: Model, roots: Model["types"], classes = [...model.definitions.keys()]): Model {
  const numbers = new Map<number | undefined, number>();
  const reached: Definition[] = [];
  const reach = (index: number) => {
    if (!numbers.has(classes[index])) numbers.set(classes[index], reached.push(definitionAt(model, index)) - 1);
    return numbers.get(classes[index]) as number;
  };
  const types = roots.map(({ name, entry }) => ({ name, entry: reach(entry) }));
  const definitions: Definition[] = [];
  for (const definition of reached) definitions.push(renumberDefinition(definition, reach));
  return { types, definitions };
}

/** Returns a copy of a definition in which each index of another definition has gone through `renumber`. */
export function renumberDefinition(definition: Definition, renumber: (type: number) => number): Definition {
  return mapSlots(definition, (slot) =>
    typeof slot.type === "number" ? { ...slot, type: renumber(slot.type) } : slot,
  );
}

/** Returns a definition whose slots have gone through `change`, in the order of `slotsOf`. */
export function mapSlots(definition: Definition, change: <Changed extends Slot>(slot: Changed) => Changed): Definition {
  const ifAny = <Changed extends Slot>(slot: Changed | undefined) => slot && change(slot);
  switch (definition.kind) {
    case "enum":
      return definition;
    case "object": {
      const { fields, extras, other } = definition;
      return { ...definition, fields: fields.map(change), extras: ifAny(extras), other: ifAny(other) };
    }
    case "entry":
      return { ...definition, value: change(definition.value), other: ifAny(definition.other) };
    case "tuple":
      return { ...definition, items: definition.items.map(change), rest: ifAny(definition.rest) };
    case "union":
      return { ...definition, members: definition.members.map(change), other: ifAny(definition.other) };
  }
}

/** Returns a copy of the model without annotations, which encoding and decoding do not need. */
export function withoutAttributes(model: Model): Model {
  const bare = <Bare extends Slot>(slot: Bare): Bare =>
    slot.attributes || slot.itemAttributes ? { ...slot, attributes: undefined, itemAttributes: undefined } : slot;
  return { ...model, definitions: model.definitions.map((definition) => mapSlots(definition, bare)) };
}
