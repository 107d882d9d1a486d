// A diagnostic in plain data is located by itself, and must land where a source map of the whole file would put it.
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Binder } from "../../src/schema/bind/binder.js";
import { Schema } from "../../src/schema/schemas.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer } from "../support/schemas.js";

const part = {
  type: "object",
  properties: { hp: { ...integer, maximum: 5 }, ally: { type: "string", "x-ref": "T" }, mp: { default: 1 } },
  required: ["hp"],
};
const schema = { ...part, properties: { ...part.properties, part, parts: { type: "array", items: part } } };

test("plain data gets the diagnostics that a document with ranges gets", async () => {
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const fields = {
    hp: fc.constantFrom(1, 1, 9, "x", null, [], {}, { $add: 3 }),
    ally: fc.constantFrom("r0", "nobody"),
    odd: fc.constantFrom(1, { a: 1 }),
  };
  const record = some({ ...fields, part: some(fields), parts: fc.array(some(fields), { maxLength: 2 }) });
  const records = fc.sample(fc.tuple(record, fc.nat(5)), seeded(400)).map(([own, kind], i) => {
    const directives = [{ $abstract: true }, { $extends: `r${i >> 1}` }, { $extends: `r${i + 1}` }][kind];
    return [`r${i}`, { ...directives, ...own }];
  });
  const text = `// Units.\n${JSON.stringify(Object.fromEntries(records), null, 1)}\n`;
  // Only the located reader takes a # comment.
  const [plain, located] = await Promise.all(
    [text, `${text}#`].map((each) =>
      oneType(schema, { "a.json": each }, { records: "/*", json: { lenient: true } }).build(),
    ),
  );
  expect(plain.diagnostics).toEqual(located.diagnostics);
  expect(plain.diagnostics.length).toBeGreaterThan(400);
});

test.each([
  ["/*", '{"10": {"hp": 9},\n"2": {"hp": 1}}', "1:15"],
  ["/*/*", '{"10": {"a": {"hp": 1}},\n"2": {"b": {"hp": 9}}}', "2:19"],
])("records named by numbers that are out of order are reported in place, at %s", async (records, text, position) => {
  expect(await oneType(part, { "a.json": text }, { records }).faults()).toEqual([`t/a.json:${position} out-of-range`]);
});

const keys = Array.from({ length: 50 }, (_, i) => `r${i}`);
const fieldOf = (key) => (key === "r7" ? "odd" : "hp");

test.each([
  ["a.json", `{${keys.map((key) => `"${key}": {"${fieldOf(key)}": 1}`).join(",\n")}}`, {}, "8:8", 0],
  ["a.ini", keys.map((key) => `[${key}]\n${fieldOf(key)} = 1\n`).join(""), {}, "16:1", 1],
  ["a.xml", `<a>${keys.map((key) => `<u id="${key}" ${fieldOf(key)}="1"/>\n`).join("")}</a>`, { key: "id" }, "8:12", 1],
])(
  "one warning in %s validates no record twice, and binds only its own again",
  async (file, text, options, at, again) => {
    const type = { type: "object", properties: { id: { type: "string" }, hp: integer } };
    const project = oneType(type, { [file]: text }, { records: "/*", ...options });
    const [check, bind] = [vi.spyOn(Schema.prototype, "check"), vi.spyOn(Binder.prototype, "value")];
    onTestFinished(() => vi.restoreAllMocks());
    expect(await project.faults()).toEqual([`t/${file}:${at} unknown-field!`]);
    expect(check.mock.contexts.filter(({ shape }) => shape.object?.fields.has("hp"))).toHaveLength(keys.length);
    expect(new Set(bind.mock.contexts).size).toBe(keys.length + again);
  },
);
