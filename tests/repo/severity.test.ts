// A type's `severity`: what it relaxes is baked whole, and the generated types promise no more than is true.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findIncompatibilities } from "../../src/bake/compatibility.js";
import { ADJUSTABLE_WARNINGS, RELAXABLE_ERRORS } from "../../src/repo/options/severity.js";
import { PACKAGE, TestProject } from "../support/project.js";
import { integer, list, map, object, string, variant } from "../support/schemas.js";
import { recording, withScripts } from "../support/scripts.js";

const options = (severity, source = {}) => ({
  types: { T: { schema: "t.json", sources: [{ files: "t/*", ...source }], severity } },
});
const relaxed = (severity, schema, value) =>
  new TestProject({ "bake.json": options(severity), "t.json": schema, "t/a.json": value });
const codes = async (project, more = {}) => (await project.faults(more)).map((fault) => fault.split(" ")[1]);
const ref = { ...string, "x-ref": "T" };
const pair = { type: "array", prefixItems: [integer, integer], minItems: 2, maxItems: 2 };

test.each([
  ["missing-field", object({ a: integer }, { required: ["a"] }), {}],
  ["missing-field", object({ a: integer, b: integer }, { dependencies: { a: ["b"] } }), { a: 1 }],
  ["missing-field", { type: "object", properties: { a: integer }, required: ["a", "b"] }, { b: 1 }],
  ["unknown-field", object({ a: integer }), { a: 1, b: [{ c: 2 }] }],
  [
    "unknown-field",
    { type: "object", allOf: [{ properties: { a: integer } }], unevaluatedProperties: false },
    { b: 1 },
  ],
  ["unknown-field", { type: "object", properties: { a: integer } }, { b: 1 }],
  ["out-of-range", object({ a: { ...integer, format: "uint8", maximum: 9 } }), { a: 200 }],
  ["not-allowed", object({ a: { enum: [1, 2] } }), { a: 3 }],
  ["not-allowed", map(integer, { propertyNames: { enum: ["x"] } }), { y: 3 }],
  ["constraint", object({ a: pair }), { a: [1] }],
  ["constraint", object({ a: pair }), { a: [1, 2, "three"] }],
  ["constraint", object({ a: list(integer, { contains: { const: 7 } }) }), { a: [1] }],
  ["constraint", object({ a: { ...string, format: "date" } }), { a: "soon" }],
  ["unknown-reference", object({ a: ref }), { a: "nobody" }],
  ["missing-file", object({ a: { ...string, "x-file": "art" } }), { a: "none.png" }],
])("%s is an error, a warning or nothing, and the value loads back equal (%#)", async (code, schema, value) => {
  const project = relaxed({ [code]: "error" }, schema, value);
  expect(await codes(project)).toEqual([code]);
  for (const [level, expected] of Object.entries({ warning: [`${code}!`], off: [] })) {
    project.write({ "bake.json": options({ [code]: level }) });
    expect(await codes(project)).toEqual(expected);
    expect(await project.baked()).toEqual({ a: value });
  }
});

test.each([
  ["out-of-range", object({ a: { ...integer, format: "uint8", maximum: 9 } }), { a: 300 }, "stored type"],
  ["not-allowed", object({ a: { enum: ["x", "y"] } }), { a: "z" }, "can store only"],
  ["missing-field", { oneOf: [variant("a", {}), variant("b", {})] }, {}, "which form"],
])("%s stays an error where the value cannot be baked, and says why", async (code, schema, value, why) => {
  const project = relaxed({ [code]: "off" }, schema, value);
  expect(await codes(project)).toEqual([code]);
  expect(await project.message()).toContain(why);
});

test("a rule that is off hides neither an error nor a warning of the same value", async () => {
  const schema = object({ a: { ...integer, maximum: 5, multipleOf: 2 } });
  expect(await codes(relaxed({ "out-of-range": "off" }, schema, { a: 7 }))).toEqual(["constraint"]);
  const both = { "out-of-range": "off", constraint: "warning" };
  expect(await codes(relaxed(both, schema, { a: 7 }))).toEqual(["constraint!"]);
});

