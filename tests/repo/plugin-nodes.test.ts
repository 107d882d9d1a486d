import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { INI_FORMAT } from "../../src/formats/ini/format.js";
import { XML_FORMAT } from "../../src/formats/xml/format.js";
import { NodeReader, toSourceNode } from "../../src/repo/plugins/nodes.js";

/** A plugin can see the order of a node's members, and those whose value is undefined. */
function keysOf(node) {
  return [Object.keys(node).join(" "), ...(node.children ?? []).flatMap(keysOf)];
}

test.each([
  [XML_FORMAT, '<u a="1"><b>2</b></u>', ["name children at", "name text isAttribute at", "name text children at"]],
  [INI_FORMAT, "a = 1\nb += 2", ["name children at", "name text at", "name text operator at"]],
])("a plugin's node has only the members that apply to it: %#", (format, text, keys) => {
  expect(keysOf(toSourceNode(format.read(new SourceText("a", text), () => {}, {})))).toEqual(keys);
});

test("a leaf that a plugin leaves alone is read as one that it builds again", () => {
  const source = new SourceText("a", '<u><a>1</a><b x="2">3</b><c/><d> <![CDATA[ ]]> </d><e><f>4</f></e><g>5</g></u>');
  const root = XML_FORMAT.read(source, expect.unreachable, {});
  const changes = { a: {}, f: { name: "h" }, g: { text: "6" }, d: { operator: "add" } };
  // Without `children`, a leaf means the same, and cannot be taken as it was read.
  const read = (leaf) => {
    const visit = (node) => ({
      ...node,
      ...changes[node.name],
      ...(node.children?.length === 0 ? leaf : { children: node.children?.map(visit) }),
    });
    const result = new NodeReader(expect.unreachable).node(visit(toSourceNode(root)), root, root);
    return JSON.parse(JSON.stringify(result, (name, value) => (name === "source" ? undefined : value || undefined)));
  };
  const kept = read({});
  expect(kept).toEqual(read({ children: undefined }));
  expect(kept.members.map(({ name, value }) => `${name}${value.text?.text ?? ""}`)).toEqual([
    "a1",
    "b3",
    "c",
    "d ",
    "e",
    "g6",
  ]);
});
