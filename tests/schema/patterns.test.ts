// A schema's regular expressions keep their meaning under JavaScript's `u` flag, or are refused with a hint.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileStoredPattern } from "../../src/runtime/format/patterns.js";
import { decodeSave, encodeSave } from "../../src/runtime/loader/evolution/save.js";
import { compilePattern } from "../../src/schema/load/patterns.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, map, object, string } from "../support/schemas.js";

const raw = String.raw;

test.each([
  [raw`^[\p{L}\_ ]+$`, "Äxe_ b", "p{L}"],
  [raw`^\p{Lu}\-\d\:\ \"\é$`, 'Ä-1: "é', 'p{Lu}-1: "é'],
  ["^\\u{1F600}\\!$", "😀!", "u!"],
  [raw`^.\#$`, "😀#", "ab#"],
  [raw`^[😀-😎]\@$`, "😃@", "a@"],
  [raw`^[\w-.]+$`, "a-b.c", "a,b"],
  [raw`^[.-\p{L}]+$`, "é-.", "/"],
  [raw`^[a\-c\_]$`, "-", "b"],
  [raw`^[\!-\#]$`, '"', "-"],
  [raw`^\[\p{L}]$`, "[é]", "[p{L}]"],
  [raw`^[[][^[\]]*]$`, "[a]", "[[]"],
  [raw`^{\p{L}{2}}$`, "{éé}", "{é}"],
  [raw`^a{1\,2}$`, "a{1,2}", "aa"],
  [raw`^[^\000-\037]+?\\\_$`, "a\\_", "\n\\_"],
  [raw`^(?<a>\p{L})(?!x)\k<a>\1(?<=é)\~$`, "ééé~", "éée~"],
])("%s takes %j and refuses %j", (pattern, good, bad) => {
  expect([good, bad].map((text) => compilePattern(pattern).test(text))).toEqual([true, false]);
});

test("a needless escape changes nothing, wherever it is", () => {
  const pieces = [..."_:, #é😀a", raw`\p{L}`, raw`\d`, ".", "[_-a]", raw`[^\p{L}#]`, "(_|:)", "_+", ",{2}"];
  const texts = fc.string({ unit: fc.constantFrom(..."_:, #é😀a1p{L}"), maxLength: 3 });
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 2 }), fc.array(texts), (chosen, samples) => {
      const plain = chosen.join("");
      const escaped = compilePattern(plain.replace(/[_:, #é😀]/gu, "\\$&"));
      for (const text of samples) expect(escaped.test(text)).toBe(new RegExp(plain, "u").test(text));
    }),
    seeded(300),
  );
});

test.each([
  [raw`\Aa`, "write ^"],
  [raw`a\Z`, "write $"],
  [raw`a\h`, raw`no escape \h`],
  [raw`[\h]`, raw`no escape \h`],
  [raw`\pL`, "in braces"],
  [raw`\p{Han}`, "names no Unicode property"],
  ["[[:alpha:]]", "POSIX class"],
  ["[_[:^digit:]a]", "POSIX class"],
  ["a++", "possessive"],
  ["a{2}+", "possessive"],
  ["(?i)a", "inline flags"],
  ["(?>a)", "no group that starts with (?>"],
  ["(?P<n>a)", "no group that starts with (?P"],
  ["a{,3}", "a count in some dialects"],
  ["a{1, 3}", "a count in some dialects"],
  ["[]a]", "where its class ends"],
  ["[a-z&&[^b]]", "where its class ends"],
  [raw`\x{41}`, "invalid escape"],
  [raw`(a)\2`, "invalid escape"],
  ["[a", "unterminated"],
])("%s is an error in the schema", async (pattern, words) => {
  const project = oneType(JSON.stringify({ pattern }), { "a.json": '"a"' });
  expect(await project.faults()).toEqual(["t.schema.json:1:12 bad-schema"]);
  expect(await project.message()).toContain(words);
});

test("each bad pattern for names is told at its own place", async () => {
  const schema = JSON.stringify({
    patternProperties: { a: {}, "\\A": {}, "b++": {} },
    propertyNames: { pattern: "\\Z" },
  });
  expect(await oneType(schema, { "a.json": {} }).faults()).toEqual(
    [30, 39, 76].map((column) => `t.schema.json:1:${column} bad-schema`),
  );
});

test("names match alike in binding, validation, packs and saves", async () => {
  const pattern = raw`^\p{L}\_$`;
  const schema = object({
    some: { type: "object", patternProperties: { [pattern]: integer } },
    named: map(string, { propertyNames: { pattern } }),
  });
  const project = oneType(schema, { "a.ini": "[some]\né_ = 1\npL_ = x\n[named]\né_ = a" });
  const content = await project.load();
  const value = { some: { é_: 1, pL_: "x" }, named: { é_: "a" } };
  expect(content.get("T", "a")).toEqual(value);
  expect(decodeSave(content, "T", encodeSave(content, "T", value))).toEqual(value);
  expect(() => encodeSave(content, "T", { some: { é_: "x" } })).toThrow("a number");
  expect(await project.write({ "t/a.ini": "[named]\np{L}_ = a" }).faults()).toEqual(["t/a.ini:2:1 constraint"]);
});

test("a pattern that an earlier release stored keeps the meaning that it had", () => {
  expect(compileStoredPattern(raw`^\A[\w-.]\p{L}$`).test("A-p{L}")).toBe(true);
});

test("international formats are not checked, as the docs say", async () => {
  const formats = ["iri", "iri-reference", "idn-email", "idn-hostname", "uri"];
  const schema = object(Object.fromEntries(formats.map((format) => [format, { ...string, format }])));
  const project = oneType(schema, { "a.ini": formats.map((format) => `${format} = < >`).join("\n") });
  expect(await project.faults()).toEqual([expect.stringMatching(/^t\/a.ini:5:7 /)]);
});
