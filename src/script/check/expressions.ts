import { ANY, itemOf, listOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import type { Expression } from "../syntax/tree.js";
import { checkAssignment } from "./assignments.js";
import { checkCall } from "./calls.js";
import { Context, type FileContext } from "./context.js";
import { convert, isFaulty, listWith, toCondition } from "./conversions.js";
import { asMemberOf, itemOfOwner, memberOf } from "./members.js";
import { binary, unary } from "./operators.js";
import type { TypedFunction, TypedVariable } from "./typed.js";
import { constant, FAULTY, NULL, sharing, type Term } from "./typed.js";
import { variableNamed } from "./variables.js";

const MOST_DEPTH = 256;

/** Returns a context in which to check the code of `own`. */
export function contextFor(script: FileContext, own: TypedFunction, later?: ReadonlySet<TypedVariable>): Context {
  return new Context(script, own, checkValue, later);
}

/** `wanted` only tells an empty list, or one of nulls, its type. */
function checkValue(context: Context, node: Expression, wanted?: Type): Term {
  const term = checkExpression(context, node, true, wanted);
  if (term.type !== NOTHING) return term;
  return context.script.error("wrong-type", node, `${node.kind === "call" ? node.name.text : "this"} gives no value`);
}

export function checkCondition(context: Context, node: Expression): Term {
  return { ...toCondition(checkValue(context, node)), line: context.script.line(node) };
}

export function checkExpression(context: Context, node: Expression, isUsed: boolean, wanted?: Type): Term {
  if (context.depth >= MOST_DEPTH) {
    if (!context.isTooDeep)
      context.script.error(
        "too-deep",
        node,
        `this has more than ${MOST_DEPTH} operations inside each other`,
        "split it up",
      );
    context.isTooDeep = true;
    return FAULTY;
  }
  context.depth += 1;
  const term = termOf(context, node, isUsed, wanted);
  context.depth -= 1;
  return term;
}

function termOf(context: Context, node: Expression, isUsed: boolean, wanted: Type | undefined): Term {
  const { script } = context;
  switch (node.kind) {
    case "literal":
      return node.value === Number.POSITIVE_INFINITY
        ? script.error("out-of-range", node, "this number is too large")
        : constant(node.value);
    case "name":
      return sharing(variableNamed(context, node));
    case "group":
      return checkValue(context, node.inner, wanted);
    case "list":
      return checkList(context, node.items, wanted && itemOf(wanted));
    case "unary":
      return unary(script, node.operator, checkValue(context, node.operand));
    case "binary": {
      const isEquality = /^[=!]=$/.test(node.operator.text);
      const left = checkValue(context, node.left);
      const right = checkValue(context, node.right, isEquality ? left.type : undefined);
      if (!isEquality) return binary(script, node.operator, left, right);
      return binary(
        script,
        node.operator,
        asMemberOf(script, right, left, node.left),
        asMemberOf(script, left, right, node.right),
      );
    }
    case "assignment":
      return checkAssignment(context, node, isUsed);
    case "member":
      return sharing({
        ...memberOf(script, checkValue(context, node.target), node.name).value,
        line: script.line(node.name),
      });
    case "index":
      return itemOfOwner(script, checkValue(context, node.target), checkValue(context, node.index), node.index).value;
    case "call":
      return { ...checkCall(context, node, isUsed), line: script.line(node.name) };
  }
}

function checkList(context: Context, nodes: readonly Expression[], wanted: Type | undefined): Term {
  let told = wanted;
  const items = nodes.map((node) => {
    const item = checkValue(context, node, told);
    if (!item.type.includes(ANY) && item.type !== NULL) told ??= item.type;
    return item;
  });
  const type = told ?? ANY;
  const converted = items.map((item, i) =>
    convert(context.script, item, type, nodes[i] as Expression, "an item of this list"),
  );
  return converted.some((item) => isFaulty(item)) ? FAULTY : listWith(converted, listOf(type));
}
