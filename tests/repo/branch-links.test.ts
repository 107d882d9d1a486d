// Tests `x-ref` and `x-file` inside `anyOf` and `oneOf`, where a value is a link in only some branches.
import { expect, test } from "vitest";
import { loadContent } from "../../src/runtime/loader/node.js";
import { TestProject } from "../support/project.js";
import { integer, list, map, object, string, variant } from "../support/schemas.js";
import { recording } from "../support/scripts.js";

const ref = (type = "U") => ({ ...string, "x-ref": type });
const file = (folder = "art") => ({ ...string, "x-file": folder });
const NONE = { const: "none" };
const open = (properties) => ({ type: "object", properties, additionalProperties: true });
const project = (at, value, files = {}, settings = {}) =>
  new TestProject({
    "bake.json": {
      types: {
        T: { schema: "t.json", sources: ["t/*"] },
        U: { schema: "u.json", sources: [{ files: "u/*", records: "/*" }] },
        V: { schema: "u.json", sources: ["v/*"] },
      },
      ...settings,
    },
    "t.json": object({ at }),
    "u.json": object({ hp: integer }),
    "t/a.json": { at: value },
    "u/all.json": { wolf: { hp: 3 } },
    "v/bat.json": {},
    "art/i.png": "i",
    "more/j.png": "j",
    ...files,
  });
const codes = async (game) => (await game.build()).diagnostics.map(({ code }) => code);
const shippedFiles = async (game) => (await game.load()) && Object.values(game.snapshot("build/files"));

const NESTINGS = {
  "a value": [(...branches) => ({ anyOf: branches }), (value) => value],
  "an item": [(...branches) => list({ anyOf: branches }), (value) => [value]],
  "a name": [(...branches) => map(integer, { propertyNames: { anyOf: branches } }), (value) => ({ [value]: 1 })],
  "lists in branches": [(...branches) => ({ anyOf: branches.map((each) => list(each)) }), (value) => [value]],
  "objects in branches": [
    (...branches) => ({ anyOf: branches.map((each) => object({ a: list(object({ b: each })) })) }),
    (value) => ({ a: [{ b: value }] }),
  ],
  "a choice in a choice": [(a, b) => ({ ...string, anyOf: [{ oneOf: [a] }, { anyOf: [b] }] }), (value) => value],
};

test.each(Object.keys(NESTINGS))("a listed value is no link, and a misspelt one is an error: %s", async (name) => {
  const [schemaOf, wrap] = NESTINGS[name];
  for (const [link, good, code] of [
    [ref(), "wolf", "unknown-reference"],
    [file(), "i.png", "missing-file"],
  ]) {
    for (const schema of [schemaOf(NONE, link), schemaOf(link, NONE)]) {
      const found = [];
      for (const value of ["none", good, "wlof"]) found.push(await codes(project(schema, wrap(value))));
      expect(found).toEqual([[], [], [code]]);
    }
  }
});

test.each([
  [{ anyOf: [NONE, ref()], default: "none" }, undefined, []],
  [{ anyOf: [NONE, ref()], default: "wlof" }, undefined, ["unknown-reference"]],
  [{ anyOf: [integer, { "x-ref": "U" }] }, 5, []],
  [{ anyOf: [integer, { "x-ref": "U" }] }, "wlof", ["unknown-reference"]],
  [{ anyOf: [ref(), { ...string, pattern: "^#" }] }, "#f00", []],
  [{ anyOf: [ref(), { ...string, pattern: "^#" }] }, "wlof", ["unknown-reference"]],
  [{ anyOf: [{ ...ref(), pattern: "^w" }, string] }, "wlof", ["unknown-reference"]],
  [{ anyOf: [ref(), string] }, "any text", []],
  [{ oneOf: [NONE, { ...ref(), not: NONE }] }, "none", []],
  [{ oneOf: [NONE, { ...ref(), not: NONE }] }, "wlof", ["unknown-reference"]],
  [{ "x-ref": "U", anyOf: [NONE, ref()] }, "none", ["unknown-reference"]],
  [{ anyOf: [open({ a: ref() }), open({ b: string })] }, { a: "wlof" }, ["unknown-reference"]],
  [{ ...open({ a: string }), anyOf: [open({ a: ref() }), open({})] }, { a: "wlof" }, ["unknown-reference"]],
  [{ anyOf: [ref("U"), ref("V")] }, "bat", []],
  [{ anyOf: [ref("U"), ref("V")] }, "wlof", ["unknown-reference"]],
  [{ anyOf: [ref(), file()] }, "wolf", []],
  [{ anyOf: [file(), ref()] }, "wlof", ["unknown-reference"]],
  [{ anyOf: [file(), file("more")] }, "k.png", ["missing-file"]],
])("%j with %j gives %j", async (schema, value, expected) => {
  expect(await codes(project(schema, value))).toEqual(expected);
});

