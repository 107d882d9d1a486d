// `ExposedObject` lets tools read and change one of the game's own objects, guided by the type that it was exposed as.
// The object may use classes, getters, Maps, Sets and typed arrays, while tools see only plain data.

import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { innerType, variantOf } from "../../runtime/loader/evolution/convert.js";
import type { TypeInfo } from "../../runtime/loader/evolution/type-info.js";
import { areEqual } from "../../tree/handle.js";

/** Something in the game that tools can see. The caller checks paths and values against the object's type. */
export interface LiveObject {
  read(type: TypeInfo): unknown;
  /** Sets the value at `path`. `before` is the value that `read` gave at that path. */
  write(path: Path, value: unknown, before: unknown): void;
  call(path: Path, args: unknown): unknown;
}

/** Reading stops at this depth where the schema gives no type, since such an object may lead to the whole game. */
const MAX_UNTYPED_DEPTH = 6;

export function isMethod(type: TypeInfo | undefined): boolean {
  return type?.annotations["x-method"] === true;
}

export class ExposedObject implements LiveObject {
  constructor(private readonly object: object) {}

  read(type: TypeInfo): unknown {
    return plainOf(this.object, type);
  }

  write(path: Path, value: unknown, before: unknown): void {
    const step = path.at(-1);
    if (step === undefined) throw new TypeError("an object is changed one field at a time");
    const owner = path.slice(0, -1).reduce(memberOf, this.object);
    if (Object(owner) !== owner) throw new TypeError(`${path.at(-2)} is absent; set it whole`);
    writeMember(owner as object, step, value, before);
  }

  call(path: Path, args: unknown): unknown {
    const owner = path.slice(0, -1).reduce(memberOf, this.object);
    const method = memberOf(owner, path.at(-1) as string);
    if (typeof method !== "function") throw new TypeError(`the game's object has no method ${path.at(-1)}`);
    return method.call(owner, args);
  }
}

/** Reads a member. A class's getters and methods count, but those of `Object.prototype` do not. */
function memberOf(owner: unknown, step: string | number): unknown {
  if (Object(owner) !== owner) return undefined;
  if (owner instanceof Map) return owner.get(keyIn(owner, step));
  if (owner instanceof Set) return [...owner][Number(step)];
  return step in Object.prototype && !Object.hasOwn(owner as object, step) ? undefined : (owner as Members)[step];
}

/** Returns the Map key for a step of a path: a number if the Map's first key is one, and otherwise text. */
function keyIn(map: ReadonlyMap<unknown, unknown>, step: string | number): string | number {
  const [first] = map.keys();
  return typeof first === "number" && String(Number(step)) === String(step) ? Number(step) : String(step);
}

function writeMember(owner: object, step: string | number, given: unknown, before: unknown): void {
  if (Object.isFrozen(owner)) throw new TypeError("this is frozen in the game, as assets are");
  const old = memberOf(owner, step);
  const value = updateInPlace(old, given, before);
  if (value === old && Object(old) === old) return;
  if (owner instanceof Set) updateInPlace(owner, [...owner].with(Number(step), value), undefined);
  else if (owner instanceof Map && value === undefined) owner.delete(keyIn(owner, step));
  else if (owner instanceof Map) owner.set(keyIn(owner, step), value);
  else if (value === undefined && Object.hasOwn(owner, step)) delete (owner as Members)[step];
  else setMember(owner as Members, String(step), value);
}

/**
 * Makes `old` hold `value` and returns `old`, or returns a replacement if it cannot. Updating in place matters because
 * the game may hold references to its lists, maps and instances.
 */
function updateInPlace(old: unknown, value: unknown, before: unknown): unknown {
  if (Object(old) !== old || Object(value) !== value || (!ArrayBuffer.isView(old) && Object.isFrozen(old)))
    return value;
  if (isMembers(value)) {
    if (!isMembers(old) || old instanceof Set) return value;
    for (const name of new Set([...Object.keys(Object(before)), ...Object.keys(value)]))
      if (!areEqual(childOf(before, name), childOf(value, name)))
        writeMember(old, name, childOf(value, name), childOf(before, name));
    return old;
  }
  const items = Array.from(value as unknown[]);
  if (ArrayBuffer.isView(old)) {
    const typed = old as Float64Array;
    if (typed.length !== items.length) return (typed.constructor as Float64ArrayConstructor).from(items as number[]);
    typed.set(items as number[]);
  } else if (Array.isArray(old) || old instanceof Set) {
    const kept = reuseItems([...old], items, Array.isArray(before) ? before : []);
    if (old instanceof Set) old.clear();
    else old.length = 0;
    for (const item of kept) old instanceof Set ? old.add(item) : old.push(item);
  } else {
    return value;
  }
  return old;
}

/**
 * Returns a list's new items. An unchanged item stays the game's own object, even if it has moved. A changed item is
 * updated in place, if the object at its index is not used elsewhere.
 */
function reuseItems(own: readonly unknown[], items: readonly unknown[], before: readonly unknown[]): unknown[] {
  const free = new Set(before.keys());
  const oldIndexes = items.map((item) => [...free].find((at) => areEqual(before[at], item) && free.delete(at)));
  return oldIndexes.map((at, i) =>
    at !== undefined ? own[at] : free.has(i) ? updateInPlace(own[i], items[i], before[i]) : items[i],
  );
}

/**
 * Copies a value of the game's as plain data. Where there is a type, only what it declares is read. A getter that
 * throws, or a reference back to an enclosing object, counts as absent.
 */
export function plainOf(
  value: unknown,
  given?: TypeInfo,
  enclosing: readonly unknown[] = [],
  untypedDepth = 0,
): unknown {
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  const type = variantOf(given, value instanceof Set ? [] : value);
  const isTyped = !!type && type.kind !== "any";
  if (enclosing.includes(value) || untypedDepth > MAX_UNTYPED_DEPTH) return undefined;
  const inner = (step: string | number, read: () => unknown) => {
    try {
      return plainOf(read(), innerType(type, value, step), [...enclosing, value], isTyped ? 0 : untypedDepth + 1);
    } catch {
      return undefined;
    }
  };
  if (value instanceof Set || !isMembers(value))
    return Array.from(value as Iterable<unknown>, (item, i) => inner(i, () => item) ?? null);
  const fields = type?.kind === "object" ? type.fields : [];
  const own = value instanceof Map ? Array.from(value.keys(), String) : Object.keys(value);
  const others = !isTyped || (type.kind === "object" && type.isMap) ? own : [];
  const names = new Set([...fields.filter((field) => !isMethod(field.type)).map(({ name }) => name), ...others]);
  const members = Array.from(names, (name) => [name, inner(name, () => memberOf(value, name))] as const);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}
