// Checks calls of the functions that lists have, such as `items.Add(1)`.
import type { TypedName } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, itemTypeOf, type Type } from "../../runtime/format/bytecode/types.js";
import type { Call, Expression } from "../syntax/tree.js";
import { bindArguments, checkArguments } from "./arguments.js";
import { type Assignable, storeIn } from "./assignments.js";
import type { FunctionContext } from "./context.js";
import { checkEnumMember } from "./members.js";
import {
  boxed,
  inTemporary,
  NO_VALUE,
  operation,
  sequence,
  type Term,
  type TypedStatement,
  unsetValue,
  withoutSharing,
} from "./typed-tree.js";

interface ListFunction {
  readonly op: Op;
  readonly parameter?: "item" | "index";
  /** Whether the function changes the list, which must then be stored back. */
  readonly changes: boolean;
}

export const LIST_FUNCTIONS: ReadonlyMap<string, ListFunction> = new Map([
  ["Add", { op: Op.Append, parameter: "item", changes: true }],
  ["Remove", { op: Op.Remove, parameter: "item", changes: true }],
  ["RemoveAt", { op: Op.RemoveAt, parameter: "index", changes: true }],
  ["Contains", { op: Op.Contains, parameter: "item", changes: false }],
  ["Clear", { op: Op.NewList, changes: true }],
] as const);

export function parametersOnList(name: string, list: Type): TypedName[] {
  const parameter = LIST_FUNCTIONS.get(name)?.parameter;
  return parameter ? [{ name: parameter, type: parameter === "index" ? "Number" : (itemTypeOf(list) as Type) }] : [];
}

/** Checks a call on a list. For a function that changes the list, `assignable` is where the result is stored. */
export function callOnList(
  context: FunctionContext,
  call: Call,
  list: Term,
  assignable: Assignable | undefined,
  steps: TypedStatement[],
): Term {
  context.script.listener?.onName(call.name, { kind: "listFunction", owner: list.type });
  const { op, parameter } = LIST_FUNCTIONS.get(call.name.text) as ListFunction;
  const parameters = parametersOnList(call.name.text, list.type);
  const type = parameters[0]?.type ?? ANY;
  const [given] = bindArguments(context, call, checkArguments(context, call, [parameters]), parameters);
  const value = given ? checkEnumMember(context.script, list, given.value, given.node.value) : unsetValue(type);
  const operand = parameter === "item" ? boxed(value) : value;
  if (!assignable) return operation(op, "Bool", [withoutSharing(list, operand), operand]);
  const changed = parameter ? operation(op, list.type, [list, inTemporary(operand, steps)]) : unsetValue(list.type);
  storeIn(
    context,
    assignable,
    assignable.value.type === ANY ? boxed(changed) : changed,
    call.target as Expression,
    steps,
  );
  return sequence(steps, NO_VALUE);
}
