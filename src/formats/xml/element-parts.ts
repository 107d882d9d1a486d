// Finds the elements of a file that has been read, and where their parts are written.
import type { Range } from "../../diagnostics/source-text.js";
import { type GroupNode, isAttribute, type Member } from "../document.js";
import { lastStartingBy } from "../sorted-search.js";

const START_TAG = /<[^\s/>]+(?:\s+[^\s=/>]+\s*=\s*(?:"[^"]*"|'[^']*'))*/y;

/** Returns the offset after the element's last attribute, and the range between its tags unless it closes itself. */
export function insideOf(text: string, { start, end }: GroupNode): { head: number; content?: Range } {
  START_TAG.lastIndex = start;
  START_TAG.test(text);
  const head = START_TAG.lastIndex;
  const startTagEnd = text.indexOf(">", head) + 1;
  return startTagEnd === end
    ? { head }
    : { head, content: { start: startTagEnd, end: text.lastIndexOf("<", end - 1) } };
}

/** Returns the innermost element around `at` as the reader made it. A bound node lacks its operators and directives. */
export function elementAround(root: GroupNode, at: number): GroupNode {
  for (let element = root; ; ) {
    const children = childElementsOf(element);
    const inner = children[lastStartingBy(children, at, ({ start }) => start)];
    if (!inner || at >= inner.end) return element;
    element = inner;
  }
}

const knownChildren = new WeakMap<GroupNode, readonly GroupNode[]>();

function childElementsOf(element: GroupNode): readonly GroupNode[] {
  const children =
    knownChildren.get(element) ??
    element.members.flatMap(({ value }) => (value.kind === "element" ? [value] : [])).sort((a, b) => a.start - b.start);
  knownChildren.set(element, children);
  return children;
}

/** Returns the attributes that are written in the element's own start tag, in order. */
export function writtenAttributesOf({ members, reserved = [] }: GroupNode): Member[] {
  const attributes = [...members.filter(isAttribute), ...reserved];
  return attributes.filter(({ defaultedIn }) => defaultedIn === undefined).sort((a, b) => a.start - b.start);
}
