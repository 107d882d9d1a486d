// Fits a source's `records` path to a format in which a file may hold several documents. Such a file is a list of
// them, so `/*` takes each as a record.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { isGroup, type Node } from "../../formats/document.js";
import { headOf } from "../../schema/bind/source-map.js";
import type { Source } from "../setup.js";

/** Returns the node at which the path starts, or undefined after reporting that the path would miss the documents. */
export function asDocuments(root: Node, { steps, options, type }: Source, report: Report): Node | undefined {
  if (root.kind === "list" && root.holdsDocuments) {
    const [first] = steps;
    if (first === undefined ? !type.shape.object || type.shape.list : /^(\*|\d+)$/.test(first)) return root;
    const message = `this file has ${root.items.length} documents, and its source reads one`;
    const hint = `to read each, give the source "records": "/*${steps.map((step) => `/${step}`).join("")}"`;
    report(error("wrong-type", headOf(root.items[1] as Node), message, first ? hint : `${hint} and a "key"`));
    return undefined;
  }
  // A file's only document is no list, but it shows that it is a record by having the key.
  if (!isGroup(root) || !root.rules.hasDocuments || String(steps) !== "*") return root;
  const isRecord = root.members.some(({ name, value }) => name === options.key && value.kind === "literal");
  return isRecord ? { kind: "list", source: root.source, start: root.start, end: root.end, items: [root] } : root;
}
