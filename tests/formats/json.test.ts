import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { parseCleanJson } from "../../src/formats/json/fast-parse.js";
import { JSON_FORMAT } from "../../src/formats/json/format.js";
import { readJsonLazily } from "../../src/formats/json/lazy-read.js";
import { readDocument } from "../../src/formats/read.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, object, string, unit } from "../support/schemas.js";

const gap = fc.constantFrom("", "", "", " ", "\r\n", '// "a": [,\n', "/* ],: */", "//\r", "/**/ /***/");
const spaced = (token) => fc.tuple(gap, token, gap).map((parts) => parts.join(""));
const name = fc.constantFrom('"a"', '"\\u0061"', '"b:"', '"__proto__"', '"\\""', '"\\":"', '"//"', '"c"', '"d"');
const leaf = fc.constantFrom("1", "-0", "9007199254740993", "1e400", "0.1", '"x:y"', '"\\\\"', '",]/*"', "null");
const entries = (entry) =>
  fc.tuple(fc.array(entry, { maxLength: 3 }), fc.constantFrom("", "", "", ","), gap).map((parts) => parts.join(""));
const { json } = fc.letrec((tie) => ({
  json: spaced(
    fc.oneof(
      { maxDepth: 3 },
      leaf,
      entries(tie("json")).map((items) => `[${items}]`),
      entries(fc.tuple(spaced(name), tie("json")).map((pair) => pair.join(":"))).map((members) => `{${members}}`),
    ),
  ),
}));

/** Returns the located reader's document, or undefined if the text has an error. */
function readInFull(source) {
  return readDocument(source, JSON_FORMAT, () => {});
}

function dataOf(node) {
  if (node.kind === "list") return node.items.map(dataOf);
  if (node.kind === "literal") return node.value;
  const object = Object.fromEntries(node.members.map(({ name, value }) => [name, dataOf(value)]));
  return Object.keys(object).length === node.members.length ? object : "a repeated name";
}

test("the fast parser and the lazy reader agree with the located reader, unless the parser declines", () => {
  const damage = fc.tuple(fc.nat(), fc.constantFrom("", "", "", ",", "/", "/*", "/**/", '"', "\u00a0"));
  let commented = 0;
  const property = fc.property(json, damage, (whole, [at, added]) => {
    const cut = at % (whole.length + 1);
    const source = new SourceText("a.json", whole.slice(0, cut) + added + whole.slice(cut));
    const fast = parseCleanJson(source.text);
    if (fast === undefined) return true;
    commented += Number(source.text.includes("/* ]"));
    const root = readInFull(source);
    return !!root && isDeepStrictEqual(fast, dataOf(root)) && isDeepStrictEqual(readJsonLazily(source), root);
  });
  fc.assert(property, seeded(3000));
  expect(commented).toBeGreaterThan(100);
});

test.each(["[,]", "{,}", "[1,,]", "[1,/**/,]", "[/**/,/**/]", "[1/**/2]", '{"a":,}', "1,", "1/*", "/*\n<<<<<<<\n*/1"])(
  "the fast parser declines %j",
  (text) => expect(parseCleanJson(text)).toBeUndefined(),
);

test("long runs of values and of comments stay on the fast path, and can be located", () => {
  const text = `[${'"a",'.repeat(9000)}${"// b\n".repeat(9000)}[${'"\\"",'.repeat(99)}],]`;
  const source = new SourceText("a.json", text);
  expect(parseCleanJson(text)).toHaveLength(9001);
  expect(isDeepStrictEqual(readJsonLazily(source), readInFull(source))).toBe(true);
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
