// Each cause of an invalid value gives one diagnostic, in a designer's words, where the value was typed.
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, list, number, object, string, variant } from "../support/schemas.js";

const withValue = (schema, json) => oneType(object({ v: schema }), { "a.json": `{"v": ${json}}` });
const effect = {
  oneOf: [
    variant("heal", { amount: { ...number, default: 1 } }),
    variant("burn", { element: { enum: ["fire"] }, turns: { ...integer, default: 2 } }),
  ],
};

test.each([
  [integer, '"12"', '"v" must be a whole number, not "12"; drop the quotes'],
  [{ ...integer, minimum: 1, multipleOf: 2 }, "-1", '"v" must be at least 1, not -1'],
  [{ ...integer, format: "uint8" }, "256", '"v" is uint8, so it must be a whole number from 0 to 255, not 256'],
  [{ ...integer, format: "int64" }, "9223372036854775808", "from -9223372036854775808 to 9223372036854775807"],
  [{ ...number, format: "float" }, "1e-60", '"v" is float'],
  [number, "9007199254740993", '"format": "int64"'],
  [{ enum: ["fire", "ice"] }, '"fier"', '"v" must be "fire" or "ice", not "fier"; did you mean "fire"?'],
  [{ oneOf: [{ const: "a" }, { const: "b" }, integer] }, '"c"', '"v" must be "a", "b" or a whole number, not "c"'],
  [{ anyOf: [string, list(integer)] }, "true", '"v" must be text or a list, not true'],
  [{ anyOf: [string, list(integer)] }, "[1.5]", 'this item of "v" must be a whole number, not 1.5'],
  [effect, '{"kind": "brun"}', '"kind" must be "heal" or "burn", not "brun"; did you mean "burn"?'],
  [effect, '{"kind": "burn", "element": "ice"}', '"element" must be "fire", not "ice"'],
  [effect, '{"amount": 1}', '"kind" is missing'],
  [effect, '{"knid": "heal"}', 'the schema has no field "knid"; did you mean "kind"?'],
  [{ properties: { name: string }, required: ["name"] }, '{"nmae": "x"}', 'no field "nmae"; did you mean "name"?'],
  [{ oneOf: [{ required: ["a"] }, { required: ["b"] }] }, "{}", '"a" or "b" is missing'],
  [{ oneOf: [integer, number] }, "1", '"v" fits 2 forms, and must fit just one'],
  [{ dependentRequired: { a: ["b"] } }, '{"a": 1}', '"b" is missing, and "a" needs it'],
  [{ propertyNames: { maxLength: 1 } }, '{"ab": 1}', "this name must have at most 1 character, not 2"],
  [list({}, { uniqueItems: true }), '[{"a": 1, "b": 2}, {"b": 2, "a": 1}]', '"v" must not hold the same item twice'],
  [{ contains: string }, "[1]", '"v" must have at least 1 item of a certain kind, not 0'],
  [{ allOf: [{ properties: { hp: integer } }], unevaluatedProperties: false }, '{"hq": 1}', 'did you mean "hp"?'],
  [{ ...string, format: "date" }, '"2026-02-30"', '"v" must be a valid date'],
])("%j refuses %s with one message", async (schema, json, message) => {
  expect(await withValue(schema, json).message()).toContain(message);
});

test.each([
  [{ ...number, multipleOf: 0.01 }, "19.99", 19.99],
  [{ ...string, pattern: "^a\\-b$" }, '"a-b"', "a-b"],
  [number, "1e20", 1e20],
  [{}, "[18446744073709551615, 9007199254740992]", [18446744073709551615n, 2 ** 53]],
  [
    list({ ...integer, format: "int64" }, { uniqueItems: true }),
    "[9007199254740992, 9007199254740993]",
    [2n ** 53n, 2n ** 53n + 1n],
  ],
  [{ const: { toString: 1 } }, '{"toString": 1}', { toString: 1 }],
  [effect, '{"kind": "burn"}', { kind: "burn", turns: 2 }],
  [object({ inner: object({ n: { default: 1 } }, { default: {} }) }), "{}", { inner: { n: 1 } }],
  [object({ next: { $ref: "#/properties/v", default: {} } }), "{}", { next: {} }],
])("%j takes %s", async (schema, json, value) => {
  expect((await withValue(schema, json).baked()).a.v).toEqual(value);
});

test("a run reports every cause, in every file", async () => {
  const schema = object({ hp: { ...integer, maximum: 9 }, speed: number, name: string }, { required: ["name"] });
  const project = oneType(schema, {
    "a.ini": "hp = 10\nspeed = x\nmana = 1",
    "b.json": "{",
    "c.xml": '<u name="c" hp="1.5"/>',
  });
  expect(await project.faults()).toEqual([
    "t/a.ini:1:1 missing-field",
    "t/a.ini:1:6 out-of-range",
    "t/a.ini:2:9 wrong-type",
    "t/a.ini:3:1 unknown-field",
    "t/b.json:1:2 syntax",
    "t/c.xml:1:17 wrong-type",
  ]);
});

test("a default does not satisfy `required`, and an invalid one is a warning", async () => {
  const schema = object({ a: { default: 1 } }, { required: ["a"] });
  expect(await oneType(schema, { "a.json": {} }).faults()).toEqual(["t/a.json:1:1 missing-field"]);
  const project = oneType('{"properties": {"a": {"type": "integer", "default": "x"}}}', { "a.json": {} });
  expect(await project.faults()).toEqual(["t.schema.json:1:53 bad-default!"]);
  expect(await project.baked()).toEqual({ a: {} });
});

test("an undeclared member is kept with a warning, which --strict makes an error", async () => {
  const project = oneType({ type: "object", properties: { armor: integer } }, { "a.ini": "armour = 4" });
  expect(await project.baked()).toEqual({ a: { armour: "4" } });
  expect(await project.faults()).toEqual(["t/a.ini:1:1 unknown-field!"]);
  expect(await project.faults({ strict: true })).toEqual(["t/a.ini:1:1 unknown-field"]);
});

test("an object of 4,000 fields", async () => {
  const schema = object(
    Object.fromEntries(Array.from({ length: 4000 }, (_, i) => [`f${i}`, { type: "integer", minimum: 0 }])),
  );
  const project = oneType(schema, { "a.ini": "f0 = 1\nf3999 = -1\nother = 1" });
  expect(await project.faults()).toEqual(["t/a.ini:2:9 out-of-range", "t/a.ini:3:1 unknown-field"]);
  expect(await project.write({ "t/a.ini": "f3999 = 1" }).baked()).toEqual({ a: { f3999: 1 } });
});
