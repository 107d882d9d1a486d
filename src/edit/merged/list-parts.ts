// Sorts what a record writes for a list with `x-merge` by what it does, whichever of the formats' spellings it has.
import { Patch, type PatchStep } from "../../schema/bind/patch.js";
import type { TracedValue } from "../../schema/bind/source-map.js";

export interface ListParts {
  /** True if the inherited items are dropped, by `replace` or by `unset`. */
  readonly replaces: boolean;
  /** The operands of `remove`. */
  readonly removed: readonly (readonly unknown[])[];
  /** The lists of items that are merged or appended. There are several if a name is repeated with an operator. */
  readonly added: readonly (readonly unknown[])[];
}

export function partsOf(own: unknown): ListParts {
  if (!(own instanceof Patch)) return { replaces: false, removed: [], added: Array.isArray(own) ? [own] : [] };
  const start = own.steps.findLastIndex(({ operator }) => operator === "unset" || operator === "replace");
  const steps = own.steps.slice(Math.max(0, start)).filter(({ operator }) => operator !== "unset");
  const operands = (areRemoved: boolean) =>
    steps
      .filter(({ operator }) => (operator === "remove") === areRemoved)
      .map(({ operand }) => (Array.isArray(operand) ? operand : [operand]));
  return { replaces: start >= 0, removed: operands(true), added: operands(false) };
}

/** Makes operators that are yet to be written. `at` stands in for their place, which only diagnostics would use. */
export function newPatch(at: TracedValue, ...steps: (readonly [PatchStep["operator"], unknown])[]): Patch {
  return new Patch(
    steps.map(([operator, operand]) => ({ operator, operand, traced: at })),
    false,
  );
}
