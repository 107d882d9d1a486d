// Checks an expression and turns it into a typed term. This file mostly chooses by the kind of expression: calls,
// operators, members and assignments have files of their own.
import { ANY, itemTypeOf, listOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import type { Expression } from "../syntax/tree.js";
import { checkAssignment } from "./assignments.js";
import { checkCall } from "./calls.js";
import { FunctionContext, type ScriptContext } from "./context.js";
import { convert, hasErrorType, listLiteral, toCondition } from "./conversions.js";
import { checkEnumMember, indexedMemberOf, memberOf } from "./members.js";
import { binary, unary } from "./operators.js";
import type { TypedFunction, TypedVariable } from "./typed-tree.js";
import { constant, ERROR_TERM, markShared, NULL_TYPE, type Term } from "./typed-tree.js";
import { checkVariable } from "./variables.js";

/** The checker and the generator recurse, so this limit keeps a long expression from overflowing the call stack. */
const MAX_DEPTH = 256;

/** Returns a context in which to check the code of a function. */
export function contextFor(
  script: ScriptContext,
  fn: TypedFunction,
  uninitialised?: ReadonlySet<TypedVariable>,
): FunctionContext {
  return new FunctionContext(script, fn, checkValue, uninitialised);
}

/**
 * Checks an expression that must give a value. `wanted` only gives a list literal its item type, so the caller still
 * has to convert the result.
 */
function checkValue(context: FunctionContext, node: Expression, wanted?: Type): Term {
  const term = checkExpression(context, node, true, wanted);
  if (term.type !== NOTHING) return term;
  return context.script.error("wrong-type", node, `${node.kind === "call" ? node.name.text : "this"} gives no value`);
}

export function checkCondition(context: FunctionContext, node: Expression): Term {
  return { ...toCondition(checkValue(context, node)), line: context.script.line(node) };
}

/** Checks an expression that may give no value. `isUsed` is false where the result is dropped, as in a statement. */
export function checkExpression(context: FunctionContext, node: Expression, isUsed: boolean, wanted?: Type): Term {
  if (context.depth >= MAX_DEPTH) {
    if (!context.isTooDeep)
      context.script.error(
        "too-deep",
        node,
        `this has more than ${MAX_DEPTH} operations inside each other`,
        "split it up",
      );
    context.isTooDeep = true;
    return ERROR_TERM;
  }
  context.depth += 1;
  const term = termOf(context, node, isUsed, wanted);
  context.depth -= 1;
  return term;
}

function termOf(context: FunctionContext, node: Expression, isUsed: boolean, wanted: Type | undefined): Term {
  const { script } = context;
  switch (node.kind) {
    case "literal":
      return node.value === Number.POSITIVE_INFINITY
        ? script.error("out-of-range", node, "this number is too large")
        : constant(node.value);
    case "name":
      return markShared(checkVariable(context, node));
    case "group":
      return checkValue(context, node.inner, wanted);
    case "list":
      return checkList(context, node.items, wanted && itemTypeOf(wanted));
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
        checkEnumMember(script, right, left, node.left),
        checkEnumMember(script, left, right, node.right),
      );
    }
    case "assignment":
      return checkAssignment(context, node, isUsed);
    case "member":
      return markShared({
        ...memberOf(script, checkValue(context, node.target), node.name).value,
        line: script.line(node.name),
      });
    case "index":
      return indexedMemberOf(script, checkValue(context, node.target), checkValue(context, node.index), node.index)
        .value;
    case "call":
      return { ...checkCall(context, node, isUsed), line: script.line(node.name) };
  }
}

/** Checks a list literal. Its item type is `wanted`, or else that of the first item that is not null or `Any`. */
function checkList(context: FunctionContext, nodes: readonly Expression[], wanted: Type | undefined): Term {
  let itemType = wanted;
  const items = nodes.map((node) => {
    const item = checkValue(context, node, itemType);
    if (!item.type.includes(ANY) && item.type !== NULL_TYPE) itemType ??= item.type;
    return item;
  });
  const type = itemType ?? ANY;
  const converted = items.map((item, i) =>
    convert(context.script, item, type, nodes[i] as Expression, "an item of this list"),
  );
  return converted.some((item) => hasErrorType(item)) ? ERROR_TERM : listLiteral(converted, listOf(type));
}