const open = (properties, required) => ({ type: "object", properties, required });
const effect = {
  oneOf: [
    open({ heal: integer, turns: integer, glow: { ...string, default: "green" } }, ["heal", "turns"]),
    open({ target: ref, damage: integer, sound: { ...string, default: "hit" } }, ["target", "damage"]),
  ],
};

test("a value that lacks a field takes the branch that was meant, with that branch's defaults and links", async () => {
  const project = relaxed({ "missing-field": "warning" }, list(effect), [{ target: "a" }, { heal: 1, turns: 2 }]);
  expect(await project.message()).toBe('"damage" is missing');
  expect((await project.baked()).a).toEqual([
    { target: "a", sound: "hit" },
    { heal: 1, turns: 2, glow: "green" },
  ]);
  expect(await codes(project.write({ "t/a.json": [{ target: "b" }] }))).toEqual([
    "missing-field!",
    "unknown-reference",
  ]);
});

test("a wrong value cannot escape into a branch that ignores it, and two strict matches are an error", async () => {
  const project = relaxed({ "missing-field": "off" }, effect, { damage: "much" });
  expect(await codes(project)).toEqual(["wrong-type"]);
  project.write({ "t/a.json": { heal: 1, turns: 1, target: "a", damage: 1 } });
  expect(await codes(project)).toContain("no-match");
});

test("`if` and `not` keep their own `required`", async () => {
  const schema = JSON.parse(`{ "type": "object", "not": { "required": ["x"] }, "if": { "required": ["y"] },
    "then": { "required": ["z"] } }`);
  const project = relaxed({ "missing-field": "warning" }, schema, {});
  expect(await codes(project)).toEqual([]);
  expect(await codes(project.write({ "t/a.json": { y: 1 } }))).toEqual(["missing-field!"]);
});

test("choices nested 60 deep, each lacking a field, are settled", async () => {
  const inner = { $ref: "#" };
  const schema = { oneOf: [open({ next: inner, a: integer }, ["a"]), open({ next: inner, b: integer }, ["b"])] };
  const value = Array.from({ length: 60 }).reduce((next) => ({ next }), { b: 1 });
  expect(await relaxed({ "missing-field": "off" }, schema, value).baked()).toEqual({ a: value });
});

test("a strict type keeps its rules and its types, though it shares definitions with a relaxed one", async () => {
  const severity = { "missing-field": "off", constraint: "off", "unknown-reference": "off" };
  const project = new TestProject({
    "bake.json": {
      types: { S: { schema: "t.json", sources: ["s/*"] }, T: { schema: "t.json", sources: ["t/*"], severity } },
    },
    "t.json": object({ at: pair, foe: ref }, { required: ["at", "foe"] }),
    "t/a.json": {},
  });
  await project.load();
  const text = project.read("build/content.ts");
  const bodyOf = (type) => {
    const name = new RegExp(`  ${type}: (\\w+);`).exec(text)[1];
    return new RegExp(`interface ${name} \\{([^}]*)`).exec(text)[1];
  };
  expect(bodyOf("S")).toMatch(/at: \w+;\s+readonly foe: Key<"T">;/);
  expect(bodyOf("T")).toMatch(/at\?: \w+;\s+readonly foe\?: string;/);
  expect(text).toContain("readonly [number, number];");
  expect(text).toContain("readonly [number?, number?, ...unknown[]];");
  project.write({ "s/a.json": { foe: "nobody" } });
  expect(await codes(project)).toEqual(["missing-field", "unknown-reference"]);
});

