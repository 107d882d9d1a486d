// A `TypeInfo` describes a type to a game, through `content.types`. It leaves out how values are stored: the slots, the
// tables that wrap inner lists, and the slots that record nulls.
import type { Attributes, NumberType, Tag, VersionedName } from "../../format/model.js";

interface CommonTypeInfo {
  /** The name that the generated content.ts gives to an enum, an object, a tuple or a union. */
  readonly name?: string;
  readonly isNullable: boolean;
  /** The schema's `title`, `description`, `default`, ranges and `x-` keywords. */
  readonly annotations: Attributes;
  /** Returns a new value: the default, or else the emptiest value that has every field that it must have. */
  create(): unknown;
}

export interface FieldInfo extends VersionedName {
  readonly type: TypeInfo;
  /** Whether every value has the field, because it is required or has a default. */
  readonly isAlways: boolean;
  /** Whether some branch of the schema allows any value under this field's name. */
  readonly isLoose?: boolean;
}

export type TypeStructure =
  | { readonly kind: "any" | "boolean" | "string" }
  | { readonly kind: "number"; readonly width: NumberType }
  | { readonly kind: "enum"; readonly members: readonly VersionedName[] }
  | { readonly kind: "list"; readonly item: TypeInfo; readonly isPacked: boolean }
  | { readonly kind: "tuple"; readonly items: readonly TypeInfo[]; readonly least: number; readonly rest?: TypeInfo }
  | {
      readonly kind: "object";
      readonly fields: readonly FieldInfo[];
      /** The type of the members that are not declared fields. It is absent if the object can have none. */
      readonly rest?: TypeInfo;
      /** The patterns of the names that `rest` applies to. A member whose name matches none may hold anything. */
      readonly restPatterns?: readonly string[];
      /** Whether the schema gives undeclared members a meaning, and does not merely allow them. */
      readonly isMap: boolean;
      /** Whether the schema also allows a value that is not an object. */
      readonly isOpen: boolean;
    }
  | {
      readonly kind: "union";
      /** The field that tells the union's objects apart. A member without `tags` is chosen by the value's JSON type. */
      readonly tag?: string;
      readonly members: readonly { readonly type: TypeInfo; readonly tags?: readonly Tag[] }[];
      /** Whether the schema also allows a value that is none of the members. */
      readonly isOpen: boolean;
    };

/** The type of an asset, a field or an item. The objects of a recursive type refer to each other in a cycle. */
export type TypeInfo = CommonTypeInfo & TypeStructure;

/**
 * The type of an asset. `checksum` changes with fields, members and their types, and not with annotations, order or
 * slots.
 */
export type AssetType<Value = unknown> = { readonly checksum: string; create(): Value } & TypeInfo;

export type TypeInfoOf<Kind> = TypeInfo & { readonly kind: Kind };
