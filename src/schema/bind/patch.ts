// A `Patch` is the bound value of a field that is written with operators, such as `hp += 5`. Inheritance later applies
// its steps to the parent's value, and replaces the patch with the result.
import type { Operator } from "../../formats/document.js";
import type { TracedValue } from "./source-map.js";

export interface PatchStep {
  /** The operator is undefined for a plain value that is written among the operators. */
  readonly operator: Operator | undefined;
  readonly operand: unknown;
  readonly traced: TracedValue;
}

export class Patch {
  constructor(
    readonly steps: readonly PatchStep[],
    /** True if the field is an integer, so that the result of `mul` is rounded. */
    readonly isInteger: boolean,
  ) {}
}

export const OPERATORS: readonly Operator[] = ["add", "mul", "remove", "unset", "replace"];

export function asOperator(name: string): Operator | undefined {
  return OPERATORS.find((operator) => operator === name);
}