test("check --against reports the promises that relaxing takes back", async () => {
  const project = relaxed(undefined, object({ foe: ref }, { required: ["foe"] }), { foe: "a" });
  const content = await project.load();
  const model = JSON.parse(project.read(`build/${project.manifest().model.file}`));
  project.write({ "bake.json": options({ "missing-field": "off", "unknown-reference": "off" }) });
  const { project: now } = await project.workspace();
  expect(findIncompatibilities(now, now.setup, { content, model }, false).map(({ message }) => message)).toEqual([
    "T.foe was always there, and may now be absent",
    "T.foe always named an asset of the build, and may now name none",
  ]);
});

test("a missing file cannot be read, and ships once it exists", async () => {
  const project = relaxed({ "missing-file": "off" }, object({ a: { ...string, "x-file": "art" } }), { a: "x.txt" });
  await expect((await project.load()).readFile("x.txt")).rejects.toMatchObject({ code: "unknown-file" });
  project.write({ "art/x.txt": "here" });
  expect(Buffer.from(await (await project.load()).readFile("x.txt")).toString()).toBe("here");
});

test("a release passes over a dangling reference, and an edit may write one", async () => {
  const project = relaxed(undefined, object({ foe: ref }), {});
  const targets = { ship: { release: { roots: ["T:a"] } } };
  project.write({ "bake.json": { ...options({ "unknown-reference": "warning" }), targets } });
  await (await project.workspace()).apply([{ op: "set", id: "T:a", path: ["foe"], value: "nobody" }]);
  expect(await codes(project, { target: "ship" })).toEqual(["unknown-reference!"]);
});

test("a script reads a missing field as unset, and a dangling reference as null", async () => {
  const severity = { "missing-field": "off", "unknown-reference": "off" };
  const project = withScripts(
    { main: 'State S { OnEnter() {\n  Print(T("a").hp)\n  Print(T("a").foe == null)\n} }\n' },
    { "t.json": object({ hp: integer, foe: ref }, { required: ["hp"] }), "t/a.json": { foe: "nobody" } },
    options(severity).types,
  );
  const { world, tick, errors } = recording(await project.load());
  world.spawn("main");
  expect([tick(), errors]).toEqual([["0", "true"], []]);
});

test("warnings of files and schemas can be turned off, or made errors", async () => {
  const project = new TestProject({ "t.json": object({ a: { ...integer, minimun: 1 } }), "t/a.ini": "a = 1\na = 2" });
  const at = (level) => ({
    "bake.json": options({ "repeated-field": level, "unknown-keyword": level }, { duplicates: "last" }),
  });
  expect(await codes(project.write(at("warning")))).toEqual(["unknown-keyword!", "repeated-field!"]);
  expect(await codes(project.write(at("error")))).toEqual(["unknown-keyword", "repeated-field"]);
  expect(await codes(project.write(at("off")))).toEqual([]);
  expect(await project.baked()).toEqual({ a: { a: 2 } });
});

test.each([
  ["syntax", "has no values to bake"],
  ["wrong-type", "no place for such a value"],
  ["unknown-name", "about scripts"],
  ["repeated-field", '"duplicates": "last"'],
  ["missing-feild", 'did you mean "missing-field"'],
])("severity for %s is an error in bake.json that says why", async (code, why) => {
  const project = relaxed({ [code]: "warning" }, {}, {});
  const { diagnostics } = await project.build().catch((failure) => failure);
  expect(diagnostics).toMatchObject([{ file: "bake.json", code: "bad-project" }]);
  expect([diagnostics[0], ...diagnostics[0].notes].map(({ message }) => message).join()).toContain(why);
});

test("bake.schema.json offers exactly the codes that severity takes", () => {
  const schema = JSON.parse(fs.readFileSync(join(PACKAGE, "bake.schema.json"), "utf8"));
  const { properties } = schema.properties.types.additionalProperties.properties.severity;
  expect(Object.keys(properties)).toEqual([...RELAXABLE_ERRORS, ...ADJUSTABLE_WARNINGS]);
});
