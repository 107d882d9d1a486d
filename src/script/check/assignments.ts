// Checks assignments. Vectors and lists are values, so an assignment to a part of one reads the whole, changes it and
// stores it back.
import { ANY } from "../../runtime/format/bytecode/types.js";
import type { Binary, Expression } from "../syntax/tree.js";
import type { FunctionContext } from "./context.js";
import { convert, hasErrorType } from "./conversions.js";
import { type Access, indexedMemberOf, memberOf } from "./members.js";
import { binary } from "./operators.js";
import {
  ERROR_TERM,
  inTemporary,
  markShared,
  NO_VALUE,
  readVariable,
  sequence,
  type Term,
  type TypedStatement,
} from "./typed-tree.js";
import { checkVariable } from "./variables.js";

/** The left side of an assignment, or a list that a call changes. */
export interface Assignable {
  /** The current value. The term can be evaluated many times, since its entities and indexes are in temporaries. */
  readonly value: Term;
  /** Gives the statement that stores a new value. A string is the reason why nothing can be stored. */
  readonly store: ((value: Term) => TypedStatement) | string;
}

const MAX_MEMBER_DEPTH = 16;

/**
 * Checks an expression that is assigned to. Entities and indexes must be evaluated once, so that is added to `steps`.
 */
export function checkAssignable(
  context: FunctionContext,
  node: Expression,
  steps: TypedStatement[],
  depth = 0,
): Assignable {
  const { script } = context;
  if (node.kind === "name") {
    const variable = context.variable(node.text);
    if (!variable)
      return { value: checkVariable(context, node), store: `${node.text} is built in, and cannot be changed` };
    script.listener?.onName(node, { kind: "variable", variable });
    const store = (value: Term): TypedStatement => {
      variable.isAssigned = true;
      return { kind: "set", variable, value };
    };
    return { value: readVariable(variable), store };
  }
  if (node.kind === "group") return checkAssignable(context, node.inner, steps, depth);
  if (node.kind !== "member" && node.kind !== "index")
    return {
      value: inTemporary(context.checkValue(node), steps),
      store: "this is no variable, so the change would be lost",
    };
  if (depth >= MAX_MEMBER_DEPTH)
    return {
      value: script.error("too-deep", node, `this reaches through more than ${MAX_MEMBER_DEPTH} members`),
      store: "",
    };

  const outer = checkAssignable(context, node.target, steps, depth + 1);
  const isEntity = outer.value.type === "Entity";
  const owner = isEntity ? inTemporary(outer.value, steps) : outer.value;
  const { value, replace }: Access =
    node.kind === "member"
      ? memberOf(script, owner, node.name)
      : indexedMemberOf(script, owner, inTemporary(context.checkValue(node.index), steps), node.index);
  if (typeof replace === "string") return { value, store: replace };
  const { store } = outer;
  // An entity is changed in place, so it is not stored back. A read-only value of type `Any` may be an entity too.
  if (isEntity || (owner.type === ANY && typeof store === "string"))
    return { value, store: (changed) => ({ kind: "do", value: replace(changed) }) };
  return { value, store: typeof store === "string" ? store : (changed) => store(replace(changed)) };
}

/**
 * Adds the step that stores `value`, or reports why it cannot. Unless the target is a bare variable, `value` must have
 * no side effects, since the step evaluates the target's owners too.
 */
export function storeIn(
  context: FunctionContext,
  assignable: Assignable,
  value: Term,
  range: Expression,
  steps: TypedStatement[],
): void {
  if (typeof assignable.store !== "string") steps.push(assignable.store(value));
  else if (!hasErrorType(assignable.value)) context.script.error("read-only", range, assignable.store);
}

export function checkAssignment(
  context: FunctionContext,
  { operator, left, right }: Binary<"assignment">,
  isUsed: boolean,
): Term {
  const { script } = context;
  const steps: TypedStatement[] = [];
  const assignable = checkAssignable(context, left, steps);
  const { type, isAssumed } = assignable.value;
  const given = context.checkValue(right, type);
  const combined =
    operator.text === "="
      ? given
      : binary(script, { ...operator, text: operator.text[0] as string }, assignable.value, given);
  const what = left.kind === "name" ? left.text : left.kind === "member" ? left.name.text : "this item";
  const isEntityVariable = isAssumed && left.kind === "member";
  const converted = convert(script, isEntityVariable ? { ...combined, isAssumed } : combined, type, right, what);
  const value = left.kind === "name" && !isUsed ? converted : inTemporary(converted, steps);
  storeIn(context, assignable, value, left, steps);
  if (hasErrorType(value)) return ERROR_TERM;
  return sequence(steps, isUsed ? markShared(value) : NO_VALUE);
}
