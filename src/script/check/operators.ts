// Checks unary and binary operators, and chooses an instruction by the types of the operands. Where a type is known
// only at run time, the choice is left to the VM.
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, widthOf } from "../../runtime/format/bytecode/types.js";
import type { Lexeme } from "../syntax/tree.js";
import type { ScriptContext } from "./context.js";
import { hasErrorType, mayHaveType, reportMismatch, toCondition, toText, typeInWords } from "./conversions.js";
import {
  boxed,
  constant,
  ERROR_TERM,
  equal,
  inTemporary,
  isVector,
  not,
  operation,
  sequence,
  type Term,
  type TypedStatement,
  unboxed,
  withoutSharing,
} from "./typed-tree.js";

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

export function unary(script: ScriptContext, operator: Lexeme, operand: Term): Term {
  if (hasErrorType(operand)) return ERROR_TERM;
  if (operator.text === "!") return not(toCondition(operand));
  if (operand.kind === "constant" && operand.type === "Number" && operand.value !== 0)
    return constant(-Number(operand.value));
  if (operand.type === "Number") return operation(Op.Negate, "Number", [operand]);
  if (isVector(operand.type)) return arithmetic("*", operand, constant(-1)) as Term;
  const isLeftToVm =
    operand.type === ANY ||
    reportMismatch(script, [operand], operator, `- cannot be used on ${typeInWords(operand.type)}`);
  return isLeftToVm ? operation(Op.Operate, ANY, [boxed(operand), boxed(constant(-1))], "*") : ERROR_TERM;
}

export function binary(script: ScriptContext, operator: Lexeme, left: Term, right: Term): Term {
  const { text } = operator;
  if (hasErrorType(left, right)) return ERROR_TERM;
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
  const term = arithmetic(text, left, right);
  if (term) return { ...term, line };
  const message = `${text} cannot be used on ${typeInWords(left.type)} and ${typeInWords(right.type)}`;
  if (left.type !== ANY && right.type !== ANY && !reportMismatch(script, [left, right], operator, message))
    return ERROR_TERM;
  const result = { ...operation(Op.Operate, ANY, [boxed(left), boxed(right)], text), line };
  return /[<>]/.test(text) ? unboxed(result, "Bool") : result;
}

/** Returns the term for an arithmetic or ordering operator, or undefined if it is not defined for these types. */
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

/** Applies the operator to the swapped operands, as `b < a` stands for `a > b`. `left` is still evaluated first. */
function swapped(operator: string, left: Term, right: Term): Term {
  const steps: TypedStatement[] = [];
  const first =
    left.hasEffects ||
    right.hasEffects ||
    (left.kind !== "variable" && right.kind !== "variable" && right.kind !== "constant")
      ? inTemporary(left, steps)
      : left;
  return sequence(steps, arithmetic(operator, right, first) as Term);
}

function comparison(script: ScriptContext, operator: Lexeme, left: Term, right: Term): Term {
  if (left.type === right.type) {
    if (isVector(left.type))
      script.warn(
        "exact-vectors",
        operator,
        `${operator.text} on vectors is exact, so rounding can make it miss`,
        "Near(a, b) allows 0.001",
      );
    return equal(withoutSharing(left, right), withoutSharing(right));
  }
  const fits = mayHaveType(left.type, right.type) || mayHaveType(right.type, left.type);
  const message = `${typeInWords(left.type)} is never equal to ${typeInWords(right.type)}`;
  return fits || reportMismatch(script, [left, right], operator, message)
    ? equal(boxed(left), boxed(right))
    : ERROR_TERM;
}
