// Changing an asset's parents, in every format and under every name that a source gives them.
import { expect, test } from "vitest";
import { fromPointer } from "../../src/runtime/format/data/paths.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const schema = object({ hp: integer, id: string, bite: object({ range: integer }) });
const PARENTS = { "p.json": { hp: 1 }, "q.json": { hp: 2 }, "x,y.json": {} };
const apply = async (project, command) => (await project.workspace()).apply([{ id: "T:a", ...command }]);
const set = (pointer, value) => ({ op: "set", path: fromPointer(pointer), value });
const unset = (pointer) => ({ op: "unset", path: fromPointer(pointer) });
const to = (...parents) => ({ op: "setParents", parents });

test.each([
  ["ini", "$extends = p ; why\nhp = 3\n", to("q"), "$extends = q ; why\nhp = 3\n"],
  ["ini", "$Extends=p\n$extends=q\n", to("q", "p"), "$Extends=q, p\n"],
  ["ini", "[bite]\nrange = 1\n", to("p"), "$extends = p\n[bite]\nrange = 1\n"],
  ["ini", "$extends = p\nhp = 3\n", to(), "hp = 3\n"],
  ["ini", "$extends = p\n", to("x,y"), '$extends = "x,y"\n'],
  ["ini", "$extends = p\n", set("/$extends/-", "q"), "$extends = p, q\n"],
  ["ini", "$extends = p, q\n", unset("/$extends/0"), "$extends = q\n"],
  ["json", '{"$extends": "p" /* c */, "hp": 3}', to("q", "p"), '{"$extends": ["q", "p"] /* c */, "hp": 3}'],
  ["json", '{"$extends": ["p"]}', set("/$extends", "q"), '{"$extends": ["q"]}'],
  ["json", '{"hp": 3}', to("p"), '{"hp": 3, "$extends": "p"}'],
  ["json", '{"$extends": "p", "hp": 3}', unset("/$extends"), '{"hp": 3}'],
  ["xml", "<u extends='p' hp='3'/>", set("/extends", ["q", "p"]), "<u extends='q, p' hp='3'/>"],
  ["xml", "<u><hp>3</hp></u>", set("/$extends", "p"), '<u extends="p"><hp>3</hp></u>'],
  ["xml", '<u extends="p" hp="3"/>', set("/$extends", []), '<u hp="3"/>'],
])("in %s, %j takes %j", async (format, before, command, after) => {
  const project = oneType(schema, { ...PARENTS, [`a.${format}`]: before });
  await apply(project, command);
  expect(project.read(`t/a.${format}`)).toBe(after);
});

test.each([
  ["ini", "Base = p\n", set("/base", "q"), "Base = q\n"],
  ["json", '{"base": "p"}', set("/$extends", "q"), '{"base": "q"}'],
  ["xml", '<u base="p"/>', unset("/base"), "<u/>"],
  ["xml", "<u>\n <base>p</base>\n</u>", to("q", "p"), "<u>\n <base>q</base>\n <base>p</base>\n</u>"],
  ["xml", "<u><hp>3</hp></u>", to("p"), "<u><hp>3</hp><base>p</base></u>"],
])("under the source's own name, in %s, %j takes %j", async (format, before, command, after) => {
  const files = { ...PARENTS, "z.xml": "<u><base>p</base></u>", [`a.${format}`]: before };
  const project = oneType(schema, files, { extends: "base" });
  await apply(project, command);
  expect(project.read(`t/a.${format}`)).toBe(after);
});

test.each([
  ["ini", "[p]\nhp = 1\n\n[a]\nhp = 2\n\n[z]\nhp = 3\n", { records: "/*" }],
  ["json", '{"p": {"hp": 1}, "a": {"hp": 2}, "z": {"hp": 3}}', { records: "/*" }],
  ["xml", '<all><u id="p"/><u id="a"/><u id="z"/></all>', { records: "/u", key: "id" }],
])("a record among others in %s gains parents and loses them", async (format, text, source) => {
  const project = oneType(schema, { [`all.${format}`]: text }, source);
  const workspace = await project.workspace();
  await workspace.apply([{ id: "T:a", ...to("z", "p") }]);
  expect(workspace.project.catalogs.get("T").get("a").parents).toEqual(["z", "p"]);
  await workspace.apply([{ id: "T:a", ...to() }]);
  expect(project.read(`t/all.${format}`)).toBe(text);
});

test("a field that the schema calls extends stays a field", async () => {
  const project = oneType(object({ extends: string }), { "a.xml": '<u extends="x"/>', "p.xml": "<u/>" });
  await apply(project, set("/extends", "y"));
  await expect(apply(project, to("p"))).rejects.toThrow("the parents of T:a cannot be written");
  expect(project.read("t/a.xml")).toBe('<u extends="y"/>');
});

test("an unknown parent can be mended", async () => {
  const project = oneType(schema, { ...PARENTS, "a.ini": "$extends = gone\n" });
  await apply(project, to("q"));
  expect((await project.baked()).a).toEqual({ hp: 2 });
});

test.each([
  [to("a"), '"a" cannot extend itself'],
  [to("p", "grandchild"), '"a" cannot extend "grandchild", which inherits from it'],
  [to("nobody"), 'the parent "nobody" does not exist'],
  [to("q", "q"), 'the parent "q" is named twice'],
  [to(), "the edit would cause"],
  [{ ...to("q"), expected: [] }, "the parents have just been changed in t/a.ini"],
  [set("/$extends", { a: 1 }), "must be a key, or a list of keys"],
  [unset("/$extends/1"), "nothing is written at /$extends/1"],
])("%j is refused", async (command, reason) => {
  const heirs = { "child.ini": "$extends = a", "grandchild.ini": "$extends = child" };
  const project = oneType(schema, { ...PARENTS, ...heirs, "a.ini": "$extends = p\nhp += 1\n" });
  await expect(apply(project, command)).rejects.toThrow(reason);
  expect(project.read("t/a.ini")).toBe("$extends = p\nhp += 1\n");
});
