// Edits to values that are written in XML's own ways, or that have a comment right after them.
import { expect, test } from "vitest";
import { fromPointer } from "../../src/runtime/format/data/paths.js";
import { oneType } from "../support/project.js";
import { XSI } from "../support/random-xml.js";
import { integer, list, object, string, unit } from "../support/schemas.js";

const schema = object({
  ...unit.properties,
  title: { type: ["string", "null"] },
  level: { type: ["integer", "null"] },
  effect: object({ kind: { ...string, "x-name": "xsi:type" }, n: integer }),
  line: object({ id: string, text: { ...string, "x-xml": "text" } }),
  rows: list(integer, { "x-split": ";" }),
});

async function edited(file, text, pointer, value) {
  const project = oneType(schema, { [file]: text });
  const command = value === undefined ? { op: "unset" } : { op: "set", value };
  await (await project.workspace()).apply([{ id: "T:a", path: fromPointer(pointer), ...command }]);
  expect(await project.faults()).toEqual([]);
  return project.read(`t/${file}`);
}

test.each([
  ['<title i:nil="true"/>', "/title", "Sir", "<title>Sir</title>"],
  ["<level>3</level>", "/level", null, '<level i:nil="true"/>'],
  ["<hp>1</hp>", "/title", null, '<hp>1</hp><title i:nil="true"/>'],
  ['<hp i:nil="true"/>', "/hp", 2, "<hp>2</hp>"],
  ['<effect i:type="Heal"/>', "/effect/kind", 'B"rn', '<effect i:type="B&quot;rn"/>'],
  ["<effect><n>1</n></effect>", "/effect/kind", "Heal", '<effect i:type="Heal"><n>1</n></effect>'],
  ['<effect i:type="Heal" n="1"/>', "/effect/kind", undefined, '<effect n="1"/>'],
  ['<name xml:space="preserve"> </name>', "/name", "Gold: ", '<name xml:space="preserve">Gold: </name>'],
  ['<name xml:lang="de">Axt</name>', "/name", "Beil", '<name xml:lang="de">Beil</name>'],
  ["<name><b>Go</b> on</name>", "/name", "R&D <i>now</i>", "<name>R&amp;D <i>now</i></name>"],
  ["<name>Go <b>on</b></name>", "/name", "a <b> c", "<name>a &lt;b> c</name>"],
  ['<line id="a">Go <b>on</b></line>', "/line/text", "<b>No</b>!", '<line id="a"><b>No</b>!</line>'],
  ["<name>Go</name>", "/name", "<b>No</b>", "<name>&lt;b>No&lt;/b></name>"],
])("XML %s with %s set to %j", async (before, pointer, value, after) => {
  const inRoot = (content) => `<u xmlns:i="${XSI}">${content}</u>`;
  expect(await edited("a.xml", inRoot(before), pointer, value)).toBe(inRoot(after));
});

test("where a file has no xsi prefix, null is text if it can be, and else declares one", async () => {
  expect(await edited("a.xml", "<u><level>3</level></u>", "/level", null)).toBe("<u><level>null</level></u>");
  expect(await edited("a.xml", "<u><title>a</title></u>", "/title", null)).toBe(
    `<u><title xsi:nil="true" xmlns:xsi="${XSI}"/></u>`,
  );
});

test("an edit gives an element an attribute of its own, and leaves the DOCTYPE alone", async () => {
  const doctype = '<!DOCTYPE u [<!ATTLIST drops item CDATA "fang"><!ENTITY e "<hp>1</hp>">]>';
  const text = `${doctype}<u>&e;<drops/><drops/></u>`;
  expect(await edited("a.xml", text, "/drops/1/item", "pelt")).toBe(`${doctype}<u>&e;<drops/><drops item="pelt"/></u>`);
  await expect(edited("a.xml", text, "/drops/1/item", undefined)).rejects.toThrow("the DOCTYPE's default");
  await expect(edited("a.xml", text, "/hp", 2)).rejects.toThrow("comes from an entity");
});

