// Detects that a file has changed a field's value while the user was editing the field.
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { isValueCommand } from "../../tree/commands.js";
import { areEqual, type Handle } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";

/** The state of a field at one moment: for each selected asset, its whole value and the field's path in it. */
export type FieldSnapshot = readonly { readonly id: string; readonly whole: unknown; readonly path: Path }[];

/** What has changed: the field's value, or the order of a list that holds the field. */
export type ConflictKind = "order" | "value";

export function snapshotOf(tree: Tree | undefined, handle: Handle): FieldSnapshot {
  // The commands are never sent. They are the only way to learn which assets and paths a handle stands for.
  return handle
    .commands({ op: "revert" })
    .filter(isValueCommand)
    .map(({ id, path }) => ({ id, whole: tree?.stateOf(id)?.value, path }));
}

/**
 * Tells what has changed between two snapshots. A list's item is known only by its index, so after a change of "order"
 * the same path may lead to another item.
 */
export function changeBetween(before: FieldSnapshot, now: FieldSnapshot): ConflictKind | undefined {
  const changes = before.map(({ whole, path }, i) => {
    const at = (depth: number) => [whole, now[i]?.whole].map((each) => valueAt(each, path.slice(0, depth)));
    if (path.some((step, depth) => typeof step === "number" && hasMoved(at(depth), step))) return "order";
    const [old, value] = at(path.length);
    return areEqual(old, value) ? undefined : "value";
  });
  return changes.includes("order") ? "order" : changes.find(Boolean);
}

function hasMoved([before, after]: unknown[], index: number): boolean {
  if (!Array.isArray(before) || !Array.isArray(after) || areEqual(before[index], after[index])) return false;
  const hasGoneElsewhere = (from: unknown[], to: unknown[]) =>
    to.some((item, i) => areEqual(item, from[index]) && !areEqual(item, from[i]));
  return before.length !== after.length || hasGoneElsewhere(before, after) || hasGoneElsewhere(after, before);
}
