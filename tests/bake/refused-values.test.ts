// A value that fits its schema may still be refused by the encoder, whose error must not depend on the asset's links.
import { expect, test } from "vitest";
import { TestProject } from "../support/project.js";
import { object, string } from "../support/schemas.js";

const HALF_A_PAIR = "\ud800";
const ref = { ...string, "x-ref": "T" };
const project = (files) =>
  new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: [{ files: "t/*", records: "/*" }] } } },
    "t.json": object({ note: string, foe: ref, any: { anyOf: [ref, string] } }),
    ...files,
  });
const codesOf = async (game) => (await game.build()).diagnostics.map(({ code }) => code);

test("an inherited link to a file that is read later is not called broken", async () => {
  const edited = { "t/b.json": { child: { $extends: "parent" } }, "t/z.json": { zombie: {} } };
  const game = project({ "t/a.json": { parent: { $abstract: true, note: HALF_A_PAIR, foe: "zombie" } }, ...edited });
  expect(await codesOf(game)).toEqual(["wrong-type"]);
  for (const file of Object.keys(edited)) game.write({ [file]: `${game.read(file)}\n` });
  expect(await codesOf(game)).toEqual(["wrong-type"]);
});

test("a clean build keeps the error when a link names a type that is read later", async () => {
  const types = Object.fromEntries(["U", "T"].map((name) => [name, { schema: "t.json", sources: [`${name}/*`] }]));
  const files = { "U/a.json": { note: HALF_A_PAIR, any: "zombie" }, "T/zombie.json": {} };
  expect(await codesOf(project({ "bake.json": { types }, ...files }))).toEqual(["wrong-type"]);
});

test.each([
  ["breaks", { foe: "zombie" }, { zombie: {} }, {}, ["wrong-type", "unknown-reference"]],
  ["becomes plain text", { any: "zombie" }, { zombie: {} }, {}, ["wrong-type"]],
  ["finds a target", { any: "zombie" }, {}, { zombie: {} }, ["wrong-type"]],
])("the error stays when a link %s", async (_, link, before, after, expected) => {
  const game = project({ "t/a.json": { a: { note: HALF_A_PAIR, ...link } }, "t/z.json": before });
  expect(await codesOf(game)).toEqual(["wrong-type"]);
  expect(await codesOf(game.write({ "t/z.json": after }))).toEqual(expected);
});
