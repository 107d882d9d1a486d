import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, list, map, object, string, unit } from "../support/schemas.js";

const read = async (schema, text) => (await oneType(schema, { "a.xml": text }).baked()).a;

test.each([
  ['<u name=" a&#10;b\nc "/>', { name: " a\nb c " }],
  ["<u><name>\n a <!-- x -->&amp;lt; </name></u>", { name: "a &lt;" }],
  ["<u><name> <![CDATA[ <a> ]]> </name></u>", { name: " <a> " }],
  ['<!DOCTYPE u [<!ENTITY who "w&#111;lf">]><u name="&who;"/>', { name: "wolf" }],
  ['<u xmlns="urn:a" xmlns:xsi="urn:b" xsi:schemaLocation="c" hp=" 1 "/>', { hp: 1 }],
  ["<u><flying/><name/><hp/><tags/><bite/></u>", { flying: true, name: "", tags: [], bite: {} }],
  ["<u><?editor it's here?><hp>1</hp></u>", { hp: 1 }],
  ["<u><tags>a, b</tags></u>", { tags: ["a, b"] }],
  ['<u tags="a, b"><tags>c</tags></u>', { tags: ["a", "b", "c"] }],
  ["<u><tags><t>a</t></tags></u>", { tags: ["a"] }],
  ['<u><drops><drop item="a"/><drop/></drops></u>', { drops: [{ item: "a" }, {}] }],
  ["<u><drops><item>a</item></drops></u>", { drops: [{ item: "a" }] }],
])("%s", async (text, value) => {
  expect(await read(unit, text)).toEqual(value);
});

test.each([
  [list(integer, { "x-split": " " }), "<v>1\n2</v><v>3</v>", [1, 2, 3]],
  [list(map(integer)), "<v><a>1</a></v>", [{ a: 1 }]],
  [list(object({ n: integer }), { "x-xml": "element" }), "<v/>", [{}]],
  [list(list(integer)), "<v><row><c>1</c><c>2</c></row><row/></v>", [[1, 2], []]],
  [{}, '<v a="1"><b>2</b><b>3</b></v>', { a: "1", b: ["2", "3"] }],
  [object({ n: { ...integer, "x-xml": "text" }, unit: string }), '<v unit="m">5</v>', { n: 5, unit: "m" }],
  [object({ maxHp: { ...integer, "x-name": "max-hp" } }), '<v max-hp="5"/>', { maxHp: 5 }],
  [
    object({ id: { ...string, "x-xml": "attribute" }, inner: { ...string, "x-xml": "element", "x-name": "id" } }),
    '<v id="a"><id>b</id></v>',
    { id: "a", inner: "b" },
  ],
  [
    object({ name: string, steps: list(object({ kind: { ...string, "x-xml": "tag" } }), { "x-xml": "children" }) }),
    "<v><walk/><name>a</name><wait/><walk/></v>",
    { name: "a", steps: [{ kind: "walk" }, { kind: "wait" }, { kind: "walk" }] },
  ],
])("%j reads %s", async (schema, text, value) => {
  expect((await read(object({ v: schema }), `<r>${text}</r>`)).v).toEqual(value);
});

test.each([
  ['<u hp="1"><hp>2</hp></u>', "1:12 repeated-field"],
  ["<u>\r\n  stray</u>", "2:3 stray-text"],
  ['<u><hp max="2">1</hp></u>', "1:8 unknown-field"],
  ["<u><hp>1</hq></u>", "1:9 syntax"],
  ['<u hp="1" hp="2"/>', "1:11 syntax"],
  ["<u hp=1/>", "1:7 syntax"],
  ['<u name="a & b"/>', "1:12 syntax"],
  ["<u/><u/>", "1:5 syntax"],
  ["<u><name>a < b</name></u>", "1:13 syntax"],
  ["<u>", "1:1 syntax"],
  ["", "1:1 syntax"],
  ['<!DOCTYPE u [<!ENTITY e SYSTEM "other.txt">]><u name="&e;"/>', "1:55 syntax"],
])("refuses %j", async (text, diagnostic) => {
  expect(await oneType(unit, { "a.xml": text }).faults()).toEqual([`t/a.xml:${diagnostic}`]);
});
