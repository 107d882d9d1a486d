// Opens bake.json for an edit, and keeps the paths in its packages in step with files that move.

import { posix } from "node:path";
import { PROJECT_FILE } from "../files/file-system.js";
import type { GroupNode, Node } from "../formats/document.js";
import { decodeSource } from "../formats/encoding.js";
import { JSON_FORMAT } from "../formats/json/format.js";
import { readDocument } from "../formats/read.js";
import type { Transaction } from "./transaction.js";

export function openProjectFile(transaction: Transaction) {
  const bytes = transaction.read(PROJECT_FILE)?.bytes as Uint8Array;
  const source = decodeSource(PROJECT_FILE, bytes, () => {}) as NonNullable<ReturnType<typeof decodeSource>>;
  const root = readDocument(source, JSON_FORMAT, () => {}) as GroupNode;
  return { source, root, editor: JSON_FORMAT.editorOf(source.text, root, {}) };
}

/** Moves a source. A package that takes or leaves out the file by its name does the same with the new name. */
export function moveSource(transaction: Transaction, from: string, to: string): void {
  transaction.move(from, to);
  const { source, root, editor } = openProjectFile(transaction);
  const packages = root.members.find(({ name }) => name === "packages")?.value;
  const edits = (packages ? stringsIn(packages) : []).flatMap(({ node, text }) => {
    const negation = text.startsWith("!") ? "!" : "";
    const isFile = posix.normalize(text.slice(negation.length)) === from;
    return (isFile && editor.setScalar({ node, members: [] }, negation + to, text)[0]) || [];
  });
  if (edits.length > 0) transaction.edit(source, edits);
}

function stringsIn(node: Node): { node: Node; text: string }[] {
  if (node.kind === "literal") return typeof node.value === "string" ? [{ node, text: node.value }] : [];
  if ("items" in node) return node.items.flatMap(stringsIn);
  return "members" in node ? node.members.flatMap(({ value }) => stringsIn(value)) : [];
}
