// What YAML means: plain scalars by the schema, aliases, tags and documents, and the errors of what means nothing.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { readPartialDocument } from "../../src/formats/read.js";
import { formatOf } from "../../src/formats/registry.js";
import { infer } from "../support/infer.js";
import { oneType, TestProject } from "../support/project.js";
import { chooser, textType } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { writeYaml } from "../support/random-yaml.js";
import { boolean, integer, list, number, object, string, unit, variant } from "../support/schemas.js";

const read = (text) => readPartialDocument(new SourceText("a.yml", text), formatOf("a.yml"));
const dataOf = (node) =>
  node.items?.map(dataOf) ??
  (node.members ? Object.fromEntries(node.members.map(({ name, value }) => [name, dataOf(value)])) : node.value);
const either = (...type) => ({ type });

test("the schema says what a plain scalar is", async () => {
  const cases = [
    ...["007", "no", "1.10", "1e3", "0x1F", ".inf", "~", "null", "", "2001-02-03", "a, b ;c"].map((text) => [
      string,
      text,
      text,
    ]),
    [integer, "007", 7],
    [integer, "0o17", 15],
    [integer, "-0x1F", -31],
    [integer, "1e3", 1000],
    [integer, "", undefined],
    [{ ...integer, format: "uint64" }, "18446744073709551615", 18446744073709551615n],
    [number, "50%", 0.5],
    [boolean, "Off", false],
    [boolean, "1", true],
    [list(string), "", []],
    [list(string), "[007, no, 'a, b']", ["007", "no", "a, b"]],
    [list(number, { "x-split": "," }), "0.5, 2", [0.5, 2]],
    [either("string", "null"), "~", null],
    [either("string", "null"), "", null],
    [either("string", "null"), "'null'", "null"],
    [either("string", "number"), "007", "007"],
    [either("string", "number"), "1.50", 1.5],
    [either("string", "number"), "'1'", "1"],
    [either("string", "number"), ".inf", ".inf"],
    [either("string", "integer"), "1.0", "1.0"],
    [either("string", "boolean"), "no", "no"],
    [either("string", "boolean"), "False", false],
    [either("string", "number"), "!!str 5", "5"],
    [{ enum: ["no", "01", 2] }, "no", "no"],
    [{ enum: ["no", "01", 2] }, "01", "01"],
    [{ enum: ["no", "01", 2] }, "2", 2],
    [{}, "[no, True, 0x1F, 1.10, ~, 2001-02-03, '5']", ["no", true, 31, 1.1, null, "2001-02-03", "5"]],
    [string, "|\n  a\n   b\n", "a\n b\n"],
    [string, ">-\n  a\n  b\n", "a b"],
  ];
  const schema = object(Object.fromEntries(cases.map(([type], i) => [`f${i}`, type])));
  const { a } = await oneType(schema, { "a.yaml": cases.map(([, text], i) => `f${i}: ${text}\n`).join("") }).baked();
  expect(cases.map(([, text], i) => [text, a[`f${i}`]])).toEqual(cases.map(([, text, value]) => [text, value]));
});

test("what the schema does not allow is an error at its place", async () => {
  const lines = [
    "hp: '5'",
    "hp: 5;4",
    "speed: 1,5",
    "speed: .nan",
    "hp: ~",
    "tags: a, b",
    "size: Small",
    "Hp: 1",
    "name: !hey you",
    "hp: 1\nhp: 2",
    "bite: !Big {}",
  ];
  const project = oneType(unit, Object.fromEntries(lines.map((line, i) => [`${"abcdefghijk"[i]}.yml`, line])));
  expect(await project.faults()).toEqual([
    "t/a.yml:1:5 wrong-type",
    "t/b.yml:1:5 wrong-type",
    "t/c.yml:1:8 wrong-type",
    "t/d.yml:1:8 wrong-type",
    "t/e.yml:1:5 wrong-type",
    "t/f.yml:1:7 wrong-type",
    "t/g.yml:1:7 not-allowed",
    "t/h.yml:1:1 unknown-field",
    "t/i.yml:1:7 unknown-field",
    "t/j.yml:2:1 repeated-field",
    "t/k.yml:1:7 unknown-field",
  ]);
});

test("a colour that YAML takes for a comment is a warning", async () => {
  const project = oneType(unit, { "a.yml": "name: #ff8800\nhp: #add later\nbite: #fade\n  damage: 1" });
  expect(await project.faults()).toEqual(["t/a.yml:1:7 ambiguous-text!"]);
});

