// How lists with `x-merge` inherit.
import { expect, test } from "vitest";
import { findRecord } from "../../src/analysis/find.js";
import { trace } from "../../src/analysis/origins.js";
import { oneType, TestProject } from "../support/project.js";
import { integer, list, machine, object, string, variant } from "../support/schemas.js";

const [LID, BOX] = [
  { type: "lid", size: 1, mass: 2, marks: ["m"] },
  { type: "box", size: 5 },
];
const base = { $abstract: true, tags: ["a"], parts: [LID, BOX] };
const family = (files, schema = machine) => oneType(schema, { "base.json": base, ...files });
const child = async (own) => (await family({ "c.json": { $extends: "base", ...own } }).baked()).c;
const APPEND = { "x-merge": "append" };

test("every format appends, and merges items in the parent's order", async () => {
  const parts = [{ type: "pin" }, { type: "lid", size: { $mul: 3 }, mass: { $unset: true }, marks: ["n"] }];
  const wanted = { tags: ["a", "a", "b"], parts: [{ type: "lid", size: 3, marks: ["m", "n"] }, BOX, { type: "pin" }] };
  const project = family({
    "j.json": { $extends: "base", tags: ["a", "b"], parts },
    "i.ini":
      "$extends = base\ntags = a, b\n[parts]\ntype = pin\n[parts]\ntype = lid\nsize *= 3\n$unset = mass\nmarks = n",
    "x.xml":
      '<t extends="base" tags="a, b"><parts type="pin"/><parts type="lid" marks="n">' +
      '<size op="mul">3</size><mass op="unset"/></parts></t>',
  });
  expect(await project.baked()).toEqual({ i: wanted, j: wanted, x: wanted });
});

test("every format removes an item by its field, and replaces a list", async () => {
  const wanted = { tags: ["z"], parts: [BOX] };
  const project = family({
    "j.json": { $extends: "base", tags: { $replace: ["z"] }, parts: { $remove: [{ type: "lid" }] } },
    "k.json": { $extends: "base", tags: { $remove: "a", $add: "z" }, parts: { $remove: ["lid"] } },
    "i.ini": "$extends = base\n$unset = tags\ntags = z\nparts -= lid",
    "x.xml": '<t extends="base"><tags op="replace">z</tags><parts op="remove">lid</parts></t>',
  });
  expect([await project.faults(), await project.baked()]).toEqual([[], { i: wanted, j: wanted, k: wanted, x: wanted }]);
});

test("$add merges as a plain list does, and $unset drops the list", async () => {
  const own = { tags: { $unset: true }, parts: { $remove: ["lid"], $add: [{ type: "box", size: { $add: 1 } }] } };
  expect(await child(own)).toEqual({ parts: [{ type: "box", size: 6 }] });
});

test("an item without the field is appended, and the nth with a value meets the nth", async () => {
  const { parts } = await child({ parts: [{ size: 7 }, { type: "box", mass: 1 }, { type: "box", mass: 2 }] });
  expect(parts).toEqual([LID, { ...BOX, mass: 1 }, { size: 7 }, { type: "box", mass: 2 }]);
});

test("an item that arrives through two parents counts once", async () => {
  const project = family({
    "more.json": { $abstract: true, tags: { $add: "t" }, parts: [{ size: 9 }] },
    "l.json": { $extends: ["base", "more"], tags: ["x"], parts: [{ type: "lid", marks: ["l"] }] },
    "r.json": { $extends: ["base", "more"], tags: ["x"], parts: [{ type: "lid", marks: ["r"] }] },
    "c.json": { $extends: ["l", "r", "base"], tags: ["c"] },
  });
  expect((await project.baked()).c).toEqual({
    tags: ["a", "t", "x", "x", "c"],
    parts: [{ ...LID, marks: ["m", "l", "r"] }, BOX, { size: 9 }],
  });
});

