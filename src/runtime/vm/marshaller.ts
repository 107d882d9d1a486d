// Converts values between scripts and the game. Values from the game are checked against the script's types, and the
// game gets its own copy of each list and vector, so that neither side can change the other's.

import { contentPathOf, itemTypeOf, type Type, typeWithArticle, widthOf } from "../format/bytecode/types.js";
import { ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Registers } from "./registers.js";
import { AXES, ContentObject, List, nullIfMissing, type Value, Vector } from "./values.js";

export class Marshaller {
  constructor(private readonly machine: Machine) {}

  toGame(value: Value): unknown {
    if (typeof value !== "object") return value;
    if (value instanceof Vector) return Object.fromEntries(value.components.map((part, i) => [AXES[i], part]));
    if (value instanceof List) return value.items.map((item) => this.toGame(item));
    return value instanceof ContentObject ? this.machine.library.valueForGame(value) : nullIfMissing(value);
  }

  /** Converts a value from the game, or throws a `TypeError` if it is not of `type`. The message starts with `what`. */
  fromGame(given: unknown, type: Type, what: string): Value {
    const value = this.convert(given, type, what);
    if (value === undefined)
      throw new TypeError(`${what} must be ${typeWithArticle(type)}, not ${describeGiven(given)}`);
    return value;
  }

  /** Returns `toGame` of a register's value. A vector is read directly, so that no `Vector` is allocated on the way. */
  readToGame(from: Registers, register: number, type: Type): unknown {
    const { numbers } = from;
    const at = from.base + register;
    if (type === "Vec2") return { x: numbers[at], y: numbers[at + 1] };
    if (type === "Vec3") return { x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] };
    return this.toGame(from.read(register, type));
  }

  /** Stores `fromGame` of a value in a register. An `{ x, y }` is stored directly, so that no `Vector` is allocated. */
  writeFromGame(to: Registers, register: number, type: Type, given: unknown, what: string): void {
    const { x, y } = (type === "Vec2" && (given as { x?: unknown; y?: unknown } | undefined)) || NO_VECTOR;
    if (typeof x === "number" && typeof y === "number") {
      to.numbers[to.base + register] = x;
      to.numbers[to.base + register + 1] = y;
    } else {
      to.write(register, type, this.fromGame(given, type, what));
    }
  }

  /** Returns undefined if `given` does not fit `type`. */
  private convert(given: unknown, type: Type, what: string): Value | undefined {
    const { machine } = this;
    switch (type) {
      case "Number":
        return typeof given === "number" ? given : undefined;
      case "Bool":
        return typeof given === "boolean" ? given : undefined;
      case "String":
        return typeof given === "string" ? machine.meter.checkedText(given) : undefined;
      case "Vec2":
      case "Vec3": {
        const parts = Array.isArray(given)
          ? [...given]
          : AXES.slice(0, widthOf(type)).map((axis) => Object(given)[axis]);
        return parts.length === widthOf(type) && parts.every((part) => typeof part === "number")
          ? new Vector(parts)
          : undefined;
      }
    }
    const item = itemTypeOf(type);
    if (item) {
      if (!Array.isArray(given) && !ArrayBuffer.isView(given)) return undefined;
      return machine.meter.checkedList(
        new List(Array.from(given as unknown[], (each) => this.fromGame(each, item, `an item of ${what}`))),
      );
    }
    // The types that remain are `Entity` and the content types, which can both be null.
    if (given === null || given === undefined || given === "") return null;
    const [name] = contentPathOf(type);
    if (name === undefined) {
      if (typeof given === "string") return machine.population.getOrReserve(given);
      return given instanceof ScriptInstance && given.belongsTo(machine) ? given : undefined;
    }
    const isKey = typeof given === "string" || typeof given === "number";
    return isKey ? machine.library.asset(name, String(given)) : machine.library.assetWithValue(name, given);
  }
}

const NO_VECTOR = { x: undefined, y: undefined };

function describeGiven(given: unknown): string {
  if (typeof given === "string") return JSON.stringify(given);
  if (given instanceof Promise) return "a promise";
  return Object(given) !== given ? String(given) : Array.isArray(given) ? "this array" : "this object";
}
