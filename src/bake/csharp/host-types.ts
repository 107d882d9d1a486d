// Decides the C# type of each type that a native or an event can have.
import { contentPathOf, itemTypeOf, type Type } from "../../runtime/format/bytecode/types.js";
import type { CSharpTypes } from "../../schema/generate/csharp/types.js";

export const VALUE = "Runtime::ScriptValue";

/** A script's type in C#, with the expressions that convert from and to a `ScriptValue`. */
export interface HostType {
  readonly name: string;
  readonly isStruct: boolean;
  fromScript(value: string): string;
  toScript(value: string): string;
}

function simple(name: string, method: string | undefined, isStruct: boolean): HostType {
  return { name, isStruct, fromScript: (it) => (method ? `${it}.${method}()` : it), toScript: (it) => it };
}

const SIMPLE_TYPES = new Map<Type, HostType>([
  ["Number", simple("double", "AsNumber", true)],
  ["Bool", simple("bool", "AsBool", true)],
  ["String", simple("string", "AsString", false)],
  ["Vec2", simple("Runtime::Vec2", "AsVec2", true)],
  ["Vec3", simple("Runtime::Vec3", "AsVec3", true)],
  ["Entity", simple("Runtime::Entity?", "AsEntity", false)],
]);

/** `depth` counts the lambdas around the conversions, which keeps the names of their variables apart. */
export function hostTypeOf(types: CSharpTypes, type: Type, depth = 1): HostType {
  const itemType = itemTypeOf(type);
  if (!itemType) return SIMPLE_TYPES.get(type) ?? assetType(types, type, depth);
  const [item, each] = [hostTypeOf(types, itemType, depth + 1), `item${depth}`];
  return {
    name: `global::System.Collections.Generic.IReadOnlyList<${item.name}>`,
    isStruct: false,
    fromScript: (it) => `${it}.AsList<${item.name}>(static ${each} => ${item.fromScript(each)})`,
    toScript: (it) => `${VALUE}.List<${item.name}>(${it}, static ${each} => ${item.toScript(each)})`,
  };
}

/** A type that the build lacks, or that has no struct of its own, stays a `ScriptValue`. */
function assetType(types: CSharpTypes, type: Type, depth: number): HostType {
  const slot = types.assetSlot(contentPathOf(type)[0] ?? "");
  const index = slot && !slot.list && typeof slot.type === "number" ? slot.type : -1;
  const view = types.model.definitions[index]?.kind === "enum" ? undefined : types.declared.get(index);
  if (!view) return simple(VALUE, undefined, true);
  const asset = `asset${depth}`;
  return {
    name: `${view}?`,
    isStruct: true,
    fromScript: (it) => `${it}.AsAsset() is { HasValue: true } ${asset} ? new ${view}(${asset}) : null`,
    toScript: (it) => `${it}?.Raw ?? ${VALUE}.Null`,
  };
}
