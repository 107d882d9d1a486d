// A diagnostic about a source has a range, and carries what it suggests as replacements that a program can apply.
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";

const SCHEMA = {
  type: "object",
  properties: {
    name: { type: "string" },
    damage: { type: "number", "x-was": ["power"] },
    ammo: { type: "string", "x-ref": "T" },
    icon: { type: "string", "x-file": "art" },
  },
};

test.each([
  ["a.ini", "damge = 5\n", "damage = 5\n"],
  ["a.xml", "<a>\r\n  <damge>5</damge>\r\n</a>", "<a>\r\n  <damage>5</damage>\r\n</a>"],
  ["a.json", '{"name": "𝄞", "damge": 5}', '{"name": "𝄞", "damage": 5}'],
  ["a.xml", "<a><power>5</power></a>", "<a><damage>5</damage></a>"],
  ["a.ini", "ammo = arow ; cheap\n", "ammo = arrow ; cheap\n"],
  ["a.ini", '$extends = "arow"\n', '$extends = "arrow"\n'],
  ["a.json", '{"icon": "Axe.png"}', '{"icon": "axe.png"}'],
  ["a.ini", "damage: 5\n", "damage= 5\n"],
  ["a.ini", "// old\ndamage = 5\n", "; old\ndamage = 5\n"],
  ["a.ini", "damage = −5\n", "damage = -5\n"],
  ["a.json", '{"name": "a"\n"damage": 5}', '{"name": "a",\n"damage": 5}'],
  ["a.xml", '<a name="Salt & pepper"/>', '<a name="Salt &amp; pepper"/>'],
  ["a.xml", "<a><name>1 < 2</name></a>", "<a><name>1 &lt; 2</name></a>"],
  ["a.xml", "<a><name>[[1]]></name></a>", "<a><name>[[1]]&gt;</name></a>"],
])("the fix for %s: %j gives a file with no diagnostic", async (file, wrong, right) => {
  const project = oneType(SCHEMA, { [file]: wrong, "arrow.json": {} }).write({ "art/axe.png": "pixels" });
  const { diagnostics } = await project.build();
  expect(diagnostics).toHaveLength(1);
  const lines = wrong.split("\n");
  for (const { file: path, line, column, endLine, endColumn, text } of diagnostics[0].fix.toReversed()) {
    expect([path, endLine]).toEqual([`t/${file}`, line]);
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + text + lines[line - 1].slice(endColumn - 1);
  }
  expect(lines.join("\n")).toBe(right);
  expect(await project.write({ [`t/${file}`]: right }).faults()).toEqual([]);
});

test("a range covers the value, across lines too", async () => {
  const { diagnostics } = await oneType(SCHEMA, { "a.json": '{\n  "damage": [\n    1\n  ]\n}' }).build();
  expect(diagnostics).toMatchObject([{ line: 2, column: 13, endLine: 4, endColumn: 4 }]);
  expect(diagnostics[0].fix).toBeUndefined();
});

test("a name that the format would have to escape is suggested in words alone", async () => {
  const project = oneType(SCHEMA, { "a.xml": '<a ammo="saltpepper"/>', "salt&pepper.json": {} });
  const [{ notes, fix }] = (await project.build()).diagnostics;
  expect([notes[0].message, fix]).toEqual(['did you mean "salt&pepper"?', undefined]);
});
