// The functions of lists.

import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, itemOf, type Type } from "../../runtime/format/bytecode/types.js";
import type { Call, Expression } from "../syntax/tree.js";
import { bind, checkArguments } from "./arguments.js";
import { type Assignable, storeIn } from "./assignments.js";
import type { Context } from "./context.js";
import { asMemberOf } from "./members.js";
import { boxed, glimpse, kept, NO_VALUE, operation, sequence, type Term, type TypedStatement, unset } from "./typed.js";

interface ListFunction {
  readonly op: Op;
  readonly parameter?: "item" | "index";
  readonly changes: boolean;
}

export const LIST_FUNCTIONS: ReadonlyMap<string, ListFunction> = new Map([
  ["Add", { op: Op.Append, parameter: "item", changes: true }],
  ["Remove", { op: Op.Remove, parameter: "item", changes: true }],
  ["RemoveAt", { op: Op.RemoveAt, parameter: "index", changes: true }],
  ["Contains", { op: Op.Contains, parameter: "item", changes: false }],
  ["Clear", { op: Op.NewList, changes: true }],
] as const);

/** `place` is where the list is, for a function that changes it. */
export function callOnList(
  context: Context,
  call: Call,
  list: Term,
  place: Assignable | undefined,
  steps: TypedStatement[],
): Term {
  const { op, parameter } = LIST_FUNCTIONS.get(call.name.text) as ListFunction;
  const type = parameter === "index" ? "Number" : (itemOf(list.type) as Type);
  const parameters = parameter ? [{ name: parameter, type }] : [];
  const [given] = bind(context, call, checkArguments(context, call, [parameters]), parameters);
  const value = given ? asMemberOf(context.script, list, given.value, given.node.value) : unset(type);
  const operand = parameter === "item" ? boxed(value) : value;
  if (!place) return operation(op, "Bool", [glimpse(list, operand), operand]);
  const changed = parameter ? operation(op, list.type, [list, kept(operand, steps)]) : unset(list.type);
  storeIn(context, place, place.value.type === ANY ? boxed(changed) : changed, call.target as Expression, steps);
  return sequence(steps, NO_VALUE);
}
