// How inference tells lists, maps, choices and ordered children from plain fields.
import fc from "fast-check";
import { expect, test } from "vitest";
import { infer, inferred } from "../support/infer.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, list, number, string } from "../support/schemas.js";
import { missingValues, writtenValues } from "../support/written-values.js";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const filesOf = (extension, texts) => Object.fromEntries(texts.map((text, i) => [`f${i}.${extension}`, text]));

async function adopt(extension, ...texts) {
  const project = oneType({}, filesOf(extension, texts));
  const schema = await infer(project);
  return { schema, values: Object.values<Record<string, unknown>>(await project.baked()) };
}

const adoptXml = (...contents) => adopt("xml", ...contents.map((content) => `<r>${content}</r>`));

test.each([
  [["<x><li>a</li></x>"], [{ x: ["a"] }]],
  [["<x><li><li>1</li></li></x>"], [{ x: [[1]] }]],
  [["<tags><tag>a</tag></tags><Items><string>b</string></Items>"], [{ tags: ["a"], Items: ["b"] }]],
  [["<a><x><e>1</e></x></a><b><x><e>2</e><e>3</e></x></b>"], [{ a: { x: [1] }, b: { x: [2, 3] } }]],
  [["<stats><hp>1</hp></stats><key><string>b</string></key>"], [{ stats: { hp: 1 }, key: { string: "b" } }]],
  [['<x k="1"><li>a</li></x>'], [{ x: { k: 1, li: ["a"] } }]],
  [
    ["<x><li>a</li></x>", '<x Inherit="no"><li>b</li></x>'],
    [{ x: ["a"] }, { x: { Inherit: false, items: ["b"] } }],
  ],
  [["<a></a><description/><traits></traits><boss/>"], [{ a: "", description: "", traits: [], boss: true }]],
  [
    ['<m op="add" n="5"/>', '<m op="mul" n="2"/>'],
    [{ m: { op: "add", n: 5 } }, { m: { op: "mul", n: 2 } }],
  ],
  [['<ms><m op="add">5</m></ms>'], [{ ms: [{ op: "add", text: 5 }] }]],
  [
    ["<a>1</a><b>2</b>", "<b>3</b><a>4</a>"],
    [
      { a: 1, b: 2 },
      { a: 4, b: 3 },
    ],
  ],
  [
    ["<t>1</t><n>a</n><t>2</t>", "<n>b</n><t>3</t>"],
    [
      { t: [1, 2], n: "a" },
      { t: [3], n: "b" },
    ],
  ],
  [
    ['<title>T</title><say>Hi</say><wait s="1"/><say>Go</say><end/>'],
    [
      {
        title: "T",
        children: [{ tag: "say", text: "Hi" }, { tag: "wait", s: 1 }, { tag: "say", text: "Go" }, { tag: "end" }],
      },
    ],
  ],
  [
    ['<x><li Class="A"><n>1</n></li><li Class="B"><n>one</n><m>2</m></li></x>'],
    [
      {
        x: [
          { Class: "A", n: 1 },
          { Class: "B", n: "one", m: 2 },
        ],
      },
    ],
  ],
])("the XML %j is inferred to be %j", async (contents, values) => {
  expect((await adoptXml(...contents)).values).toEqual(values);
});

test("op is an operator in a record that inherits, and data in a field where it stands without a parent", async () => {
  const { values } = await adopt(
    "xml",
    '<r><hp>1</hp><m op="add">7</m></r>',
    '<r extends="f0"><hp op="add">2</hp></r>',
  );
  expect(values[1]).toEqual({ hp: 3, m: { op: "add", text: 7 } });
});

test("each class gets its own fields, and an item may have no class", async () => {
  const items = '<li Class="A"><a>1</a></li><li Class="B"><b>x</b></li><li><c>2</c></li><li Class="A"><a>3</a></li>';
  const { schema, values } = await adoptXml(`<x>${items}</x>`);
  expect(schema.properties.x.items.anyOf.map(({ properties, required }) => [properties, required])).toEqual([
    [{ Class: { const: "A" }, a: integer }, ["Class", "a"]],
    [{ Class: { const: "B" }, b: string }, ["Class"]],
    [{ Class: { const: "" }, c: integer }, undefined],
  ]);
  expect(values[0].x).toEqual([{ Class: "A", a: 1 }, { Class: "B", b: "x" }, { c: 2 }, { Class: "A", a: 3 }]);
});

