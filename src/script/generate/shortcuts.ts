// Instructions that do the work of two or three. Running one costs far more than its arithmetic does.
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import type { Term } from "../check/typed.js";

export interface Shortcut {
  readonly op: Op;
  /** In the order of the source. */
  readonly terms: readonly Term[];
  readonly constants: readonly number[];
}

/** The instructions that take a constant in place of their second operand, and of their first. */
const WITH_CONSTANT: Partial<Record<Op, readonly [Op, Op?]>> = {
  [Op.Add]: [Op.AddConstant, Op.AddConstant],
  [Op.Subtract]: [Op.AddConstant],
  [Op.Multiply]: [Op.MultiplyByConstant, Op.MultiplyByConstant],
  [Op.Remainder]: [Op.RemainderByConstant],
  [Op.Less]: [Op.JumpUnlessBelow, Op.JumpUnlessAbove],
};

export function withConstant(term: Term): { op: Op; term: Term; constant: number } | undefined {
  if (term.kind !== "operation") return undefined;
  const [left, right] = term.operands as [Term, Term];
  const [onRight, onLeft] = WITH_CONSTANT[term.op] ?? [];
  if (onRight && right.kind === "constant" && right.value !== 0)
    return { op: onRight, term: left, constant: Number(right.value) * (term.op === Op.Subtract ? -1 : 1) };
  return onLeft && left.kind === "constant" ? { op: onLeft, term: right, constant: Number(left.value) } : undefined;
}

/** The shortcut for an operation whose value is wanted, if it has one. Each rounds as its parts would. */
export function shortened(term: Extract<Term, { kind: "operation" }>): Shortcut | undefined {
  const outer = term.op === Op.Less ? undefined : withConstant(term);
  if (outer) {
    const inner = outer.op === Op.AddConstant ? multipleIn(outer.term) : undefined;
    return inner
      ? { op: Op.MultiplyAndAdd, terms: [inner.term], constants: [inner.constant, outer.constant] }
      : { op: outer.op, terms: [outer.term], constants: [outer.constant] };
  }
  if (term.op !== Op.Add && term.op !== Op.Subtract) return undefined;
  const [left, right] = term.operands as [Term, Term];
  const added = multipleIn(right);
  const sign = term.op === Op.Add ? 1 : -1;
  return added && { op: Op.AddMultiple, terms: [left, added.term], constants: [sign * added.constant] };
}

/** Not by zero, whose sign the pool of constants does not keep. */
function multipleIn(term: Term): { term: Term; constant: number } | undefined {
  const found = withConstant(term);
  return found?.op === Op.MultiplyByConstant && found.constant !== 0 ? found : undefined;
}
