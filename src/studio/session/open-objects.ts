// Counts who needs each object of a tree, so that an object stays in the tree's snapshot until nobody does.
import type { Tree } from "../../tree/tree.js";

const referenceCounts = new WeakMap<Tree, Map<string, number>>();

/** Keeps the objects from being released until the returned function is called. */
export function keepOpen(tree: Tree, ids: readonly string[]): () => void {
  const counts = referenceCounts.get(tree) ?? new Map<string, number>();
  referenceCounts.set(tree, counts);
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  // The release is put off until after the next effect, which usually wants the same objects.
  return () =>
    void setTimeout(() => {
      for (const id of ids) if (counts.set(id, (counts.get(id) ?? 1) - 1).get(id) === 0) tree.release(id);
    });
}
