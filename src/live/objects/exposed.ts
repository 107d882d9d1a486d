// One of the game's own objects, read and written by its type's reflection.

import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { innerType, variantOf } from "../../runtime/loader/evolution/convert.js";
import type { TypeInfo } from "../../runtime/loader/evolution/reflection.js";
import { areEqual } from "../../tree/handle.js";

/** Something in the game that tools can see. Paths and values are checked against its type before they come here. */
export interface LiveObject {
  read(type: TypeInfo): unknown;
  /** `before` is what `read` gave there. */
  write(path: Path, value: unknown, before: unknown): void;
  call(path: Path, args: unknown): unknown;
}

/** An object that the schema leaves open may lead to the whole game. */
const DEEPEST_UNTYPED = 6;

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
    put(owner as object, step, value, before);
  }

  call(path: Path, args: unknown): unknown {
    const owner = path.slice(0, -1).reduce(memberOf, this.object);
    const method = memberOf(owner, path.at(-1) as string);
    if (typeof method !== "function") throw new TypeError(`the game's object has no method ${path.at(-1)}`);
    return method.call(owner, args);
  }
}

/** A class's getters and methods count, but not what every object has. */
function memberOf(owner: unknown, step: string | number): unknown {
  if (Object(owner) !== owner) return undefined;
  if (owner instanceof Map) return owner.get(keyIn(owner, step));
  if (owner instanceof Set) return [...owner][Number(step)];
  return step in Object.prototype && !Object.hasOwn(owner as object, step) ? undefined : (owner as Members)[step];
}

/** A map's keys may be numbers. */
function keyIn(map: ReadonlyMap<unknown, unknown>, step: string | number): string | number {
  const [first] = map.keys();
  return typeof first === "number" && String(Number(step)) === String(step) ? Number(step) : String(step);
}

function put(owner: object, step: string | number, given: unknown, before: unknown): void {
  if (Object.isFrozen(owner)) throw new TypeError("this is frozen in the game, as assets are");
  const old = memberOf(owner, step);
  const value = refilled(old, given, before);
  if (value === old && Object(old) === old) return;
  if (owner instanceof Set) refilled(owner, [...owner].with(Number(step), value), undefined);
  else if (owner instanceof Map && value === undefined) owner.delete(keyIn(owner, step));
  else if (owner instanceof Map) owner.set(keyIn(owner, step), value);
  else if (value === undefined && Object.hasOwn(owner, step)) delete (owner as Members)[step];
  else setMember(owner as Members, String(step), value);
}

/** The game may hold on to its lists, maps and instances, so they are filled, and replaced only if they must be. */
function refilled(old: unknown, value: unknown, before: unknown): unknown {
  if (Object(old) !== old || Object(value) !== value || (!ArrayBuffer.isView(old) && Object.isFrozen(old)))
    return value;
  if (isMembers(value)) {
    if (!isMembers(old) || old instanceof Set) return value;
    for (const name of new Set([...Object.keys(Object(before)), ...Object.keys(value)]))
      if (!areEqual(childOf(before, name), childOf(value, name)))
        put(old, name, childOf(value, name), childOf(before, name));
    return old;
  }
  const items = Array.from(value as unknown[]);
  if (ArrayBuffer.isView(old)) {
    const typed = old as Float64Array;
    if (typed.length !== items.length) return (typed.constructor as Float64ArrayConstructor).from(items as number[]);
    typed.set(items as number[]);
  } else if (Array.isArray(old) || old instanceof Set) {
    const kept = withOwnItems([...old], items, Array.isArray(before) ? before : []);
    if (old instanceof Set) old.clear();
    else old.length = 0;
    for (const item of kept) old instanceof Set ? old.add(item) : old.push(item);
  } else {
    return value;
  }
  return old;
}

/** An item that is as it was stays the game's own object, wherever it has moved. One that has changed is refilled. */
function withOwnItems(own: readonly unknown[], items: readonly unknown[], before: readonly unknown[]): unknown[] {
  const free = new Set(before.keys());
  const places = items.map((item) => [...free].find((at) => areEqual(before[at], item) && free.delete(at)));
  return places.map((at, i) =>
    at !== undefined ? own[at] : free.has(i) ? refilled(own[i], items[i], before[i]) : items[i],
  );
}

/** Only what the type declares is read. A getter that throws counts as absent. */
export function plainOf(value: unknown, given?: TypeInfo, around: readonly unknown[] = [], untyped = 0): unknown {
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  const type = variantOf(given, value instanceof Set ? [] : value);
  const isTyped = !!type && type.kind !== "any";
  if (around.includes(value) || untyped > DEEPEST_UNTYPED) return undefined;
  const inner = (step: string | number, read: () => unknown) => {
    try {
      return plainOf(read(), innerType(type, value, step), [...around, value], isTyped ? 0 : untyped + 1);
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
