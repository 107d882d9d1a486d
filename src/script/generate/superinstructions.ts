// Chooses superinstructions, each of which does the work of two or three plain instructions. They pay because
// dispatching an instruction costs the interpreter far more than its arithmetic does.
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import type { Term } from "../check/typed-tree.js";

export interface Superinstruction {
  readonly op: Op;
  /** The operands that need registers, in the order in which the source evaluates them. */
  readonly terms: readonly Term[];
  readonly constants: readonly number[];
}

/**
 * For each operation, the instruction to use if its right operand is a constant, and the one if its left operand is.
 */
const WITH_CONSTANT: Partial<Record<Op, readonly [Op, Op?]>> = {
  [Op.Add]: [Op.AddConstant, Op.AddConstant],
  [Op.Subtract]: [Op.AddConstant],
  [Op.Multiply]: [Op.MultiplyByConstant, Op.MultiplyByConstant],
  [Op.Remainder]: [Op.RemainderByConstant],
  [Op.Less]: [Op.JumpUnlessBelow, Op.JumpUnlessAbove],
};

/** Returns the instruction, the other operand and the constant, for an operation that has a form with a constant. */
export function withConstant(term: Term): { op: Op; term: Term; constant: number } | undefined {
  if (term.kind !== "operation") return undefined;
  const [left, right] = term.operands as [Term, Term];
  const [onRight, onLeft] = WITH_CONSTANT[term.op] ?? [];
  // A zero on the right is left alone: `x - 0` would add -0, and the pool of constants does not keep the sign of zero.
  if (onRight && right.kind === "constant" && right.value !== 0)
    return { op: onRight, term: left, constant: Number(right.value) * (term.op === Op.Subtract ? -1 : 1) };
  return onLeft && left.kind === "constant" ? { op: onLeft, term: right, constant: Number(left.value) } : undefined;
}

/**
 * Returns the superinstruction that computes an operation's value, if there is one. The result is rounded exactly as it
 * would be by the plain instructions.
 */
export function superinstructionFor(term: Extract<Term, { kind: "operation" }>): Superinstruction | undefined {
  // The forms of `Less` with a constant are jumps, which give no value.
  const outer = term.op === Op.Less ? undefined : withConstant(term);
  if (outer) {
    const inner = outer.op === Op.AddConstant ? asConstantMultiple(outer.term) : undefined;
    return inner
      ? { op: Op.MultiplyAndAdd, terms: [inner.term], constants: [inner.constant, outer.constant] }
      : { op: outer.op, terms: [outer.term], constants: [outer.constant] };
  }
  if (term.op !== Op.Add && term.op !== Op.Subtract) return undefined;
  const [left, right] = term.operands as [Term, Term];
  const added = asConstantMultiple(right);
  const sign = term.op === Op.Add ? 1 : -1;
  return added && { op: Op.AddMultiple, terms: [left, added.term], constants: [sign * added.constant] };
}

/**
 * Matches `term * constant`. A zero is refused, because the caller may negate the constant, and the pool of constants
 * does not keep the sign of zero.
 */
function asConstantMultiple(term: Term): { term: Term; constant: number } | undefined {
  const found = withConstant(term);
  return found?.op === Op.MultiplyByConstant && found.constant !== 0 ? found : undefined;
}
