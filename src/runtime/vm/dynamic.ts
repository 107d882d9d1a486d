// Operators and member access for values whose types were not known at bake time, and so are checked at run time.

import { ANY } from "../format/bytecode/types.js";
import { ScriptInstance } from "./entity.js";
import { itemAt, withItem } from "./lists.js";
import type { Machine } from "./machine.js";
import type { Variable } from "./program.js";
import { Registers } from "./registers.js";
import {
  AXES,
  asType,
  ContentObject,
  DIVISION_BY_ZERO,
  describeValue,
  Fault,
  List,
  markShared,
  NO_RESULT,
  nullIfMissing,
  typeOf,
  unsetValueOf,
  type Value,
  Vector,
} from "./values.js";

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / checkDivisor(b),
  "%": (a, b) => a % checkDivisor(b),
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function checkDivisor(value: number): number {
  if (value === 0) throw new Fault(DIVISION_BY_ZERO);
  return value;
}

/** Implements `Op.Operate`. */
export function applyOperator({ meter }: Machine, operator: string, left: Value, right: Value): Value {
  // A call that gave no result counts as the unset value of the other operand's type.
  const [a, b] = [left, right].map((value, i) =>
    value === NO_RESULT ? (unsetValueOf(typeOf(i ? left : right)) ?? 0) : value,
  ) as [Value, Value];
  const apply = ARITHMETIC[operator] as (a: number, b: number) => number;
  if (typeof a === "number" && typeof b === "number") return apply(a, b);
  if (operator === "+" && (typeof a === "string" || typeof b === "string"))
    return meter.checkedText(meter.checkedText(a) + meter.checkedText(b));
  if (
    a instanceof Vector &&
    b instanceof Vector &&
    a.components.length === b.components.length &&
    "+-*".includes(operator)
  )
    return new Vector(a.components.map((part, i) => apply(part, b.components[i] as number)));
  if (a instanceof Vector && typeof b === "number" && "*/".includes(operator))
    return new Vector(a.components.map((part) => apply(part, b)));
  if (typeof a === "number" && b instanceof Vector && operator === "*")
    return new Vector(b.components.map((part) => a * part));
  throw new Fault(`${operator} cannot be used on ${describeValue(a)} and ${describeValue(b)}`);
}

/** Returns the value if it is an entity that exists, and faults otherwise. `member` is only for the fault's message. */
export function requireEntity(value: Value, member: string): ScriptInstance {
  if (value instanceof ScriptInstance && value.exists) return value;
  const isReserved = value instanceof ScriptInstance && value.program === undefined;
  const what = isReserved
    ? `${value.id} has not been spawned`
    : nullIfMissing(value) === null
      ? "this is null or destroyed"
      : `this is ${describeValue(value)}`;
  throw new Fault(`${what}, so it has no ${member}`);
}

export function requireVariable({ id, program }: ScriptInstance, name: string): Variable {
  const variable = program.top.variables.get(name);
  if (!variable) throw new Fault(`${id} has no variable ${name}`);
  return variable;
}

/** Reads `value.key` or `value[key]`. */
export function memberOf(machine: Machine, value: Value, key: Value): Value {
  if (value instanceof List && typeof key === "number") return itemAt(value, key);
  const name = machine.meter.checkedText(key);
  if (value instanceof List && name === "count") return value.items.length;
  if (value instanceof ContentObject) return machine.library.field(value, name, ANY, "");
  const part = value instanceof Vector ? value.components[AXES.indexOf(name)] : undefined;
  if (part !== undefined) return part;
  const entity = requireEntity(value, name);
  // A native property hides a variable of the same name.
  const type = machine.library.properties.get(name);
  if (type === undefined) return markShared(entity.variables.get(requireVariable(entity, name)));
  const scratch = new Registers(new Float64Array(3), [null]);
  machine.natives.get(entity, name, scratch, 0, type);
  return scratch.read(0, type);
}

/**
 * Assigns to `value.key` or `value[key]`, and returns what the script must store in place of `value`: a changed copy of
 * a list or a vector, or the same entity.
 */
export function withMember(machine: Machine, value: Value, key: Value, member: Value): Value {
  if (value instanceof List && typeof key === "number") return withItem(machine.meter, markShared(value), key, member);
  const name = machine.meter.checkedText(key);
  if (value instanceof ContentObject) throw new Fault("scripts cannot change content");
  if (value instanceof Vector && AXES.slice(0, value.components.length).includes(name))
    return new Vector(value.components.with(AXES.indexOf(name), asType(member, "Number", name) as number));
  const entity = requireEntity(value, name);
  const type = machine.library.properties.get(name);
  if (type === undefined) setVariable(machine, entity, name, member);
  else machine.natives.set(entity, name, machine.marshaller.toGame(asType(member, type, name)));
  return entity;
}

export function setVariable({ memory }: Machine, entity: ScriptInstance, name: string, value: Value): void {
  const variable = requireVariable(entity, name);
  const stored = asType(value, variable.type, `${name} of ${entity.id}`);
  entity.variables.set(variable, memory.noteStore(stored, entity.variables.get(variable)));
}
