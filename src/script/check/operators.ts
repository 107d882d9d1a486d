// The operators, by the types of their operands.
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, widthOf } from "../../runtime/format/bytecode/types.js";
import type { Word } from "../syntax/tree.js";
import type { FileContext } from "./context.js";
import { isFaulty, mayBe, misuse, named, toCondition, toText } from "./conversions.js";
import {
  boxed,
  constant,
  equal,
  FAULTY,
  glimpse,
  isVector,
  kept,
  not,
  operation,
  sequence,
  type Term,
  type TypedStatement,
  unboxed,
} from "./typed.js";

const ON_NUMBERS: Readonly<Record<string, Op>> = {
  "+": Op.Add,
  "-": Op.Subtract,
  "*": Op.Multiply,
  "/": Op.Divide,
  "%": Op.Remainder,
  "<": Op.Less,
  "<=": Op.LessOrEqual,
};
const ON_VECTORS: Readonly<Record<string, Op>> = {
  "+": Op.AddVectors,
  "-": Op.SubtractVectors,
  "*": Op.MultiplyVectors,
};
const ON_VECTOR_AND_NUMBER: Readonly<Record<string, Op>> = { "*": Op.Scale, "/": Op.DivideVector };

export function unary(script: FileContext, operator: Word, operand: Term): Term {
  if (isFaulty(operand)) return FAULTY;
  if (operator.text === "!") return not(toCondition(operand));
  if (operand.kind === "constant" && operand.type === "Number" && operand.value !== 0)
    return constant(-Number(operand.value));
  if (operand.type === "Number") return operation(Op.Negate, "Number", [operand]);
  if (isVector(operand.type)) return arithmetic("*", operand, constant(-1)) as Term;
  const isChecked =
    operand.type === ANY || misuse(script, [operand], operator, `- cannot be used on ${named(operand.type)}`);
  return isChecked ? operation(Op.Operate, ANY, [boxed(operand), boxed(constant(-1))], "*") : FAULTY;
}

export function binary(script: FileContext, operator: Word, left: Term, right: Term): Term {
  const { text } = operator;
  if (isFaulty(left, right)) return FAULTY;
  if (text === "&&" || text === "||") {
    const hasEffects = left.hasEffects || right.hasEffects;
    return {
      kind: text === "&&" ? "and" : "or",
      type: "Bool",
      left: toCondition(left),
      right: toCondition(right),
      hasEffects,
    };
  }
  if (text === "==" || text === "!=") {
    const same = comparison(script, operator, left, right);
    return text === "==" ? same : not(same);
  }
  const line = script.line(operator);
  const known = arithmetic(text, left, right);
  if (known) return { ...known, line };
  const message = `${text} cannot be used on ${named(left.type)} and ${named(right.type)}`;
  if (left.type !== ANY && right.type !== ANY && !misuse(script, [left, right], operator, message)) return FAULTY;
  const result = { ...operation(Op.Operate, ANY, [boxed(left), boxed(right)], text), line };
  return /[<>]/.test(text) ? unboxed(result, "Bool") : result;
}

/** Undefined unless the operator is defined for these very types. */
export function arithmetic(operator: string, left: Term, right: Term): Term | undefined {
  if (operator === "+" && (left.type === "String" || right.type === "String"))
    return operation(Op.Join, "String", [toText(left), toText(right)]);
  const areNumbers = left.type === "Number" && right.type === "Number";
  if (areNumbers && operator.startsWith(">")) return swapped(operator.replace(">", "<"), left, right);
  if (areNumbers)
    return operation(ON_NUMBERS[operator] as Op, operator.startsWith("<") ? "Bool" : "Number", [left, right]);
  if (operator === "*" && left.type === "Number" && isVector(right.type)) return swapped("*", left, right);
  const op =
    right.type === left.type
      ? ON_VECTORS[operator]
      : right.type === "Number"
        ? ON_VECTOR_AND_NUMBER[operator]
        : undefined;
  return op !== undefined && isVector(left.type)
    ? operation(op, left.type, [left, right], widthOf(left.type))
    : undefined;
}

/** The left is still worked out first. */
function swapped(operator: string, left: Term, right: Term): Term {
  const steps: TypedStatement[] = [];
  const first =
    left.hasEffects ||
    right.hasEffects ||
    (left.kind !== "variable" && right.kind !== "variable" && right.kind !== "constant")
      ? kept(left, steps)
      : left;
  return sequence(steps, arithmetic(operator, right, first) as Term);
}

function comparison(script: FileContext, operator: Word, left: Term, right: Term): Term {
  if (left.type === right.type) {
    if (isVector(left.type))
      script.warn(
        "exact-vectors",
        operator,
        `${operator.text} on vectors is exact, so rounding can make it miss`,
        "Near(a, b) allows 0.001",
      );
    return equal(glimpse(left, right), glimpse(right));
  }
  const fits = mayBe(left.type, right.type) || mayBe(right.type, left.type);
  const message = `${named(left.type)} is never equal to ${named(right.type)}`;
  return fits || misuse(script, [left, right], operator, message) ? equal(boxed(left), boxed(right)) : FAULTY;
}