test.each([
  ["hp=800;was 700", "/hp", 900, "hp=900;was 700"],
  ["flying=No;", "/flying", true, "flying=Yes;"],
  ["hp=;none yet", "/hp", 1, "hp=1 ;none yet"],
  ["path=1,2;was 3", "/path/-", 4, "path=1,2,4;was 3"],
  ["path=1,2;was 3", "/path/1", 4, "path=1,4;was 3"],
  ["rows=1;2", "/rows/0", 4, "rows=4;2"],
  ["name=a;b", "/name", "c", "name=c"],
  ["name=a", "/name", "\u3000朝", "name=\u3000朝"],
  ["tags=V(1,2),a", "/tags/-", "V(3,4)", "tags=V(1,2),a,V(3,4)"],
  ["tags=(a,b", "/tags/-", "c)", "tags=(a,b\ntags=c)"],
])("INI %s with %s set to %j", async (before, pointer, value, after) => {
  expect(await edited("a.ini", `${before}\n`, pointer, value)).toBe(`${after}\n`);
});

test("a sentence keeps its tags beside text that only looks like one", async () => {
  const text = "<r><title>Press <b>fire</b> or &lt;Esc&gt;</title></r>";
  expect(await edited("a.xml", text, "/title", "Press <b>jump</b> or <Esc>")).toBe(
    "<r><title>Press <b>jump</b> or &lt;Esc></title></r>",
  );
});

test.each([
  ["<tags><li>a <b>x</b></li></tags>", "/tags/-", "c <i>y</i>", "<tags><li>a <b>x</b></li><li>c <i>y</i></li></tags>"],
  ["<title>Press <key>A</key> now</title>", "/title", "Press <key>B</key> ", "<title>Press <key>B</key>&#32;</title>"],
])("new text keeps its tags in %s", async (before, pointer, value, after) => {
  expect(await edited("a.xml", `<r>${before}</r>`, pointer, value)).toBe(`<r>${after}</r>`);
});

test("a new lone item whose tag could be markup gets a line of its own", async () => {
  const project = oneType(schema, { "a.xml": "<r><tags><b>x</b><b>y</b></tags></r>" });
  await (await project.workspace()).apply([{ op: "create", id: "T:b", value: { tags: ["q"] } }]);
  expect(await project.faults()).toEqual([]);
  expect(project.read("t/b.xml")).toMatch(/<tags>\n\s*<b>q<\/b>\n/);
});

test("a new record or item may take the DOCTYPE's defaults, and an attribute is not removed into one", async () => {
  const doctype = '<!DOCTYPE r [<!ATTLIST u hp CDATA "7"><!ATTLIST drop n CDATA "2">]>';
  const project = oneType(
    object({ id: string, hp: integer, drop: list(object({ n: integer })) }),
    { "a.xml": `${doctype}<r><u id="a" hp="1"><drop n="1"/></u></r>` },
    { records: "/u", key: "id" },
  );
  const workspace = await project.workspace();
  await workspace.apply([{ op: "create", id: "T:b", value: {} }]);
  await workspace.apply([{ op: "insert", id: "T:a", path: ["drop"], index: 1, value: {} }]);
  await expect(workspace.apply([{ op: "unset", id: "T:a", path: ["drop", 0, "n"] }])).rejects.toThrow();
  expect(await project.baked()).toEqual({ a: { id: "a", hp: 1, drop: [{ n: 1 }, { n: 2 }] }, b: { id: "b", hp: 7 } });
});

test("a rename keeps the comment after a numeric reference", async () => {
  const files = { "a.ini": "id=1;first", "b.ini": "id=2\nnext=1;why" };
  const project = oneType(object({ id: integer, next: { ...integer, "x-ref": "T" } }), files, { key: "id" });
  await (await project.workspace()).apply([{ op: "rename", id: "T:1", key: "7" }]);
  expect([project.read("t/a.ini"), project.read("t/b.ini")]).toEqual(["id=7;first", "id=2\nnext=7;why"]);
});

test.each([
  ["a parent's", "text", "unit", "T:a"],
  ["a child's", "unit", "text", "T:b"],
])("a rename does not change %s plain text that a relative takes as a reference", async (_, parent, child, user) => {
  const reference = { ...string, "x-ref": "T" };
  const branch = (kind, v) => ({ ...object({ kind: { const: kind }, v }), required: ["kind"] });
  const project = oneType(object({ n: reference, o: { oneOf: [branch("unit", reference), branch("text", string)] } }), {
    "wolf.ini": "",
    "a.ini": `n=wolf\no.kind=${parent}\no.v=wolf`,
    "b.ini": `$extends=a\no.kind=${child}`,
  });
  const renaming = (await project.workspace()).apply([{ op: "rename", id: "T:wolf", key: "dog" }]);
  await expect(renaming).rejects.toThrow(`t/a.ini:3:5 names T:wolf, and must be changed by hand, since ${user} takes`);
});