test("a map stays a map when it or one of its entries has an attribute", async () => {
  const plain = times(9, (i) => `<cost><${"abcdefghi"[i]}>${i}</${"abcdefghi"[i]}></cost>`);
  const { schema, values } = await adoptXml('<cost own="yes"><gold if="dlc">3</gold></cost>', ...plain);
  expect(Object.keys(schema.properties.cost.properties)).toEqual(["own"]);
  expect(values.slice(0, 2)).toEqual([{ cost: { own: true, gold: { if: "dlc", text: 3 } } }, { cost: { a: 0 } }]);
});

test("a map's entries keep their type beside a repeated name and other kinds of value", async () => {
  const hats = times(9, (i) => `Hat ${i} b=${i}.5\n`).join("");
  const { schema } = await adopt("ini", `[Rates]\n${hats}Level=0\nLevel=8\nTitle=Hats\nSize=1,2\n`);
  expect(schema.properties.Rates).toMatchObject({
    properties: { Level: list(integer), Title: string, Size: { type: "array" } },
    additionalProperties: number,
  });
});

test("a section that is unlike the others is no entry of their map", async () => {
  const units = times(12, (i) => `[${"abcdefghijkl"[i]}]\nhp=1\ncost=2\n`).join("");
  const { schema } = await adopt("ini", `[General]\nspeed=1\nname=x\n${units}`);
  expect([schema.properties, schema.additionalProperties.properties].map(Object.keys)).toEqual([
    ["General"],
    ["hp", "cost"],
  ]);
});

test("Unreal's +name is a list, with one item too", async () => {
  const { values } = await adopt("ini", "[Game]\n+Maps=a\n+Modes=b\n+Modes=c\nLevel=1\n");
  expect(values).toEqual([{ Game: { "+Maps": ["a"], "+Modes": ["b", "c"], Level: 1 } }]);
});

test.each([
  ["0=TANK\n1=JEEP", "array"],
  ["08=eel\n09=cod\n10=ray", "array"],
  ["1=a\n2=b\n3=c\n3=d\n4=e", "array"],
  ["100=TANK\n101=JEEP", "object"],
  ["1=TANK\n5=JEEP\n9=BUS", "object"],
  ["1=100\n2=250", "object"],
  ["1=Hello there\n2=Go away", "object"],
])("a section with %j is an %s", async (lines, type) => {
  const { schema } = await inferred(oneType({}, { "a.ini": `[Order]\n${lines}\n` }));
  expect(schema.properties.Order.type).toBe(type);
});

test("more names than a table has slots are a map, whatever they hold", async () => {
  const value = Object.fromEntries(times(8100, (i) => [`n${i.toString(36)}x`, [1, "a", true, { b: 1 }][i % 4]]));
  expect((await adopt("json", JSON.stringify(value))).values).toEqual([value]);
});

test("any tree of elements bakes with no warning, and loses no text", async () => {
  const attributes = fc.subarray([' Class="A"', ' op="add"', ' a="1"', ' tag="t"'], { maxLength: 2 });
  const { children } = fc.letrec<{ children: string }>((tie) => ({
    children: fc
      .array(
        fc.tuple(
          fc.constantFrom("li", "li", "tags", "tag", "x", "y", "children"),
          fc.oneof(fc.constant([]), attributes, fc.constant([' Class="B"'])),
          fc.oneof({ maxDepth: 3 }, fc.constantFrom("", "1", "two"), tie("children")),
        ),
        { maxLength: 4 },
      )
      .map((all) => all.map(([tag, own, content]) => `<${tag}${own.join("")}>${content}</${tag}>`).join("")),
  }));
  const unnamed = (values) => values.filter(({ text }) => text).map(({ text }) => ({ names: [""], text }));
  const leaves = (value) => (typeof value === "object" ? Object.values(value).flatMap(leaves) : [value]);
  await fc.assert(
    fc.asyncProperty(fc.array(children, { minLength: 1, maxLength: 3 }), async (contents) => {
      const { values } = await adoptXml(...contents);
      const written = contents.flatMap((content) => writtenValues("a.xml", `<r>${content}</r>`));
      expect(missingValues(unnamed(written), leaves(values))).toEqual([]);
    }),
    seeded(40),
  );
});
