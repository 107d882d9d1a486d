// Converts script values to the plain data of a saved world, and back.

import type { TypedRegister } from "../format/bytecode/bytecode.js";
import { ANY, contentPathOf, itemTypeOf, NOTHING, type Type } from "../format/bytecode/types.js";
import type { Path } from "../format/data/paths.js";
import type { Json } from "../format/model.js";
import type { ScriptInstance } from "./entity.js";
import type { Library } from "./library.js";
import type { Machine } from "./machine.js";
import type { Registers } from "./registers.js";
import type { SavedValue, SavedVariables, WorldSnapshot } from "./save-format.js";
import { asType, ContentObject, EntityBase, List, NO_RESULT, typeOf, type Value, Vector } from "./values.js";

export function saveRegisters(machine: Machine, from: Registers, slots: Iterable<TypedRegister>): SavedVariables {
  return Array.from(slots, (slot) => [slot.name, slot.type, saveValue(machine, from.get(slot), slot.type)]);
}

function saveValue(machine: Machine, value: Value, type: Type): Json {
  if (type === ANY) return [typeOf(value), saveValue(machine, value, typeOf(value))];
  if (value instanceof Vector) return value.components.map(saveNumber);
  if (value instanceof List) return value.items.map((item) => saveValue(machine, item, itemTypeOf(type) ?? ANY));
  if (value instanceof ContentObject) return [value.key, ...value.path];
  if (value instanceof EntityBase)
    return value.exists || machine.population.isReserved(value as ScriptInstance) ? value.id : null;
  return typeof value === "number" ? saveNumber(value) : typeof value === "symbol" ? null : value;
}

/** Writes -0, the infinities and NaN as text, because JSON would lose them. */
export function saveNumber(value: number): Json {
  return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
}

/**
 * Looks up all the content that a snapshot refers to. Lazy content reads a pack only now, and that may throw, so a
 * reload calls this before it changes anything.
 */
export function readContentOf({ entities }: WorldSnapshot, library: Library): void {
  const read = ([type, json]: SavedValue): void => {
    if (json === null) return;
    const [item, [name]] = [itemTypeOf(type), contentPathOf(type)];
    if (type === ANY) read(json as SavedValue);
    else if (item) for (const each of json as Json[]) read([item, each]);
    else if (name !== undefined) library.find(name, (json as Path)[0] as string, []);
  };
  for (const entity of entities)
    for (const { variables } of [entity, ...entity.scopes, ...entity.handlers.flatMap(({ frames }) => frames)])
      for (const [, ...value] of variables) read(value);
}

/**
 * Returns undefined if the value refers to content that the build no longer has. A reference to an entity in `goneIds`
 * is restored as null.
 */
export function restoreValue(
  machine: Machine,
  [type, json]: SavedValue,
  goneIds?: ReadonlySet<string>,
): Value | undefined {
  if (type === ANY) return restoreValue(machine, json as SavedValue, goneIds);
  if (type === NOTHING) return NO_RESULT;
  if (json === null) return asType(json, type);
  if (type === "Number") return Number(json);
  if (type === "Entity") return goneIds?.has(json as string) ? null : machine.population.getOrReserve(json as string);
  if (type === "Vec2" || type === "Vec3") return asType(new Vector((json as Json[]).map(Number)), type);
  const item = itemTypeOf(type);
  const items = item && (json as Json[]).map((each) => restoreValue(machine, [item, each], goneIds));
  if (items) return items.every((each) => each !== undefined) ? new List(items) : undefined;
  const [name] = contentPathOf(type);
  if (name === undefined) return asType(json as Value, type);
  const [key, ...path] = json as Path;
  return machine.library.find(name, key as string, path);
}
