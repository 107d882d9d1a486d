// The type model: where each value lies in a pack. A build stores it as JSON, so it is part of the format.

export type Json = null | boolean | number | string | readonly Json[] | { readonly [name: string]: Json };
export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

/** `integer` is 64 bits wide but loads as a number; `int64` and `uint64` load as bigints. */
export type IntegerType = "int8" | "uint8" | "int16" | "uint16" | "int32" | "uint32" | "integer" | "int64" | "uint64";
export type NumberType = IntegerType | "float" | "number";

/** A built-in type, or an index into `Model.definitions`. `value` holds any JSON. */
export type TypeRef = NumberType | "boolean" | "string" | "value" | number;

/** A schema's annotations and ranges, by keyword. */
export type Attributes = { readonly [keyword: string]: Json };

/** The attribute of a place where `x-ref` holds in only some of the schema's branches. */
export const BRANCH_REFERENCE = "x-ref-in-branch";

/** A value is a key if one of `types` has that key, and `except` does not list it. */
export type BranchReference = { readonly types: readonly string[]; readonly except: readonly string[] };

/** One place in a table, with the companions that record its nulls. */
export interface Slot {
  readonly slot: number;
  readonly type: TypeRef;
  /** The slot is a vector of `type`. A packed one loads as a typed array. */
  readonly list?: "plain" | "packed";
  /** A boolean that is set when the value is null. */
  readonly nullSlot?: number;
  /** A vector of the indexes of null items, which hold blanks in the vector itself. */
  readonly nullItemsSlot?: number;
  readonly attributes?: Attributes;
  readonly itemAttributes?: Attributes;
}

/** A field, or a member of an enum. */
export interface Named {
  readonly name: string;
  /** What it is known by across versions, if that is not its name: as when another had that name before. */
  readonly id?: string | undefined;
  /** Its former ids, the oldest first. */
  readonly was?: readonly string[] | undefined;
}

export interface Field extends Slot, Named {
  /** Required or defaulted, so every asset has it. */
  readonly always?: true;
  /** Another branch of the schema allows anything under this name. What does not fit goes to `extras`. */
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
  readonly members: readonly (Named & { readonly number: number })[];
}

export interface ObjectDefinition {
  readonly kind: "object";
  readonly name: string;
  readonly fields: readonly Field[];
  /** Undeclared members, as a vector of entries. */
  readonly extras?: Slot;
  /** The schema gives a meaning to undeclared members, and does not merely let them pass. */
  readonly map?: true;
  /** The whole value, where a schema without `type` lets it be something other than an object. */
  readonly other?: Slot;
}

/** A key, in slot 0, and its value: an asset in a pack, or a member of a map. */
export interface EntryDefinition {
  readonly kind: "entry";
  readonly name: string;
  readonly value: Slot;
  /** Takes the value of a key that matches none of the patterns. */
  readonly other?: Slot & { readonly patterns: readonly string[] };
}

/** A tuple; with no `items`, the wrapper that a list needs inside another list. */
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
  /** Takes what no member does. */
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

/** The `Value` table. With no slot set, it is null. `members` holds entries whose value is `VALUE_OF_MEMBER`. */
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

/** The members of `type`, if it is an enum. */
export function enumOf(model: Model, type: TypeRef): EnumDefinition | undefined {
  const definition = typeof type === "number" ? definitionAt(model, type) : undefined;
  return definition?.kind === "enum" ? definition : undefined;
}

/** A definition's slots, companions aside. */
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

/** What some of the types reach. Definitions of one class count as one. */
export function partOfModel(model: Model, roots: Model["types"], classes = [...model.definitions.keys()]): Model {
  const numbers = new Map<number | undefined, number>();
  const reached: Definition[] = [];
  const reach = (index: number) => {
    if (!numbers.has(classes[index])) numbers.set(classes[index], reached.push(definitionAt(model, index)) - 1);
    return numbers.get(classes[index]) as number;
  };
  const types = roots.map(({ name, entry }) => ({ name, entry: reach(entry) }));
  const definitions: Definition[] = [];
  for (const definition of reached) definitions.push(renumbered(definition, reach));
  return { types, definitions };
}

export function renumbered(definition: Definition, renumber: (type: number) => number): Definition {
  const copy = JSON.parse(JSON.stringify(definition)) as Definition;
  for (const slot of slotsOf(copy))
    if (typeof slot.type === "number") Object.assign(slot, { type: renumber(slot.type) });
  return copy;
}

/** All that reading needs. */
export function withoutAttributes(model: Model): Model {
  return JSON.parse(
    JSON.stringify(model, (name, value) => (name === "attributes" || name === "itemAttributes" ? undefined : value)),
  );
}
