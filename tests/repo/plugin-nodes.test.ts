import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { INI_FORMAT } from "../../src/formats/ini/format.js";
import { XML_FORMAT } from "../../src/formats/xml/format.js";
import { toSourceNode } from "../../src/repo/plugins/nodes.js";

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
