// Orders the rows of an import so that parents are edited before their heirs. An heir's cell that was changed to what
// it now inherits then needs no edit, and a new row may extend another new row.
import type { Catalog } from "../../repo/catalog.js";
import type { RowPlan } from "./plan.js";

/** Returns the plans in groups. No plan inherits from one of its own group or a later one, unless they form a cycle. */
export function inGenerations(catalog: Catalog, plans: readonly RowPlan[]): RowPlan[][] {
  const byKey = new Map(plans.map((plan) => [plan.key, plan]));
  const parentKeysOf = (key: string) =>
    ((byKey.get(key) ?? catalog.get(key))?.parents ?? []).map((name) => catalog.names.parent(name)?.key ?? name);
  // This counts the plans on the longest way up from each record. A chain may be too long for recursion.
  const depths = new Map<string, number>();
  const started = new Set<string>();
  for (const stack = [...byKey.keys()]; stack.length > 0; ) {
    const key = stack.at(-1) as string;
    if (!started.has(key)) {
      started.add(key);
      stack.push(...parentKeysOf(key).filter((parent) => !started.has(parent)));
      continue;
    }
    const above = parentKeysOf(key).map((parent) => depths.get(parent) ?? 0);
    if (!depths.has(key)) depths.set(key, Math.max(0, ...above) + Number(byKey.has(key)));
    stack.pop();
  }
  const generations: RowPlan[][] = [];
  for (const plan of plans) {
    const index = (depths.get(plan.key) as number) - 1;
    generations[index] ??= [];
    generations[index]?.push(plan);
  }
  return generations.filter(Boolean);
}
