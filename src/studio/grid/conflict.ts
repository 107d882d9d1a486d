// Whether the files have changed under text that is being typed.
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { isValueCommand } from "../../tree/commands.js";
import { areEqual, type Handle } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";

/** For each asset that a handle stands for, its whole value and the handle's place in it. */
export type Sighting = readonly { readonly whole: unknown; readonly path: Path }[];

export function sightingOf(tree: Tree | undefined, handle: Handle): Sighting {
  return handle
    .commands({ op: "revert" })
    .filter(isValueCommand)
    .map(({ id, path }) => ({ whole: tree?.stateOf(id)?.value, path }));
}

/** An item is known only by its index, so after a change of order the same place may be another item's. */
export function changeBetween(before: Sighting, now: Sighting): "order" | "value" | undefined {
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
  const isElsewhere = (item: unknown, i: number) => areEqual(item, before[index]) && !areEqual(item, before[i]);
  return before.length !== after.length || after.some(isElsewhere);
}
