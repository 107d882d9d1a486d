import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { list, unit } from "../support/schemas.js";

const NESTERS = {
  json: (levels) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`,
  xml: (levels) => `${"<a>".repeat(levels)}1${"</a>".repeat(levels)}`,
  ini: (levels) => `${"a.".repeat(levels - 1)}a = 1`,
  yaml: (levels) => `a: ${"{a: ".repeat(levels - 1)}1${"}".repeat(levels - 1)}`,
};
const codesOf = async (project) => (await project.build()).diagnostics.map(({ code }) => code);

test.each(Object.keys(NESTERS))("%s nests 256 levels, and no more", async (format) => {
  const nested = (levels) => oneType({}, { [`a.${format}`]: NESTERS[format](levels) });
  expect((await nested(256).baked()).a).toHaveProperty("a.a.a");
  expect(await codesOf(nested(257))).toEqual(["too-deep"]);
  expect(await codesOf(nested(100_000))).toEqual(["too-deep"]);
});

test("an unfinished XML tag is a syntax error, whatever words are near it", async () => {
  expect(await codesOf(oneType({}, { "a.xml": '<a><nested b="1></a>' }))).toEqual(["syntax"]);
});

test("a list of itself does not split text for ever", async () => {
  expect(await codesOf(oneType(list({ $ref: "#" }), { "a.ini": "a = 1" }, { records: "/*" }))).toEqual(["too-deep"]);
});

test("entities cannot expand without bound", async () => {
  const entities = Array.from({ length: 30 }, (_, i) => `<!ENTITY e${i + 1} "&e${i};&e${i};">`).join("");
  expect(
    await codesOf(oneType(unit, { "a.xml": `<!DOCTYPE u [<!ENTITY e0 "ha">${entities}]><u name="&e30;"/>` })),
  ).toEqual(["too-large"]);
});

test("aliases cannot expand or nest without bound", async () => {
  const chain = (length, next) =>
    `- &a0 ha\n${Array.from({ length }, (_, i) => `- &a${i + 1} ${next(`*a${i}`)}\n`).join("")}`;
  const files = {
    "a.yml": chain(30, (alias) => `[${alias}, ${alias}]`),
    "b.yml": `- &a ${"x".repeat(100_000)}\n${"- *a\n".repeat(101)}`,
    "c.yml": chain(300, (alias) => `{a: ${alias}}`),
  };
  expect(await codesOf(oneType({}, files))).toEqual(["too-large", "too-large", "too-deep"]);
});

test("a vast file is refused without being read", async () => {
  const project = oneType(unit, { "a.json": "" });
  truncateSync(project.path("t/a.json"), 2 ** 28 + 1);
  expect(await codesOf(project)).toEqual(["too-large"]);
});

test("a binary file, and UTF-16 without its mark, are named as such", async () => {
  const files = { "a.ini": Buffer.from("hp = 1", "utf16le"), "b.json": Uint8Array.of(0x89, 0x50, 0, 0) };
  expect(await codesOf(oneType(unit, files))).toEqual(["encoding", "encoding"]);
});
