// Statements, and whether the code after each can be reached.
import { quote } from "../../diagnostics/phrases.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, itemOf, listOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import type { Block, Declaration, Statement } from "../syntax/tree.js";
import type { Context } from "./context.js";
import { convert, isFaulty, misuse, named } from "./conversions.js";
import { checkCondition, checkExpression } from "./expressions.js";
import { arithmetic } from "./operators.js";
import {
  boxed,
  constant,
  FAULTY,
  kept,
  operation,
  read,
  type Term,
  type TypedStatement,
  type TypedVariable,
  temporary,
  unboxed,
  unset,
} from "./typed.js";

const NO_STEP: TypedStatement = { kind: "block", steps: [] };

export function checkStatements(context: Context, { statements }: Block): TypedStatement[] {
  const end = statements.findIndex(
    (each) => each.kind === "return" || each.kind === "break" || each.kind === "continue",
  );
  const dead = end < 0 ? undefined : statements[end + 1];
  if (dead && dead.kind !== "skipped")
    context.script.warn("unreachable", dead, `this never runs, since it comes after ${statements[end]?.kind}`);
  return statements.map((node) => ({ ...checkStatement(context, node), line: context.script.line(node) }));
}

function checkBlock(context: Context, block: Block): TypedStatement {
  return context.inBlock(() => ({ kind: "block", steps: checkStatements(context, block) }));
}

function checkLoopBody(context: Context, block: Block): TypedStatement {
  context.loops += 1;
  const step = checkBlock(context, block);
  context.loops -= 1;
  return step;
}

export function checkInitial(context: Context, { name, value }: Declaration, type: Type): Term {
  return value ? convert(context.script, context.checkValue(value, type), type, value, name.text) : unset(type);
}

function checkStatement(context: Context, node: Statement): TypedStatement {
  const { script, own } = context;
  switch (node.kind) {
    case "skipped":
      return NO_STEP;
    // It is checked all the same, so that it follows renames, and works when it is switched on.
    case "off":
      context.inBlock(() => checkStatement(context, node.statement));
      return NO_STEP;
    case "expression":
      return { kind: "do", value: checkExpression(context, node.expression, false) };
    case "variable": {
      const variable: TypedVariable = { name: node.name.text, type: script.type(node.type), home: "frame" };
      const value = checkInitial(context, node, variable.type);
      context.declare(node.name, variable);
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
      if (context.loops === 0) script.error("misplaced", node, `${node.kind} must be inside a loop`);
      return { kind: node.kind };
    case "return": {
      if (own.result === NOTHING) return { kind: "return" };
      if (!node.value) script.error("missing-return", node, `${own.name} must return ${named(own.result)}`);
      const value =
        node.value &&
        convert(
          script,
          context.checkValue(node.value, own.result),
          own.result,
          node.value,
          `the result of ${own.name}`,
        );
      return { kind: "return", value };
    }
    case "changeState": {
      const state = script.states.get(node.state.text);
      if (own.name === "OnExit")
        script.error("misplaced", node, "OnExit cannot change the state, which is changing already");
      else if (own.result !== NOTHING)
        script.error("misplaced", node, `ChangeState would end ${own.name} without its result`);
      if (!state) script.unknown(node.state, `there is no state ${quote(node.state.text)}`, script.states.keys());
      return state ? { kind: "changeState", state } : NO_STEP;
    }
  }
}

/** It goes through the list as it was at the start. */
function checkFor(context: Context, node: Statement & { kind: "for" }): TypedStatement {
  const { script } = context;
  const item: TypedVariable = { name: node.item.name.text, type: script.type(node.item.type), home: "frame" };
  const given = context.checkValue(node.list, listOf(item.type));
  const isList = !!itemOf(given.type) || isFaulty(given);
  const isChecked =
    !isList && (given.type === ANY || misuse(script, [given], node.list, `for needs a List, not ${named(given.type)}`));
  const steps: TypedStatement[] = [];
  const list = kept(
    isList ? given : isChecked ? operation(Op.Unbox, listOf(ANY), [boxed(given)], listOf(ANY)) : FAULTY,
    steps,
  );
  const index = temporary("Number");
  const next = isFaulty(list)
    ? FAULTY
    : unboxed(operation(Op.Item, ANY, [list, read(index)]), itemOf(list.type) as Type);
  context.declare(node.item.name, item);
  const pass: TypedStatement[] = [
    {
      kind: "declare",
      variable: item,
      value: convert(script, { ...next, isAssumed: given.isAssumed }, item.type, node.item, `an item for ${item.name}`),
    },
    { kind: "set", variable: index, value: arithmetic("+", read(index), constant(1)) as Term },
    checkLoopBody(context, node.body),
  ];
  const condition = arithmetic("<", read(index), operation(Op.Count, "Number", [list])) as Term;
  steps.push(
    { kind: "declare", variable: index, value: constant(0) },
    { kind: "loop", condition, body: { kind: "block", steps: pass } },
  );
  return { kind: "block", steps };
}

/** Whether running the block can reach its end. Where text was skipped, it is taken not to. */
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