test("keys, parents, filters and operators", async () => {
  const text = `\ufeff- { id: 007, kind: 01, $abstract: yes, hp: 10, tags: [a], name: Bond }\r
- id: 1.10\r
  kind: 01\r
  $extends: 007\r
  hp: {$add: 5}\r
  tags:\r
    $add: [no]\r
  name: {$unset: true}\r
- { id: other, kind: 1 }\r
`;
  const schema = object({ id: string, kind: string, hp: integer, tags: list(string), name: string });
  const project = oneType(
    schema,
    { "a.yml": text, "empty.yml": "# none yet\n" },
    { records: "/*", key: "id", where: { kind: "01" } },
  );
  expect(await project.baked()).toEqual({ "1.10": { id: "1.10", kind: "01", hp: 15, tags: ["a", "no"] } });
  expect(await oneType(unit, { "a.yml": "", "b.yml": "$schema: t.json\n" }).baked()).toEqual({ a: {}, b: {} });
});

test("a script's variables get their types from the script", async () => {
  const schema = object({
    script: { ...string, "x-ref": "Script" },
    set: { type: "object", "x-variables-of": "script" },
  });
  const project = new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: ["a.yml"] } }, scripts: { sources: ["*.zephyr"] } },
    "t.json": schema,
    "door.zephyr": "String code\nBool open\nList<String> keys",
    "a.yml": "script: door\nset: { code: 007, open: yes, keys: [01, no] }",
  });
  expect((await project.baked()).a.set).toEqual({ code: "007", open: true, keys: ["01", "no"] });
});

test("merge keys: own members win, then the earlier mapping, and a template's mark is not merged", async () => {
  const text = "a: &a {$abstract: true, hp: 1, name: A}\nb: &b {hp: 2, speed: 2}\nc: {name: C, <<: [*a, *b]}\nd: *b\n";
  const b = { hp: 2, speed: 2 };
  expect(await oneType(unit, { "a.yml": text }, { records: "/*" }).baked()).toEqual({
    b,
    c: { hp: 1, name: "C", speed: 2 },
    d: b,
  });
});

test("a mistake in an aliased value is reported once, where it was typed", async () => {
  const text =
    "a: &a\n  hp: &n lots\n  hitp: 1\nb: *a\nc: {<<: *a, bite: {damage: *n}}\nd: {name: &w word, speed: *w}\n";
  const project = oneType(unit, { "a.yml": text }, { records: "/*" });
  expect(await project.faults()).toEqual([
    "t/a.yml:2:10 wrong-type",
    "t/a.yml:3:3 unknown-field",
    "t/a.yml:6:14 wrong-type",
  ]);
  expect((await project.build()).diagnostics[2].notes).toMatchObject([{ line: 6, column: 27 }]);
});

test("a tag is the member $tag, and is never dropped", async () => {
  const text =
    "- !type:Heal\n  by: 2\n- !Idle\n- !Colour red\n- !<Path> [1, 2]\n- !!com.game.Orc {}\n- !!map {a: !!float 1}\n- ! 5";
  expect(dataOf(read(text).root)).toEqual([
    { $tag: "type:Heal", by: 2 },
    { $tag: "Idle" },
    { $tag: "Colour", $value: "red" },
    { $tag: "Path", $value: [1, 2] },
    { $tag: "com.game.Orc" },
    { a: 1 },
    "5",
  ]);
  const choice = list({ oneOf: [variant("1", { by: string }), variant("2", { by: integer })] });
  expect((await oneType(choice, { "a.yml": "- {kind: 1, by: 07}\n- {kind: 2, by: 07}" }).baked()).a).toEqual([
    { kind: "1", by: "07" },
    { kind: "2", by: 7 },
  ]);
});

test("documents are records, however many a file has", async () => {
  const files = { "a.yml": "---\nname: a\n---\nname: b\n...\n---\n", "c.yml": "name: c\n" };
  expect(Object.keys(await oneType(unit, files, { records: "/*", key: "name" }).baked())).toEqual(["a", "b", "c"]);
  expect(await oneType(unit, files).message()).toContain(
    '2 documents, and its source reads one; to read each, give the source "records": "/*"',
  );
  expect(await oneType(unit, { "a.yml": "u: {a: {}}\n---\nu: {b: {}}" }, { records: "/u/*" }).message()).toContain(
    '"/*/u/*"',
  );
  const unity =
    "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &12\nGameObject: {}\n--- !u!4 &34\nTransform: {}\n";
  expect(dataOf(read(unity).root)).toEqual([
    { $tag: "u!1", GameObject: {} },
    { $tag: "u!4", Transform: {} },
  ]);
  expect(read(unity.replace("&34", "&34 stripped")).diagnostics[0].message).toContain("Unity");
});

test("lines between brackets may have any indentation, and a text that looks like them stays as it is", () => {
  const text = "a: [\n\tone\n  two, # b: ]\n'c]',\n]\nb: |\n  x: [\n  y # z\nc: {\nd: 1\n}\ne: f]\n";
  expect(dataOf(read(text).root)).toEqual({ a: ["one two", "c]"], b: "x: [\ny # z\n", c: { d: 1 }, e: "f]" });
  expect(dataOf(read('# x: [\na:\t[1,\t2]\nb: "c: [" # d').root)).toEqual({ a: [1, 2], b: "c: [" });
});

