// Assignment. Vectors and lists are values, so a change inside one reads it, changes it and stores it back.
import { ANY } from "../../runtime/format/bytecode/types.js";
import type { Binary, Expression } from "../syntax/tree.js";
import type { Context } from "./context.js";
import { convert, isFaulty } from "./conversions.js";
import { type Access, itemOfOwner, memberOf } from "./members.js";
import { binary } from "./operators.js";
import { FAULTY, kept, NO_VALUE, read, sequence, sharing, type Term, type TypedStatement } from "./typed.js";
import { variableNamed } from "./variables.js";

export interface Assignable {
  /** It can be worked out again and again, and has no effects of the script's. */
  readonly value: Term;
  /** The step that puts a value there, or why there is none. */
  readonly store: ((value: Term) => TypedStatement) | string;
}

const MOST_STEPS_INTO = 16;

/** Adds to `steps` what must be worked out once: entities and indexes. */
export function checkPlace(context: Context, node: Expression, steps: TypedStatement[], depth = 0): Assignable {
  const { script } = context;
  if (node.kind === "name") {
    const variable = context.variable(node.text);
    if (!variable)
      return { value: variableNamed(context, node), store: `${node.text} is built in, and cannot be changed` };
    const store = (value: Term): TypedStatement => {
      variable.isAssigned = true;
      return { kind: "set", variable, value };
    };
    return { value: read(variable), store };
  }
  if (node.kind === "group") return checkPlace(context, node.inner, steps, depth);
  if (node.kind !== "member" && node.kind !== "index")
    return { value: kept(context.checkValue(node), steps), store: "this is no variable, so the change would be lost" };
  if (depth >= MOST_STEPS_INTO)
    return {
      value: script.error("too-deep", node, `this reaches through more than ${MOST_STEPS_INTO} members`),
      store: "",
    };

  const outer = checkPlace(context, node.target, steps, depth + 1);
  const isEntity = outer.value.type === "Entity";
  const owner = isEntity ? kept(outer.value, steps) : outer.value;
  const { value, replace }: Access =
    node.kind === "member"
      ? memberOf(script, owner, node.name)
      : itemOfOwner(script, owner, kept(context.checkValue(node.index), steps), node.index);
  if (typeof replace === "string") return { value, store: replace };
  const { store } = outer;
  // What is not known until it runs may be an entity, which needs no storing back.
  if (isEntity || (owner.type === ANY && typeof store === "string"))
    return { value, store: (changed) => ({ kind: "do", value: replace(changed) }) };
  return { value, store: typeof store === "string" ? store : (changed) => store(replace(changed)) };
}

/** Adds the step that stores `value`, which must be plain unless the place is a variable. */
export function storeIn(
  context: Context,
  place: Assignable,
  value: Term,
  at: Expression,
  steps: TypedStatement[],
): void {
  if (typeof place.store !== "string") steps.push(place.store(value));
  else if (!isFaulty(place.value)) context.script.error("read-only", at, place.store);
}

export function checkAssignment(
  context: Context,
  { operator, left, right }: Binary<"assignment">,
  isUsed: boolean,
): Term {
  const { script } = context;
  const steps: TypedStatement[] = [];
  const place = checkPlace(context, left, steps);
  const { type, isAssumed } = place.value;
  const given = context.checkValue(right, type);
  const whole =
    operator.text === "="
      ? given
      : binary(script, { ...operator, text: operator.text[0] as string }, place.value, given);
  const what = left.kind === "name" ? left.text : left.kind === "member" ? left.name.text : "this item";
  const isEntityVariable = isAssumed && left.kind === "member";
  const converted = convert(script, isEntityVariable ? { ...whole, isAssumed } : whole, type, right, what);
  const value = left.kind === "name" && !isUsed ? converted : kept(converted, steps);
  storeIn(context, place, value, left, steps);
  if (isFaulty(value)) return FAULTY;
  return sequence(steps, isUsed ? sharing(value) : NO_VALUE);
}
