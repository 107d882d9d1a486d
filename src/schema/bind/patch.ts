// A field written with operators. Inheritance replaces it with a value.
import type { Operator } from "../../formats/document.js";
import type { TracedValue } from "./source-map.js";

export interface PatchStep {
  /** Undefined for a plain value among the operators. */
  readonly operator: Operator | undefined;
  readonly operand: unknown;
  readonly site: TracedValue;
}

export class Patch {
  constructor(
    readonly steps: readonly PatchStep[],
    /** The field is an integer, so a product is rounded. */
    readonly isWhole: boolean,
  ) {}
}

export const OPERATORS: readonly Operator[] = ["add", "mul", "remove", "unset", "replace"];

export function asOperator(name: string): Operator | undefined {
  return OPERATORS.find((operator) => operator === name);
}
