// The source option `json.lenient`.
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { JSON_FORMAT } from "../../src/formats/json/format.js";
import { readDocument } from "../../src/formats/read.js";
import { fromPointer } from "../../src/runtime/format/data/paths.js";
import { oneType } from "../support/project.js";
import { map, object, string, unit } from "../support/schemas.js";

const LENIENT = { json: { lenient: true } };
const schema = object({ ...unit.properties, notes: map(string) });
const lenient = (text, more) => oneType(schema, { "a.json": text }, { ...LENIENT, ...more });

function errorsOf(text, options) {
  const found = [];
  readDocument(new SourceText("a.json", text), JSON_FORMAT, (each) => found.push(each), options);
  return found.map(({ line, column, message, notes }) =>
    [`${line}:${column} ${message}`, ...notes.map((note) => note.message)].join("; "),
  );
}

test.each(["\n", "\r\n", "\r"])("all four are read, with the line end %j", async (lineEnd) => {
  const text =
    `# it's "a"\n{ name: "one,\n\t# two: 2" # c\n, 'hp' /* ' */ : 1#c\n` +
    `, tags: ['a"b', 'it\\'s', "#//", '\\\\'], ` +
    `notes: {1: '', true: "é", a-b.é: 'x\ny'},}`;
  expect(await lenient(text.replaceAll("\n", lineEnd)).baked()).toEqual({
    a: {
      name: "one,\n\t# two: 2",
      hp: 1,
      tags: ['a"b', "it's", "#//", "\\"],
      notes: { 1: "", true: "é", "a-b.é": "x\ny" },
    },
  });
});

test("positions are those of the text as it is written", async () => {
  const project = lenient("{name:'a\"\r\n\tb',hp:'x',q:1, # c\n bite:{range:[]}}");
  expect(await project.faults()).toEqual([
    "t/a.json:2:8 wrong-type",
    "t/a.json:2:12 unknown-field",
    "t/a.json:3:14 wrong-type",
  ]);
});

test.each([
  '{a: "x,\n "b": "y"}',
  "{a: 'x,\n b: 'y'}",
  '{a: "x,\n b: 1}',
  '{a: "x,\n b: "#fff"\n}',
  "{a: 'x,\n b: 1 # the players'\n}",
  '{a: "x,\n "": 1}',
])("a missing quote in %j is reported where its text starts", (text) => {
  expect(errorsOf(text, LENIENT)).toEqual([expect.stringMatching(/^1:5 this text has no closing quote/)]);
});

test("other mistakes stay errors", () => {
  expect(errorsOf("{a: sword}", LENIENT)).toEqual([expect.stringMatching(/^1:5 .*text goes in quotes/)]);
  expect(errorsOf("{a: 'x\ny'\n b: 1}", LENIENT)).toEqual([expect.stringMatching(/^2:3 a comma is missing/)]);
  expect(errorsOf("{a: '\\q'}", LENIENT)).toEqual([expect.stringMatching(/^1:5 .*unknown escape/)]);
  expect(errorsOf("# nothing", LENIENT)).toEqual([expect.stringContaining("the file is empty")]);
});

test("without the option, only an error that it would mend hints at it", () => {
  for (const text of ["# c\n{}", "{a: 1}", "{1: 1}", "['a']", '["a\nb"]', '["a\tb"]'])
    expect(errorsOf(text, {}), text).toEqual([expect.stringContaining('"lenient": true')]);
  for (const text of ["[a]", '["a,\n"b"]', '["\\q"]', "[1,,] # c", "[True]"])
    expect(errorsOf(text, {}), text).toEqual([expect.not.stringContaining("lenient")]);
});

test.each([{ format: "ini" }, { files: ["t/*.ini", "t/*.xml"] }])("the option cannot apply to %j", async (more) => {
  await expect(lenient("{}", more).workspace()).rejects.toMatchObject({
    diagnostics: [{ file: "bake.json", message: expect.stringContaining("is for JSON") }],
  });
});

const at = (op, pointer, more) => ({ op, id: "T:a", path: fromPointer(pointer), ...more });

test.each([
  ["{name: 'a'}", at("set", "/name", { value: `it's "b"` }), `{name: 'it\\'s "b"'}`],
  ['{name: "a\r\nb"}', at("set", "/name", { value: "c\nd" }), '{name: "c\r\nd"}'],
  ['{name: "a\nb"}', at("set", "/name", { value: "c,\n# d" }), '{name: "c,\n# d"}'],
  ["{\n  hp:1 # c\n}", at("set", "/name", { value: "a" }), '{\n  hp:1, # c\n  name:"a"\n}'],
  [
    "{\n  name: 'a\n# b'\n}",
    at("set", "/notes", { value: { "a b": "c" } }),
    "{\n  name: 'a\n# b',\n  notes: { 'a b': 'c' }\n}",
  ],
  ["{'hp': 1}", at("set", "/tags", { value: ["a"] }), "{'hp': 1, 'tags': ['a']}"],
  ["{tags: ['a']}", at("insert", "/tags", { index: 0, value: "b" }), "{tags: ['b', 'a']}"],
  ["{\n hp: 1, # c\n name: 'a'\n}", at("unset", "/hp"), "{\n name: 'a'\n}"],
  ["{\n hp: 1 # c, d\n , name: 'a'\n}", at("unset", "/hp"), "{\n  name: 'a'\n}"],
  [
    "{tags: [\n 'a\n#', # A\n 'b', # B\n]}",
    at("move", "/tags", { index: 0, to: 1 }),
    "{tags: [\n 'b', # B\n 'a\n#', # A\n]}",
  ],
])("an edit of %j follows the file", async (before, command, after) => {
  const project = lenient(before);
  await (await project.workspace()).apply([command]);
  expect(project.read("t/a.json")).toBe(after);
});

test("new records, files and keys are quoted as the others are", async () => {
  const many = lenient("{\n  a: { name: 'x' } # c\n}", { records: "/*" });
  await (await many.workspace()).apply([
    { op: "create", id: "T:b", value: { name: "y" } },
    { op: "duplicate", id: "T:b", key: "c d" },
    { op: "rename", id: "T:a", key: "e" },
  ]);
  expect(many.read("t/a.json")).toBe("{\n  e: { name: 'x' }, # c\n  b: { name: 'y' },\n  'c d': { name: 'y' }\n}");
  const one = lenient("{name: 'x'}");
  await (await one.workspace()).apply([{ op: "create", id: "T:b", value: { name: "y" } }]);
  expect(one.read("t/b.json")).toBe("{\n  name: 'y'\n}\n");
});
