// Schemas are loaded whatever their draft, their references are followed, and their mistakes are reported in place.
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

test("without $schema, the keywords tell the draft", async () => {
  const tuple = { items: [string, integer], additionalItems: false };
  expect(await oneType(tuple, { "a.json": '["a", 1, 2]' }).faults()).toEqual(["t/a.json:1:10 not-allowed"]);
  expect(await oneType({ minimum: 1, exclusiveMinimum: true }, { "a.json": "1" }).message()).toContain("more than 1");
});

test("beside an old draft's $ref, annotations count and rules do not", async () => {
  const $schema = "https://json-schema.org/draft-07/schema";
  const schema = object(
    { a: { $ref: "#/definitions/n", maximum: 1 }, b: { $ref: "#/definitions/n", default: 3 } },
    { $schema, definitions: { n: integer } },
  );
  expect(await oneType(schema, { "a.json": { a: 2 } }).baked()).toEqual({ a: { a: 2, b: 3 } });
});

test("a reference finds a file by its path or by its $id, whatever the referrer's $id", async () => {
  const schema = object(
    { a: { $ref: "my%20parts/n.json" }, b: { $ref: "https://example.com/s/m.json#/$defs/m" } },
    { $id: "https://example.com/t" },
  );
  const project = oneType(schema, { "a.ini": "a = 1\nb = 2" });
  project.write({
    "my parts/n.json": integer,
    "m.json": { $id: "https://example.com/s/m.json", $defs: { m: integer } },
  });
  expect(await project.baked()).toEqual({ a: { a: 1, b: 2 } });
});

test.each([
  ['{"$ref": "https://example.com/a.json"}', "1:10", "never fetched"],
  ['{"$ref": "#/$defs/bite", "$defs": {"Bite": {}}}', "1:10", 'did you mean "Bite"?'],
  ['{"$ref": "#"}', "1:1", "defined as itself"],
  ['{"type": "int"}', "1:10", 'did you mean "integer"?'],
  ['{"properties": {"a": {"required": true}}}', "1:35", "a list of the required"],
  ['{"properties": {"a": "string"}}', "1:22", "a schema is an object"],
  ['{"pattern": "("}', "1:13", "a regular expression"],
  ['{"x-ref": "t"}', "1:11", 'did you mean "T"?'],
  ['{"type": "array", "x-packed": true, "items": {"type": "integer"}}', "1:31", "format"],
])("%s is one error, in the schema", async (schema, place, words) => {
  const project = oneType(schema, { "a.json": "[]" });
  expect(await project.faults()).toEqual([`t.schema.json:${place} bad-schema`]);
  expect(await project.message()).toContain(words);
});

test("a near miss of a keyword is a warning, and other unknown ones pass", async () => {
  const project = oneType('{"minimun": 1, "units": "m", "x-note": 1, "id": "a", "format": "mine"}', { "a.json": "0" });
  expect(await project.faults()).toEqual(["t.schema.json:1:2 unknown-keyword!"]);
});
