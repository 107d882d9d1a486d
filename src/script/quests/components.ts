// Splits a directed graph into its strongly connected components, which is how circles of quests are found.

/**
 * Returns the strongly connected components, each after all that it has edges to. This is Tarjan's algorithm with a
 * stack of its own, since recursion would overflow on a long chain of quests.
 */
export function stronglyConnected<T>(nodes: readonly T[], edgesOf: (node: T) => T[]): T[][] {
  const marks = new Map<T, { readonly index: number; low: number; isOpen: boolean }>();
  const open: T[] = [];
  const components: T[][] = [];
  for (const root of nodes) {
    const path: { node: T; edges: T[]; depth: number }[] = [];
    const visit = (node: T) => {
      marks.set(node, { index: marks.size, low: marks.size, isOpen: true });
      path.push({ node, edges: edgesOf(node), depth: open.push(node) - 1 });
    };
    if (!marks.has(root)) visit(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const mark = marks.get(top.node) as { index: number; low: number };
      const next = top.edges.at(-1);
      const other = next === undefined ? undefined : marks.get(next);
      if (next === undefined) {
        path.pop();
        const component = mark.low === mark.index ? open.splice(top.depth) : [];
        for (const node of component) Object.assign(marks.get(node) as object, { isOpen: false });
        if (component.length > 0) components.push(component);
      } else if (other) {
        top.edges.pop();
        if (other.isOpen) mark.low = Math.min(mark.low, other.low);
      } else {
        visit(next);
      }
    }
  }
  return components;
}