test.each([
  ["a: 1\nspe\nb: 2", "2:1 a colon is missing", { a: 1, b: 2 }],
  ["a: 1\nspe", "2:1 a colon is missing", { a: 1 }],
  ["hp:5\nb: 2", "1:3 a space is missing", { b: 2 }],
  ["a: 1\nhp:5\n\nb: 2", "2:3 a space is missing", { a: 1, b: 2 }],
  ['a: "x\nb: 2', "1:4 this text has no closing quote", { a: null, b: 2 }],
  ["a: [1,\n  2\nb: 2", "1:4 this bracket is never closed", { a: 2, b: 2 }],
  ["a: {x: 1 y: 2}\nb: 2", "1:11 a comma or a bracket", { a: null, b: 2 }],
  ["a:\n\tx: 1\nb: 2", "2:1 YAML is indented with spaces", { a: null, b: 2 }],
  ["a: Note: this\nb: 2", "1:8 a line cannot have a second name", { a: null, b: 2 }],
  ["a: 1\n  x: 1\nb: 2", "2:3 this line does not line up", { a: 1, b: 2 }],
  ["a:\n    x: 1\n  y: 1", "3:3 this line does not line up", { a: { x: 1 } }],
  ["a: 1\n- x", "2:1 this line does not line up", { a: 1 }],
  ["a: 'it's'", "1:8 there is more text after the closing quote", { a: null }],
  ['a: "C:\\dir"', "1:8 this text has an unknown escape", { a: null }],
  ["a:\u00a01\nb: 2", "1:2 a plain space must follow", { b: 2 }],
  ["```yaml\na: 1\n```", "1:1 this is Markdown's", { a: 1 }],
  ["a: @home", "1:4 @ does not belong here", { a: null }],
  ["a: *b\nb: &b 1", '1:4 no anchor "&b"', { a: null, b: 1 }],
  ["a: &a [*a]", "1:8 this alias is inside", { a: null }],
  ["a: 1\n[x, y]: 2", "2:1 a name must be text", { a: 1 }],
  ["a: {<<: 5}", "1:9 a merge key takes a mapping", { a: {} }],
  ["<<: {a: 1}\n<<: {a: 2}", '2:1 "<<" is given twice', { a: 1 }],
  ["a: !!int x", "1:4 this tag is for integers", { a: "x" }],
  ["!t a: 1", "1:1 a name cannot have a tag", { a: 1 }],
  ["a:\n\u00a0\u00a0x: 1", "2:1 this name starts with an invisible", { a: null, "\u00a0\u00a0x": 1 }],
  ["<<<<<<< ours\na: 1\n=======\nb: 2\n>>>>>>> theirs", "1:1 this is a merge conflict", { a: 1, b: 2 }],
])("%j is an error at %s, with a tree beside it", (text, expected, partial) => {
  const { root, diagnostics } = read(text);
  expect(diagnostics.map(({ line, column, message }) => `${line}:${column} ${message}`)).toEqual([
    expect.stringContaining(expected),
  ]);
  expect(dataOf(root)).toEqual(partial);
});

test("random files with aliases and merge keys read as the package yaml reads them", () => {
  const values = textType.chain(({ value }) => fc.array(value, { minLength: 1, maxLength: 4 }));
  let merges = 0;
  const property = fc.property(values, chooser, (value, choose) => {
    const text = writeYaml([...value, ...value], choose, true);
    const { root, diagnostics } = read(text);
    merges += Number(text.includes("<<:"));
    expect([diagnostics, dataOf(root)], text).toEqual([[], parse(text, { merge: true, maxAliasCount: -1 })]);
  });
  fc.assert(property, seeded(200));
  expect(merges).toBeGreaterThan(20);
});

test("infer keeps what a number or a boolean would lose", async () => {
  const files = {
    "a.yml":
      "code: 007\nversion: 1.10\nflag: yes\nspeed: 2.0\nmixed: 5\nland: no\nsize: .inf\ntags:\ndoes: [!A {x: 1}, !B {y: z}]",
    "b.yml": "code: 12\nversion: 1.9\nflag: false\nspeed: 3\nmixed: a\nland: se\nsize: 1\ntags: [a]\ndoes: [!B ]",
  };
  const project = oneType({}, files);
  const { properties } = await infer(project);
  expect(properties).toMatchObject({ code: string, version: string, flag: boolean, speed: number, land: string });
  expect(properties.does.items.anyOf).toHaveLength(2);
  expect((await project.baked()).a).toMatchObject({
    code: "007",
    version: "1.10",
    flag: true,
    mixed: 5,
    size: ".inf",
    tags: null,
  });
});
