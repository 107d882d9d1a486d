// Decides the C# type of each slot of a model, and the expression that reads it from the runtime's `ContentValue`.
import {
  type Attributes,
  BRANCH_REFERENCE,
  type BranchReference,
  type Definition,
  definitionAt,
  type EntryDefinition,
  type Model,
  type NumberType,
  type Slot,
  type TypeRef,
} from "../../../runtime/format/model.js";
import { NameScope, pascalCase } from "./syntax.js";

/** The types that any generated file may declare, and members whose names no type can share. */
const FIXED_NAMES = [
  "GameContent",
  "EnumNames",
  "ToName",
  "Raw",
  "ToNatives",
  "IScriptHost",
  "ScriptHost",
  "ScriptEvents",
];

export interface CSharpType {
  readonly name: string;
  /** Returns the expression that reads this type from `value`, an expression for a `ContentValue`. */
  read(value: string): string;
}

/** A struct for the keys of some asset types. `except` is set if the schema also allows text that is no key. */
export interface ReferenceType {
  readonly name: string;
  readonly targets: readonly string[];
  readonly except: readonly string[] | undefined;
}

function scalar(name: string, method: string, isNarrower = false): CSharpType {
  return { name, read: (value) => `${isNarrower ? `(${name})` : ""}${value}.${method}()` };
}

/** A struct that wraps the value. `more` are its constructor's further arguments. */
function wrapper(name: string, ...more: string[]): CSharpType {
  return { name, read: (value) => `new ${name}(${[value, ...more].join(", ")})` };
}

const SCALARS: Readonly<Record<NumberType | "boolean" | "string", CSharpType>> = {
  boolean: scalar("bool", "AsBoolean"),
  string: scalar("string", "AsString"),
  int8: scalar("sbyte", "AsInt32", true),
  uint8: scalar("byte", "AsInt32", true),
  int16: scalar("short", "AsInt32", true),
  uint16: scalar("ushort", "AsInt32", true),
  int32: scalar("int", "AsInt32"),
  uint32: scalar("uint", "AsInt64", true),
  integer: scalar("long", "AsInt64"),
  int64: scalar("long", "AsInt64"),
  uint64: scalar("ulong", "AsUInt64"),
  float: scalar("float", "AsSingle"),
  number: scalar("double", "AsDouble"),
};

/** A `ContentValue` can itself be absent or null, so it is never made nullable. */
export const FREE_VALUE: CSharpType = { name: "Runtime::ContentValue", read: (value) => value };

export class CSharpTypes {
  readonly scope = new NameScope(FIXED_NAMES);
  /** The name of each definition that needs a declaration, by its index. */
  readonly declared = new Map<number, string>();
  /** The reference types that have been asked for so far. */
  readonly references = new Map<string, ReferenceType>();

  constructor(readonly model: Model) {
    for (const [index, definition] of model.definitions.entries())
      if (this.needsDeclaration(definition)) this.declared.set(index, this.scope.take(pascalCase(definition.name)));
  }

  /** Returns the slot that holds the assets of a type, or undefined if the build lacks the type. */
  assetSlot(type: string): Slot | undefined {
    const entry = this.model.types.find(({ name }) => name === type)?.entry;
    return entry === undefined ? undefined : this.entry(entry).value;
  }

  /** `depth` counts the lambdas around the expression, which keeps the names of their variables apart. */
  ofSlot(slot: Slot, depth = 0): CSharpType {
    const type = slot.list ? this.ofList(slot, depth) : this.ofOne(slot.type, slot.attributes, depth);
    return slot.nullSlot === undefined ? type : optional(type, depth);
  }

  /** Returns the type of a list's items. The first `skipped` are left out, since a tuple gives them other types. */
  ofList({ type, list, nullItemsSlot, itemAttributes }: Slot, depth = 0, skipped = 0): CSharpType {
    if (list === "packed") return wrapper(`Runtime::PackedList<${numberTypeOf(type)}>`);
    const one = this.ofOne(type, itemAttributes, depth + 1);
    const item = nullItemsSlot === undefined ? one : optional(one, depth + 1);
    return wrapper(`Runtime::ListView<${item.name}>`, lambda(item, depth + 1), ...(skipped > 0 ? [`${skipped}`] : []));
  }

