// Reduces a script's condition to what is known of it at bake time, which is how it depends on finished quests.
import type { Range } from "../../diagnostics/source-text.js";
import { type Expression, partsOf, questNamedBy, type StateNode } from "../syntax/tree.js";
import type { ScriptUnit } from "./unit.js";

/** A string stands for `Finished` of the quest with that name, and null for a condition that may be true or false. */
export type StaticCondition =
  | boolean
  | string
  | null
  | { readonly not: StaticCondition }
  | { readonly all: readonly StaticCondition[] }
  | { readonly any: readonly StaticCondition[] };

/** A quest that a condition asks about. The range is that of the name in `Finished(Name)`. */
export interface QuestNeed extends Range {
  readonly name: string;
  /** Whether the call is a whole operand of the condition's `&&` chain, and is not inside `!`, `||` or brackets. */
  readonly isPlain: boolean;
}

/** Returns each `Finished` in a condition. It loops over a queue, since recursion would overflow on a long chain. */
export function needsIn(unit: ScriptUnit, condition: Expression, state?: StateNode): QuestNeed[] {
  const needs: QuestNeed[] = [];
  const queue = new Map<Expression, boolean>([[condition, true]]);
  for (const [node, isPlain] of queue) {
    const name = unit.isBuiltIn(node, "Finished", state) ? questNamedBy(node) : undefined;
    if (name) needs.push({ name: name.text, start: name.start, end: name.end, isPlain });
    for (const part of partsOf(node)) queue.set(part, isPlain && node.kind === "binary" && node.operator.text === "&&");
  }
  return needs.sort((a, b) => a.start - b.start);
}

export function staticConditionOf(unit: ScriptUnit, node: Expression, state?: StateNode): StaticCondition {
  const of = (part: Expression) => staticConditionOf(unit, part, state);
  if (node.kind === "literal") return !!node.value;
  if (node.kind === "group") return of(node.inner);
  if (node.kind === "unary" && node.operator.text === "!") return { not: of(node.operand) };
  if (node.kind === "binary" && node.operator.text === "&&") return { all: partsOf(node).map(of) };
  if (node.kind === "binary" && node.operator.text === "||") return { any: partsOf(node).map(of) };
  return (unit.isBuiltIn(node, "Finished", state) && questNamedBy(node)?.text) || null;
}

/** The names of the quests that never finish. */
export type StuckQuests = Pick<ReadonlySet<string>, "has">;

/** Tells whether the condition can have the value `wanted`, given that the quests in `stuck` never finish. */
export function canEvaluateTo(condition: StaticCondition, wanted: boolean, stuck: StuckQuests): boolean {
  if (condition === null) return true;
  if (typeof condition === "boolean") return condition === wanted;
  if (typeof condition === "string") return !wanted || !stuck.has(condition);
  if ("not" in condition) return canEvaluateTo(condition.not, !wanted, stuck);
  const parts = "all" in condition ? condition.all : condition.any;
  const isAll = "all" in condition;
  const agrees = (part: StaticCondition) => canEvaluateTo(part, wanted, stuck);
  // Every part must agree to make an "all" true or an "any" false. Otherwise one part is enough.
  return isAll === wanted ? parts.every(agrees) : parts.some(agrees);
}