test("a build has the files that values name, and follows those that come and go", async () => {
  const game = project(list({ anyOf: [NONE, ref(), file(), file("more")] }), ["none", "wolf", "j.png"], {
    "art/none": "n",
  });
  expect(await shippedFiles(game)).toEqual(["j"]);
  expect(await shippedFiles(game.write({ "v/bat.json": { hp: 1 } }))).toEqual(["j"]);
  expect(await shippedFiles(game.write({ "art/j.png": "first" }))).toEqual(["first"]);
  expect(await shippedFiles(game.remove("art/j.png"))).toEqual(["j"]);
  expect(await codes(game.remove("more"))).toEqual(["unknown-reference"]);
});

test("a release keeps what is named, even by text that may be plain, and nothing for a listed value", async () => {
  const targets = { small: { release: { roots: ["T"] } } };
  const game = project(list({ anyOf: [NONE, ref(), string] }), ["none", "wolf", "elk"], {}, { targets });
  const kept = async (units) => {
    expect((await game.write({ "u/all.json": units }).build({ target: "small" })).diagnostics).toEqual([]);
    return (await loadContent(game.path("build-small"))).keys("U");
  };
  expect(await kept({ none: {}, wolf: {} })).toEqual(["wolf"]);
  expect(await kept({ none: {}, wolf: {}, elk: {} })).toEqual(["elk", "wolf"]);
  expect(await kept({ none: {}, elk: {} })).toEqual(["elk"]);
});

test("refs, rename and rm ignore a listed value, in assets and in templates", () => {
  const choice = { anyOf: [ref(), NONE] };
  const value = { foes: ["none", "wolf"], odds: { none: 1, wolf: 2 } };
  const game = project(object({ foes: list(choice), odds: map(integer, { propertyNames: choice }) }), value, {
    "t/base.json": { $abstract: true, at: value },
    "u/all.json": { none: {}, wolf: {} },
  });
  expect(game.bake("refs", "U:none").stdout).not.toMatch(/t\/(a|base).json/);
  expect(game.bake("rename", "U:none", "nobody").stderr).toBe("");
  expect(game.bake("rename", "U:wolf", "dog").stderr).toBe("");
  for (const source of ["t/a.json", "t/base.json"])
    expect(JSON.parse(game.read(source)).at).toEqual({ foes: ["none", "dog"], odds: { none: 1, dog: 2 } });
  expect(game.bake("rename", "U:nobody", "none").stderr).toBe("");
  expect([game.bake("rm", "U:none").status, game.bake("rm", "U:dog").status]).toEqual([0, 1]);
});

test("rename refuses a key that a reference would no longer lead to", () => {
  const game = project({ anyOf: [ref(), NONE] }, "wolf", { "u/all.json": { wolf: {} } });
  expect(game.bake("rename", "U:wolf", "none").stderr).toContain('would take "none" as a plain value');
});

test("a script reads an asset where the value is a key, and else the value", async () => {
  const at = object({
    foes: list({ anyOf: [NONE, ref(), integer] }),
    foe: { anyOf: [ref(), NONE] },
    acts: list({ oneOf: [variant("hunt", { what: ref() }), variant("say", { what: string })] }),
  });
  const acts = ["hunt", "say"].map((kind) => ({ kind, what: "wolf" }));
  const script = `State S { OnEnter() {
    U wolf = T("a").at.foes[1]
    Print(wolf.hp) Print(T("a").at.foes[0] == "none") Print(T("a").at.foes[2] + 1) Print(T("a").at.foe == "none")
    Print(T("a").at.acts[0].what.hp) Print(T("a").at.acts[1].what == "wolf")
  } }`;
  const files = { "s/main.zephyr": script, "u/all.json": { none: {}, wolf: { hp: 3 } } };
  const game = project(at, { foes: ["none", "wolf", 7], foe: "none", acts }, files, { scripts: { sources: ["s/*"] } });
  const { world, tick, errors } = recording(await game.load());
  world.spawn("main");
  expect([tick(), errors]).toEqual([["3", "true", "8", "true", "3", "true"], []]);
});

test("a listed value names no script whose variables could be set", async () => {
  const at = object({ script: { anyOf: [NONE, ref("Script")] }, set: { type: "object", "x-variables-of": "script" } });
  const game = (set) => project(at, { script: "none", set }, { "s/a.zephyr": "" }, { scripts: { sources: ["s/*"] } });
  expect([await codes(game({})), await codes(game({ a: 1 }))]).toEqual([[], ["missing-field"]]);
});

test("tools are not told that every value is a key", async () => {
  const game = project({ anyOf: [ref(), NONE] }, "none");
  expect((await game.load()).types.T.fields[0].type.annotations).toEqual({
    "x-ref-in-branch": { types: ["U"], except: ["none"] },
  });
  expect(game.read("build/content.ts")).toContain("readonly at?: string;");
});