  /** Returns the type of an object's undeclared members. */
  ofMap(extras: Slot, depth = 0): CSharpType {
    const item = this.ofSlot(this.entry(extras.type).value, depth + 1);
    return wrapper(`Runtime::MapView<${item.name}>`, lambda(item, depth + 1));
  }

  private ofOne(type: TypeRef, attributes: Attributes | undefined, depth: number): CSharpType {
    if (type === "value") return FREE_VALUE;
    const reference = this.referenceName(type, attributes);
    if (reference) return wrapper(reference);
    if (type === "string" && attributes?.["x-file"] !== undefined) return wrapper("Runtime::FileRef");
    if (typeof type === "string") return SCALARS[type];

    const definition = definitionAt(this.model, type);
    const name = this.declared.get(type);
    if (definition.kind === "enum") return name ? { name, read: (it) => `(${name})${it}.EnumNumber` } : SCALARS.string;
    if (name) return wrapper(name);
    if (definition.kind === "object") return this.ofMap(definition.extras as Slot, depth);
    return this.ofList(this.wrappedSlot(definition) as Slot, depth);
  }

  private referenceName(type: TypeRef, attributes: Attributes | undefined): string | undefined {
    if (typeof type === "number" && definitionAt(this.model, type).kind !== "enum") return undefined;
    const inBranch = attributes?.[BRANCH_REFERENCE] as BranchReference | undefined;
    const named = inBranch?.types ?? ([attributes?.["x-ref"] ?? []].flat() as string[]);
    const targets = [...new Set(named)].filter((target) => this.assetSlot(target));
    if (targets.length === 0) return undefined;
    const identity = JSON.stringify([targets, inBranch?.except]);
    if (!this.references.has(identity)) {
      const name = this.scope.take(`${pascalCase(targets.join(" or "))}${inBranch ? "OrText" : "Ref"}`);
      this.references.set(identity, { name, targets, except: inBranch?.except });
    }
    return this.references.get(identity)?.name;
  }

  private entry(type: TypeRef): EntryDefinition {
    return definitionAt(this.model, type as number) as EntryDefinition;
  }

  /** Returns the slot of the items, if the definition is only a list inside a list, or a map with no fields. */
  private wrappedSlot(definition: Definition): Slot | undefined {
    if (definition.kind === "tuple") return definition.items.length === 0 ? definition.rest : undefined;
    if (definition.kind !== "object") return undefined;
    const { map, extras, fields, other } = definition;
    return map && extras && fields.length === 0 && !other ? this.entry(extras.type).value : undefined;
  }

  /** A constant is a string. A plain list or map is a generic type, unless it holds itself and so needs a name. */
  private needsDeclaration(definition: Definition): boolean {
    if (definition.kind === "entry") return false;
    if (definition.kind === "enum") return definition.members.length !== 1;
    const inner = new Set<Definition>();
    for (let slot = this.wrappedSlot(definition); typeof slot?.type === "number"; ) {
      const next = definitionAt(this.model, slot.type);
      slot = inner.has(next) ? undefined : this.wrappedSlot(next);
      inner.add(next);
    }
    return inner.has(definition) || !this.wrappedSlot(definition);
  }
}

export function numberTypeOf(type: TypeRef): string {
  return SCALARS[type as NumberType].name;
}

/** Returns the lambda that reads an item. It is static, so the compiler makes its delegate only once. */
export function lambda(type: CSharpType, depth: number): string {
  const item = numbered("item", depth);
  return `static ${item} => ${type.read(item)}`;
}

/** Returns the type that is null where the value is absent or null. */
export function optional(type: CSharpType, depth = 0): CSharpType {
  if (type === FREE_VALUE || type.name.endsWith("?")) return type;
  const found = numbered("found", depth + 1);
  return { name: `${type.name}?`, read: (it) => `${it} is { HasValue: true } ${found} ? ${type.read(found)} : null` };
}

function numbered(name: string, depth: number): string {
  return depth > 1 ? `${name}${depth}` : name;
}
