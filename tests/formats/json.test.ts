import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCleanJson } from "../../src/formats/json/fast-parse.js";
import { JsonFile } from "../../src/formats/json/file.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, object, string, unit } from "../support/schemas.js";

test("the fast path agrees with the located reader, or declines", () => {
  const name = fc.constantFrom('"a"', '"\\u0061"', '"b:"', '"__proto__"', '"\\""');
  const leaf = fc.constantFrom("1", "-0", "9007199254740993", "1e400", "0.1", '"x:y"', '"\\\\"', "null");
  const { text } = fc.letrec((tie) => ({
    text: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("text"), { maxLength: 3 }).map((items) => `[${items}]`),
      fc
        .array(fc.tuple(name, tie("text")), { maxLength: 3 })
        .map((pairs) => `{${pairs.map((pair) => pair.join(":"))}}`),
    ),
  }));
  let taken = 0;
  const property = fc.property(text, (json) => {
    const fast = parseCleanJson(json);
    const located = JsonFile.read("a.json", Buffer.from(`// located\n${json}`), () => {});
    taken += Number(fast !== undefined);
    return fast === undefined || isDeepStrictEqual(fast, located?.value);
  });
  fc.assert(property, seeded(2000));
  expect(taken).toBeGreaterThan(500);
});

test("$schema at the top is no data, unless the schema declares it", async () => {
  const files = { "a.json": { $schema: "x" } };
  expect(await oneType(unit, files).baked()).toEqual({ a: {} });
  expect(await oneType(object({ $schema: string }), files).baked()).toEqual({ a: { $schema: "x" } });
  expect(await oneType(integer, { "a.json": { $schema: "x", b: 1 } }, { records: "/*" }).baked()).toEqual({ b: 1 });
});

test.each([
  ['{"hp": 1\n"name": "x"\n"speed": 1}', ["1:9 syntax", "2:12 syntax"]],
  ['{"hp": 007}', ["1:8 syntax"]],
  ['{"speed": 1,5}', ["1:11 syntax"]],
  ["{'hp': 1}", ["1:2 syntax"]],
  ['{"hp": 1', ["1:9 syntax"]],
  ["", ["1:1 syntax"]],
  ['{"bite": {"range": 1,\r"range": 2}}', ["2:1 repeated-field"]],
  ['{"speed": 1e999}', ["1:11 out-of-range"]],
  ['{"name": "\\ud800"}', ["1:10 wrong-type"]],
])("refuses %j", async (text, diagnostics) => {
  expect(await oneType(unit, { "a.json": text }).faults()).toEqual(
    diagnostics.map((diagnostic) => `t/a.json:${diagnostic}`),
  );
});
