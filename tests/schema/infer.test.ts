import fc from "fast-check";
import { expect, test } from "vitest";
import { infer } from "../support/infer.js";
import { oneType, TestProject } from "../support/project.js";
import { chooser, textType, WRITERS } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { XSI } from "../support/random-xml.js";
import { boolean, integer, list, number, string } from "../support/schemas.js";

const inIni = (name, ...values) =>
  oneType({}, Object.fromEntries(values.map((value, i) => [`f${i}.ini`, `${name} = ${value}`])));

test.each([
  ["x", ["1", "-2", "+3", "", "4 # note"], integer],
  ["x", ["1", "2.0"], number],
  ["x", ["50%", ".25", "1e-3"], number],
  ["x", ["1", "007"], string],
  ["x", ["1", "12E4"], string],
  ["x", ["50%", "50"], string],
  ["x", ['"12"'], string],
  ["x", ["1,000"], string],
  ["x", ["0.1234567890123456789012"], string],
  ["x", ["1.9", "1.10"], string],
  ["x", ["1.1", "1.10"], string],
  ["x", ["Yes, sir", "No, thanks"], string],
  ["x", ["1,5", "2"], list(integer, { $comment: expect.stringContaining("decimal points") })],
  ["version", ["1.0"], string],
  ["x", ["18446744073709551615"], { ...integer, format: "uint64" }],
  ["x", ["99999999999999999999999"], string],
  ["x", ["Yes", "off", "true"], boolean],
  ["x", ["1", "0"], integer],
  ["x", ["a, b", "c"], list(string)],
  ["x", ["Halt, who goes there"], string],
  ["x", ["1 2.5 3"], list(number, { "x-split": " " })],
  ["x", [Array.from({ length: 20 }, (_, i) => i * 20).join()], list({ ...integer, format: "uint16" })],
  ["x", ["1\nx = 2", "3"], list(integer)],
  ["x", ["hp,1\nx = mp,2"], list(list({ type: ["string", "integer"] }))],
  ["x", ["Well, well.\nx = So, then."], list(string, { "x-split": "\n" })],
  ["x", Array.from({ length: 9 }, (_, i) => ["fire", "ice"][i % 2]), { enum: ["fire", "ice"] }],
  ["x", ["f1", "f0"], { ...string, "x-ref": "T" }],
  ["x", ["f0", "f1"], string],
  [
    "x",
    ["f1", "f2", "f3", "nobody"],
    { ...string, $comment: 'Probably "x-ref": "T". That type would need "externalKeys" for "nobody".' },
  ],
])("%s = %j", async (name, values, schema) => {
  expect((await infer(inIni(name, ...values))).properties[name]).toEqual(schema);
});

test("directives are no fields, and what is inherited counts as present", async () => {
  const project = oneType(
    {},
    {
      "base.ini": "$abstract = yes\nhp = 5\nspeed = 1\ntags = x",
      "a.json": { $extends: "base", name: "A", hp: { $mul: 1.5 }, speed: { $unset: true } },
      "b.xml": '<u extends="base" name="B"><tags op="add">y</tags></u>',
    },
  );
  const { properties, required } = await infer(project);
  expect(properties).toEqual({ name: string, hp: number, speed: integer, tags: list(string) });
  expect(required.toSorted()).toEqual(["hp", "name", "tags"]);
  expect((await project.baked()).a.hp).toBe(7.5);
});

test("XML: wrappers, text, flags, and an attribute and a child of one name", async () => {
  const project = oneType(
    {},
    {
      "a.xml":
        '<u id="1"><id>x</id><boss/><say mood="sad">hi</say><drops><d n="1"/><d n="2"/></drops><cell/><cell>1</cell></u>',
    },
  );
  await infer(project);
  expect((await project.baked()).a).toEqual({
    id: 1,
    idElement: "x",
    boss: true,
    say: { mood: "sad", text: "hi" },
    drops: [{ n: 1 }, { n: 2 }],
    cell: ["", "1"],
  });
});

test("maps, shared shapes and recursion", async () => {
  const leaf = { name: "c", size: 1 };
  const tree = { name: "a", size: 2, children: [{ name: "b", size: 1, children: [leaf] }] };
  const asset = { prices: { 1: 5, 7: 2 }, from: { x: 1, y: 2 }, to: { y: 0.5, x: 1 }, tree, note: [null, "a", 1] };
  const { properties, $defs } = await infer(oneType({}, { "a.json": asset }));
  expect(properties).toEqual({
    prices: { type: "object", additionalProperties: integer },
    from: { $ref: "#/$defs/From" },
    to: { $ref: "#/$defs/From" },
    tree: { $ref: "#/$defs/Tree" },
    note: list({ type: ["string", "integer", "null"] }),
  });
  expect([$defs.From.properties, $defs.Tree.properties.children, $defs.Tree.required]).toEqual([
    { x: integer, y: number },
    list({ $ref: "#/$defs/Tree" }),
    ["name", "size"],
  ]);
});

test("the command overwrites only with --force, and infers from no broken file", () => {
  const project = oneType({ description: "mine" }, { "a.ini": "hp = 1", "b.ini": "hp" });
  expect(project.bake("infer").stdout).toBe("kept  t.schema.json; --force replaces it\n");
  expect(project.bake("infer", "--force")).toMatchObject({ status: 1, stderr: expect.stringContaining("t/b.ini:1:1") });
  expect(project.read("t.schema.json")).toContain("mine");
  expect(project.remove("t/b.ini").bake("infer", "T", "--force").stdout).toBe("wrote t.schema.json\n");
});

