import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, object, string, variant } from "../support/schemas.js";

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const labelled = (n) => times(n, (i) => ({ const: `m${i}`, title: `Member ${i}` }));
const variants = (n) => times(n, (i) => variant(`m${i}`, { [`power${i}`]: { ...integer, default: i } }));
const listed = (n) => `"m0", "m1", "m2", "m3", "m4", "m5", "m6", "m7" or ${n - 8} more`;

test.each(["oneOf", "anyOf"])("%s takes thousands of labelled constants, in every format", async (keyword) => {
  const files = { "a.ini": "kind = M2999", "b.xml": '<b kind="m7"/>', "c.json": { kind: "m1500" } };
  const project = oneType(object({ kind: { [keyword]: labelled(3000) } }), files);
  expect(await project.baked()).toEqual({ a: { kind: "m2999" }, b: { kind: "m7" }, c: { kind: "m1500" } });
  expect(await project.write({ "t/a.ini": "kind = mm2999" }).message()).toBe(
    `"kind" must be ${listed(3000)}, not "mm2999"; did you mean "m2999"?`,
  );
});

test("a long oneOf refuses a value that fits two branches, and a constant that breaks its own rules", async () => {
  const oneOf = [...labelled(50), { ...string, pattern: "^m4$" }, { const: "long", maxLength: 2 }];
  const messageOf = (kind) => oneType(object({ kind: { oneOf } }), { "a.json": { kind } }).message();
  expect(await messageOf("m4")).toContain("fits 2 forms");
  expect(await messageOf("long")).toContain('"kind" must match');
});

test("a long union gives a value the defaults of its own variant", async () => {
  const project = oneType({ oneOf: variants(100) }, { "a.ini": "kind = m77", "b.json": { kind: "m3", power3: 1 } });
  expect(await project.baked()).toEqual({ a: { kind: "m77", power77: 77 }, b: { kind: "m3", power3: 1 } });
});

test.each([
  [{ kind: "m77", power77: "much" }, '"power77" must be a whole number, not "much"'],
  [{ kind: "m77", powr77: 1 }, 'the schema has no field "powr77"; did you mean "power77"?'],
  [{ kind: "mm77" }, `"kind" must be ${listed(100)}, not "mm77"; did you mean "m77"?`],
  [{ power77: 1 }, '"kind" is missing'],
  [{ knid: "m77" }, 'the schema has no field "knid"; did you mean "kind"?'],
  [3, '"effect" must be an object, not 3'],
])("a long union explains %j", async (effect, message) => {
  expect(await oneType(object({ effect: { oneOf: variants(100) } }), { "a.json": { effect } }).message()).toBe(message);
});

test("unevaluatedProperties sees the fields of a very long union's variant", async () => {
  const oneOf = times(510, (i) => ({ properties: { kind: { const: i }, power: integer }, required: ["kind"] }));
  const files = { "a.json": { kind: 505, power: 1 }, "b.json": { kind: 505, other: 1 } };
  const project = oneType({ type: "object", oneOf, unevaluatedProperties: false }, files);
  expect(await project.faults()).toEqual(["t/b.json:3:3 unknown-field"]);
});

test("an object of very many fields checks those that are written", async () => {
  const fields = Object.fromEntries(times(1100, (i) => [`f${i}`, { ...integer, minimum: i }]));
  const files = { "a.ini": "f1099 = 1099", "b.ini": "f1099 = 1098", "c.ini": "g = 1" };
  expect(await oneType(object(fields), files).faults()).toEqual([
    "t/b.ini:1:9 out-of-range",
    "t/c.ini:1:1 unknown-field",
  ]);
});

test("an object of more fields than a table holds is refused", async () => {
  const fields = Object.fromEntries(times(8001, (i) => [`f${i}`, integer]));
  expect(await oneType(object(fields), { "a.ini": "" }).message()).toContain("needs more than 8,000 slots");
});
