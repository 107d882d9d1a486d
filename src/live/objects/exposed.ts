// One of the game's own objects, read and written by its type's reflection.
import { innerType, variantOf } from "../../runtime/evolution/convert.js";
import type { TypeInfo } from "../../runtime/evolution/reflection.js";
import { isMembers, type Members, type Path, setMember } from "../../runtime/values.js";

/** Something in the game that tools can see. Paths and values are checked against its type before they come here. */
export interface Subject {
  read(type: TypeInfo): unknown;
  write(path: Path, value: unknown): void;
  call(path: Path, args: unknown): unknown;
}

/** An object that the schema leaves open may lead to the whole game. */
const DEEPEST_UNTYPED = 6;

export function isMethod(type: TypeInfo | undefined): boolean {
  return type?.annotations["x-method"] === true;
}

export class ExposedObject implements Subject {
  constructor(private readonly object: object) {}

  read(type: TypeInfo): unknown {
    return plainOf(this.object, type);
  }

  write(path: Path, value: unknown): void {
    const step = path.at(-1);
    if (step === undefined) throw new TypeError("an object is changed one field at a time");
    const owner = path.slice(0, -1).reduce(memberOf, this.object);
    if (Object(owner) !== owner) throw new TypeError(`${path.at(-2)} is absent; set it whole`);
    put(owner as object, step, value);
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
  if (owner instanceof Map) return owner.get(String(step));
  if (owner instanceof Set) return [...owner][Number(step)];
  return step in Object.prototype && !Object.hasOwn(owner as object, step) ? undefined : (owner as Members)[step];
}

/** The game may hold on to its lists, maps and instances, so they are filled and not replaced. */
function put(owner: object, step: string | number, value: unknown): void {
  if (Object.isFrozen(owner)) throw new TypeError("this is frozen in the game, as assets are");
  const old = memberOf(owner, step);
  if (Object(old) === old && !Object.isFrozen(old) && refill(old as object, value)) return;
  if (owner instanceof Set) refill(owner, [...owner].with(Number(step), value));
  else if (owner instanceof Map && value === undefined) owner.delete(String(step));
  else if (owner instanceof Map) owner.set(String(step), value);
  else if (value === undefined && Object.hasOwn(owner, step)) delete (owner as Members)[step];
  else setMember(owner as Members, String(step), value);
}

function refill(old: object, value: unknown): boolean {
  if (old instanceof Set && Array.isArray(value)) {
    old.clear();
    for (const item of value) old.add(item);
  } else if (old instanceof Map && isMembers(value)) {
    for (const name of new Set([...old.keys(), ...Object.keys(value)])) put(old, name, memberOf(value, name));
  } else if (Array.isArray(old) && Array.isArray(value)) {
    old.length = value.length;
    for (const [i, item] of value.entries()) old[i] = item;
  } else if (isMembers(old) && isMembers(value) && Object.getPrototypeOf(old) !== Object.prototype) {
    for (const [name, member] of Object.entries(value)) put(old, name, member);
  } else {
    return false;
  }
  return true;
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
