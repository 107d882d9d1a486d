// Checks statements, and works out whether a function can reach its end without returning.
import { quote } from "../../diagnostics/phrases.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, itemTypeOf, listOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import type { Block, Declaration, Statement } from "../syntax/tree.js";
import type { FunctionContext } from "./context.js";
import { convert, hasErrorType, reportMismatch, typeInWords } from "./conversions.js";
import { checkCondition, checkExpression } from "./expressions.js";
import { arithmetic } from "./operators.js";
import {
  boxed,
  constant,
  ERROR_TERM,
  inTemporary,
  operation,
  readVariable,
  type Term,
  type TypedStatement,
  type TypedVariable,
  temporary,
  unboxed,
  unsetValue,
} from "./typed-tree.js";

const NO_STEP: TypedStatement = { kind: "block", steps: [] };

export function checkStatements(context: FunctionContext, block: Block): TypedStatement[] {
  const { statements } = block;
  const { listener } = context.script;
  const end = statements.findIndex(
    (each) => each.kind === "return" || each.kind === "break" || each.kind === "continue",
  );
  const unreachable = end < 0 ? undefined : statements[end + 1];
  if (unreachable && unreachable.kind !== "skipped")
    context.script.warn("unreachable", unreachable, `this never runs, since it comes after ${statements[end]?.kind}`);
  const steps = statements.map((node) => {
    listener?.onScope(context, block, node);
    return { ...checkStatement(context, node), line: context.script.line(node) };
  });
  listener?.onScope(context, block, undefined);
  return steps;
}

function checkBlock(context: FunctionContext, block: Block): TypedStatement {
  return context.inBlock(() => ({ kind: "block", steps: checkStatements(context, block) }));
}

function checkLoopBody(context: FunctionContext, block: Block): TypedStatement {
  context.loopDepth += 1;
  const step = checkBlock(context, block);
  context.loopDepth -= 1;
  return step;
}

/** Returns the value that a variable or a parameter starts with: the written one, or else the unset value. */
export function checkInitialValue(context: FunctionContext, { name, value }: Declaration, type: Type): Term {
  return value ? convert(context.script, context.checkValue(value, type), type, value, name.text) : unsetValue(type);
}

function checkStatement(context: FunctionContext, node: Statement): TypedStatement {
  const { script, fn } = context;
  switch (node.kind) {
    // The blocks of a broken statement may use what it declares, so a build would report errors there that are none.
    case "skipped":
      if (script.listener) for (const block of node.blocks) checkLoopBody(context, block);
      return NO_STEP;
    // A statement that is switched off is still checked, so that it follows renames and works when it is switched on.
    case "off":
      context.inBlock(() => checkStatement(context, node.statement));
      return NO_STEP;
    case "expression":
      return { kind: "do", value: checkExpression(context, node.expression, false) };
    case "variable": {
      const variable: TypedVariable = { name: node.name.text, type: script.resolveType(node.type), storage: "frame" };
      const value = checkInitialValue(context, node, variable.type);
      context.declare(node, variable);
      return { kind: "declare", variable, value };
    }
    case "if": {
      const arms = node.arms.map(({ condition, body }) => ({
        condition: checkCondition(context, condition),
        body: checkBlock(context, body),
      }));
      return { kind: "if", arms, otherwise: node.otherwise && checkBlock(context, node.otherwise) };
    }
    case "while":
      return {
        kind: "loop",
        condition: checkCondition(context, node.condition),
        body: checkLoopBody(context, node.body),
      };
    case "for":
      return context.inBlock(() => checkFor(context, node));
    case "break":
    case "continue":
      if (context.loopDepth === 0) script.error("misplaced", node, `${node.kind} must be inside a loop`);
      return { kind: node.kind };
    case "return": {
      if (fn.result === NOTHING) return { kind: "return" };
      if (!node.value) script.error("missing-return", node, `${fn.name} must return ${typeInWords(fn.result)}`);
      const value =
        node.value &&
        convert(script, context.checkValue(node.value, fn.result), fn.result, node.value, `the result of ${fn.name}`);
      return { kind: "return", value };
    }
    case "changeState": {
      const state = script.states.get(node.state.text);
      if (fn.name === "OnExit")
        script.error("misplaced", node, "OnExit cannot change the state, which is changing already");
      else if (fn.result !== NOTHING)
        script.error("misplaced", node, `ChangeState would end ${fn.name} without its result`);
      if (state) script.listener?.onName(node.state, { kind: "state", state });
      else script.unknownName(node.state, `there is no state ${quote(node.state.text)}`, [script.states]);
      return state ? { kind: "changeState", state } : NO_STEP;
    }
  }
}

/** Turns a `for` into a loop with an index. The loop goes through the list as it was at the start. */
function checkFor(context: FunctionContext, node: Statement & { kind: "for" }): TypedStatement {
  const { script } = context;
  const item: TypedVariable = { name: node.item.name.text, type: script.resolveType(node.item.type), storage: "frame" };
  const given = context.checkValue(node.list, listOf(item.type));
  const isList = !!itemTypeOf(given.type) || hasErrorType(given);
  const isLeftToVm =
    !isList &&
    (given.type === ANY ||
      reportMismatch(script, [given], node.list, `for needs a List, not ${typeInWords(given.type)}`));
  const steps: TypedStatement[] = [];
  const list = inTemporary(
    isList ? given : isLeftToVm ? operation(Op.Unbox, listOf(ANY), [boxed(given)], listOf(ANY)) : ERROR_TERM,
    steps,
  );
  const index = temporary("Number");
  const next = hasErrorType(list)
    ? ERROR_TERM
    : unboxed(operation(Op.Item, ANY, [list, readVariable(index)]), itemTypeOf(list.type) as Type);
  context.declare(node.item, item);
  const iteration: TypedStatement[] = [
    {
      kind: "declare",
      variable: item,
      value: convert(script, { ...next, isAssumed: given.isAssumed }, item.type, node.item, `an item for ${item.name}`),
    },
    { kind: "set", variable: index, value: arithmetic("+", readVariable(index), constant(1)) as Term },
    checkLoopBody(context, node.body),
  ];
  const condition = arithmetic("<", readVariable(index), operation(Op.Count, "Number", [list])) as Term;
  steps.push(
    { kind: "declare", variable: index, value: constant(0) },
    { kind: "loop", condition, body: { kind: "block", steps: iteration } },
  );
  return { kind: "block", steps };
}

/** Tells whether running the block can reach its end. Text that could not be parsed is assumed to return. */
export function mayReachEnd({ statements }: Block): boolean {
  return statements.every((node) => {
    if (node.kind === "if")
      return !node.otherwise || [node.otherwise, ...node.arms.map(({ body }) => body)].some(mayReachEnd);
    if (node.kind === "while") return node.condition.kind !== "literal" || !node.condition.value || mayBreak(node.body);
    return !["return", "changeState", "skipped"].includes(node.kind);
  });
}

function mayBreak(block: Block | undefined): boolean {
  const breaks = (node: Statement) =>
    node.kind === "break" ||
    (node.kind === "if" && [node.otherwise, ...node.arms.map(({ body }) => body)].some(mayBreak));
  return !!block?.statements.some(breaks);
}