test("a template's operators wait for the item or the list that they act on", async () => {
  const project = family({
    "big.json": { $abstract: true, tags: { $remove: ["a"] }, parts: [{ type: "box", size: { $mul: 2 } }] },
    "huge.json": { $abstract: true, $extends: "big", tags: ["h"], parts: [{ type: "box", size: { $add: 1 } }] },
    "c.json": { $extends: ["base", "huge"] },
  });
  expect((await project.baked()).c).toEqual({ tags: ["h"], parts: [LID, { type: "box", size: 11 }] });
});

test("a layer merges with what it patches", async () => {
  const project = new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: ["t/*", { files: "mod/*", overlay: true }] } } },
    "t.json": machine,
    "t/base.json": base,
    "t/c.ini": "$extends = base\ntags = c",
    "mod/base.ini": "tags = m\n[parts]\ntype = box\nsize += 1",
    "mod/c.ini": "tags = n",
  });
  expect((await project.baked()).c).toEqual({ tags: ["a", "m", "c", "n"], parts: [LID, { type: "box", size: 6 }] });
});

test("the rule is found through $ref and allOf, and in the variant that an inherited tag selects", async () => {
  const ref = { $ref: "#/$defs/names" };
  const effect = { oneOf: [variant("keep", { on: ref }), variant("add", { on: { ...ref, ...APPEND } })] };
  const schema = object(
    { all: { allOf: [ref, APPEND] }, either: { oneOf: [string, list(string, APPEND)] }, p: effect, q: effect },
    { $defs: { names: list(string) } },
  );
  const project = oneType(schema, {
    "a.json": { all: ["a"], either: ["a"], p: { kind: "keep", on: ["a"] }, q: { kind: "add", on: ["a"] } },
    "b.json": { $extends: "a", all: ["b"], either: ["b"], p: { on: ["b"] }, q: { on: ["b"] } },
  });
  const both = ["a", "b"];
  expect([await project.faults(), (await project.baked()).b]).toEqual([
    [],
    { all: both, either: both, p: { kind: "keep", on: ["b"] }, q: { kind: "add", on: both } },
  ]);
});

test("each mistake is reported once, where it was typed", async () => {
  const project = oneType(machine, {
    "base.json": '{"$abstract": true, "tags": ["a", 1],\n"parts": [{"type": "lid"}, {"type": "box", "size": "x"}]}',
    "b.json": '{"$extends": "base", "tags": {"$remove": ["a"]}, "parts": {"$remove": ["lid"]}}',
    "c.json": '{"$extends": "base", "tags": [2],\n"parts": [{"type": "box", "mass": "y"}]}',
    "d.ini": "$extends = base\n[parts]\ntype = pin\nsize *= 2",
  });
  expect(await project.faults()).toEqual([
    "t/base.json:1:35 wrong-type",
    "t/base.json:2:52 wrong-type",
    "t/c.json:1:31 wrong-type",
    "t/c.json:2:35 wrong-type",
    "t/d.ini:4:1 bad-operator",
  ]);
});

test("each part of a merged item has its own origin", async () => {
  const { project } = await family({ "c.ini": "$extends = base\ntags = b\n[parts]\ntype = box\nmass = 3" }).workspace();
  const { origins } = trace(project, findRecord(project, "T:c"));
  const pointers = ["/tags/0", "/tags/1", "/parts/0", "/parts/1/size", "/parts/1/mass"];
  expect(pointers.map((pointer) => origins[pointer].record)).toEqual(["base", "c", "base", "base", "c"]);
});

test.each([
  [{ ...integer, ...APPEND }, "this is no list"],
  [{ allOf: [integer, APPEND] }, "this is no list"],
  [{ type: "array", prefixItems: [integer], ...APPEND }, "a tuple"],
  [list(string, { "x-merge": "prepend" }), 'must be "append"'],
  [list(string, { "x-merge": { by: "type" } }), 'no field "type"'],
  [list(object({ type: string }), { "x-merge": { by: "typ" } }), 'did you mean "type"'],
  [list(string, { if: { minItems: 1 }, else: APPEND }), "does nothing here"],
])("%j is a mistake in the schema", async (field, message) => {
  const project = oneType(object({ field }), { "a.json": {} });
  expect(await project.message()).toContain(message);
  expect(await project.faults()).toEqual([expect.stringMatching(/^t.schema.json:\d\d?:\d\d/)]);
});