test("two types in one schema file", async () => {
  const types = {
    A: { schema: "s.json#/$defs/A", sources: ["a.ini"] },
    B: { schema: "s.json#/$defs/B", sources: ["b.ini"] },
  };
  const { $defs } = await infer(new TestProject({ "bake.json": { types }, "a.ini": "x = 1", "b.ini": "x = y" }));
  expect([$defs.A.properties.x, $defs.B.properties.x]).toEqual([integer, string]);
});

test("any JSON bakes back equal under its inferred schema", async () => {
  const name = fc.constantFrom("a", "b", "c", "1", "2", "x y", "__proto__", "type", "properties", "shared");
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 1, 2.5, "", "s", "f0"),
      fc.array(tie("json"), { maxLength: 3 }),
      fc.array(fc.tuple(name, tie("json")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(fc.array(json, { minLength: 1, maxLength: 5 }), async (values) => {
      const project = oneType({}, Object.fromEntries(values.map((value, i) => [`f${i}.json`, JSON.stringify(value)])));
      await infer(project);
      expect(Object.values(await project.baked())).toEqual(values);
    }),
    seeded(80),
  );
});

test("any INI, XML or YAML bakes with no warning under its inferred schema", async () => {
  const assets = textType.chain(({ value }) => fc.array(value, { minLength: 1, maxLength: 4 }));
  await fc.assert(
    fc.asyncProperty(assets, fc.constantFrom("ini", "xml", "yaml"), chooser, async (values, format, choose) => {
      const texts = values.map((value, i) => [`f${i}.${format}`, WRITERS[format](value, choose)]);
      await infer(oneType({}, Object.fromEntries(texts))).catch((cause) =>
        expect.fail(`${texts.flat().join("\n")}\n${cause.message}`),
      );
    }),
    seeded(100),
  );
});

test("keys stay as typed, and numbers refer only by a whole word", async () => {
  const text = '<all><u id="0x10" t_id="1" total="1"/><u id="1" t_id="1" total="1"/></all>';
  const { properties } = await infer(oneType({}, { "all.xml": text }, { records: "/u", key: "id" }));
  expect([properties.id, properties.t_id, properties.total]).toEqual([string, { ...integer, "x-ref": "T" }, integer]);
});

test.each([
  [["800;was 700, 600", "500", ";none"], [800, 500, undefined], false],
  [["false;", "yes;a, b", "no"], [false, true, false], false],
  [
    ["1,2;was 3", "4, 5"],
    [
      [1, 2],
      [4, 5],
    ],
    false,
  ],
  [["800;700", "500", "300"], [800, 500, 300], true],
  [["1;axe", "2;bow"], [1, 2], true],
  [["5;4", "5;2", "7"], ["5;4", "5;2", "7"], true],
  [["1", "2", "3;4;5"], ["1", "2", "3;4;5"], true],
  [["(R=1,G=0.5)", "Vector2(3, 4)"], ["(R=1,G=0.5)", "Vector2(3, 4)"], false],
  [["V(1, 2), V(3, 4)"], [["V(1, 2)", "V(3, 4)"]], false],
])("the INI values %j are inferred to be %j", async (texts, values, isDoubted) => {
  const project = oneType({}, Object.fromEntries(texts.map((text, i) => [`f${i}.ini`, `x=${text}`])));
  expect("$comment" in (await infer(project)).properties.x).toBe(isDoubted);
  expect(Object.values(await project.baked()).map(({ x }) => x)).toEqual(values);
});

test.each([
  [
    ['<x i:nil="true"/>', "<x>5</x>"],
    [null, 5],
  ],
  [
    ['<x i:nil="true"/>', "<x/>"],
    [null, true],
  ],
  [
    ['<x i:nil="true"/>', "<x><n>1</n><n>2</n></x>"],
    [null, [1, 2]],
  ],
  [
    ['<x i:nil="true"/>', '<x>1</x><x i:nil="true"/>'],
    [[null], [1, null]],
  ],
  [
    ['<x i:type="Heal"/>', '<x xsi:type="Burn">5</x>'],
    [{ "xsi:type": "Heal" }, { "xsi:type": "Burn", text: 5 }],
  ],
  [['<x xml:lang="de">Axt</x>'], [{ "xml:lang": "de", text: "Axt" }]],
  [
    ['<x xml:space="preserve"> </x>', "<x/>"],
    [" ", ""],
  ],
  [
    ["<x>Press <key>A</key> now</x>", "<x>Quit</x>", "<x><b>Run</b></x>"],
    ["Press <key>A</key> now", "Quit", "<b>Run</b>"],
  ],
  [
    ['<x id="a">Go <b>on</b></x>', '<x id="b"><i>No</i></x>'],
    [
      { id: "a", text: "Go <b>on</b>" },
      { id: "b", text: "<i>No</i>" },
    ],
  ],
  [
    ["<x>Go <b>on</b></x><x>No</x>", "<x><b>Run</b></x>"],
    [["Go <b>on</b>", "No"], ["<b>Run</b>"]],
  ],
  [["<x>a.png<size>2</size></x>"], [{ size: 2, text: "a.png" }]],
  [["<x><a>1</a><b>2</b></x>"], [{ a: 1, b: 2 }]],
])("the XML %j is inferred to be %j", async (contents, values) => {
  const texts = contents.map((content, i) => [`f${i}.xml`, `<r xmlns:i="${XSI}">${content}</r>`]);
  const project = oneType({}, Object.fromEntries(texts));
  await infer(project);
  expect(Object.values(await project.baked()).map(({ x }) => x)).toEqual(values);
});
