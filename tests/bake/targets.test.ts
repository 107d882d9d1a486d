// A target builds only part of a project. Every name that the client must not get starts with `zz`, so that a search of
// its output shows any leak.
import { statSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { watch } from "../../src/bake/index.js";
import { toJson } from "../../src/formats/json/write.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { createWorld } from "../../src/runtime/vm/world.js";
import { filesBelow, oneType, sample, TestProject } from "../support/project.js";
import { asWritten, randomAssets, seeded } from "../support/random-types.js";
import { integer, list, object, string } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";

const secret = (schema) => ({ ...schema, "x-targets": ["server"] });
const variant = (kind, more) => object({ kind: { const: kind }, ...more }, { required: ["kind"] });
const SCHEMA = object({
  zzLoot: secret({ ...string, "x-ref": "ZzTable" }),
  hp: { ...integer, description: "Hit points" },
  rival: { ...string, "x-ref": "T" },
  icon: { ...string, "x-file": "art" },
  zzMap: secret({ ...string, "x-file": "art" }),
  zzNotes: list(secret(string)),
  brain: object({ zzMood: secret({ enum: ["zzCalm"] }), sight: integer }, { default: { zzMood: "zzCalm", sight: 3 } }),
  acts: list({ oneOf: [variant("hit", { zzBonus: secret(string) }), variant("run")] }),
  mind: { anyOf: [string, object({ zzPlan: secret(string), iq: integer })], default: { zzPlan: "zz", iq: 1 } },
  odds: { type: "object", additionalProperties: secret(integer) },
});
const project = (files = {}, client = {}, targets = {}) =>
  new TestProject({
    "bake.json": {
      types: {
        T: { schema: "t.json", sources: ["t/*"] },
        ZzTable: { schema: "z.json", sources: ["z/*"] },
        Save: { schema: "s.json" },
      },
      scripts: { sources: ["s/*"] },
      packages: { zzAdmin: { files: "*/zz*" } },
      redirects: { T: { zzOld: "zzBoss" } },
      targets: { server: {}, client: { types: ["T", "Save"], packages: [], ...client }, ...targets },
    },
    "t.json": SCHEMA,
    "z.json": object({ zzGold: integer }),
    "s.json": object({ at: integer }),
    "t/orc.json": {
      zzLoot: "rich",
      hp: 1,
      rival: "imp",
      zzMap: "m.png",
      zzNotes: ["zz"],
      acts: [{ kind: "hit", zzBonus: "zz" }],
      odds: { zzA: 1 },
    },
    "t/imp.ini": "hp = 2",
    "t/elf.ini": "hp = 3\nicon = i.png",
    "t/zzBoss.ini": "hp = 9",
    "z/rich.ini": "zzGold = 5",
    "art/m.png": "zz",
    "art/i.png": "1",
    "s/game.zephyr": 'Number hp = T("orc").hp',
    "s/zzCheat.zephyr": 'Number gold = T("orc").zzLoot.zzGold',
    ...files,
  });

async function loaded(game, target) {
  expect((await game.build({ target })).diagnostics).toEqual([]);
  return loadContent(game.path(`build-${target}`), { verify: true });
}

test.each([{}, { release: true }])("a client with %j has no trace of what it does not get", async (client) => {
  const game = project({}, client);
  const content = await loaded(game, "client");
  const lock = game.read("bake.lock");
  expect(content.get("T", "orc")).toEqual({
    hp: 1,
    rival: "imp",
    brain: { sight: 3 },
    acts: [{ kind: "hit" }],
    mind: { iq: 1 },
    odds: {},
  });
  const files = filesBelow(game.path("build-client"));
  expect(files.filter((file) => /zz/i.test(file + game.read(`build-client/${file}`)))).toEqual([]);
  expect((await loaded(game, "server")).get("T", "orc")).toMatchObject({ zzLoot: "rich", odds: { zzA: 1 } });
  expect([game.read("bake.lock"), (await game.build({ target: "client" })).baked]).toEqual([lock, 0]);
  expect(game.bake("check", "--target", "client", "--against", "build-client").status).toBe(0);
  game.bake("clean");
  expect(["build-client", "build-server"].some((out) => game.has(out))).toBe(false);
});

testWith(["flatc"], "flatc reads a release, by its schema with placeholders", async () => {
  const game = project({}, { release: true });
  await loaded(game, "client");
  const { file, root } = JSON.parse(game.read("build-client/manifest.json")).packs[0];
  game.run(TOOLS.flatc, [
    "--json",
    "--strict-json",
    "--raw-binary",
    "--root-type",
    root,
    "-o",
    "read",
    "build-client/schema.fbs",
    "--",
    `build-client/${file}`,
  ]);
  const { entries } = JSON.parse(game.read(`read/${filesBelow(game.path("read"))[0]}`));
  expect(entries.map(({ key, value }) => `${key} ${value.hp}`)).toEqual(["elf 3", "imp 2", "orc 1"]);
});

test.each([
  [{ "s/a.zephyr": 'Number n = T("orc").zzNotes.count' }, 'does not get the field "zzNotes"'],
  [{ "s/a.zephyr": 'Number n = ZzTable("rich").zzGold' }, "does not get ZzTable:rich"],
  [
    { "t.json": object({ ...SCHEMA.properties, zzLoot: { ...string, "x-ref": "ZzTable" } }) },
    "does not get ZzTable:rich",
  ],
])("what a target does not get cannot be used: %#", async (files, words) => {
  const game = project(files);
  expect((await game.build({ target: "client" })).diagnostics).toMatchObject([
    { code: "stripped", message: expect.stringContaining(words) },
  ]);
  await loaded(game, "server");
});

test.each([
  [{}, "clint", 'no target called "clint"'],
  [{ out: "build-server" }, "client", 'shares an out folder with the target "server"'],
  [{ out: "t" }, "server", "the out folder holds"],
  [{ packages: ["caves"] }, "client", 'no package is called "caves"'],
  [{ types: ["U"] }, "client", 'no type is called "U"'],
  [{ release: { roots: ["T:ork"] } }, "client", 'no T is called "ork"'],
  [{ release: { roots: ["T:zzBoss"] } }, "client", "does not get T:zzBoss"],
])("%j is refused for %s", (client, target, words) => {
  const { status, stderr } = project({}, client).bake("build", "--target", target);
  expect([status > 0, stderr]).toEqual([true, expect.stringContaining(words)]);
});

test.each([
  { items: secret(string) },
  { anyOf: [{}, { properties: { a: secret(string) } }] },
  { type: "array", contains: secret(string) },
  { type: "object", propertyNames: secret(string) },
  { type: "object", if: { properties: { a: secret(string) } } },
  { oneOf: [variant("a"), object({ kind: secret({ const: "b" }) }, { required: ["kind"] })] },
])("x-targets is refused where it would leave nothing out: %j", async (at) => {
  expect(await project({ "s.json": object({ at }) }).message()).toContain("can leave nothing out here");
});

test("a native whose type is left out can only be given null", async () => {
  const game = project({ "s/host.zephyr": "Native Function Roll(ZzTable table)" });
  await loaded(game, "client");
  expect(game.read("build-client/content.ts")).toContain("args: { table: null }");
});

test("a misspelt x-targets is an error", async () => {
  expect(await project({ "s.json": object({ at: { "x-targets": ["sever"] } }) }).message()).toContain(
    'no target called "sever"',
  );
});

test("a release has what its roots reach, and runs without line numbers", async () => {
  const game = project(
    {
      "s/host.zephyr": "Native Function Go()",
      "s/idle.zephyr": "Number n",
      "s/tale.zephyr": "Quest Q { State S { OnEnter() { Finish() } } }",
    },
    {},
    { small: { packages: [], release: { roots: ["Script:game"] } } },
  );
  const content = await loaded(game, "small");
  expect([Object.keys(content.types), content.keys("T"), content.keys("Script")]).toEqual([
    ["T", "Save"],
    ["imp", "orc"],
    ["game", "host", "tale"],
  ]);
  expect([game.has("build-small/files"), content.types.T.fields[0].type.annotations]).toEqual([false, {}]);
  expect(content.get("Script", "game").functions.flatMap(({ lines }) => [...lines])).toEqual([]);
  const world = createWorld(content, { host: { Go() {} } });
  world.spawn("game");
  expect(world.entities()).toHaveLength(1);
});

test("a release holds the same values, whatever the types", async () => {
  await fc.assert(
    fc.asyncProperty(randomAssets, async ({ schema, values }) => {
      const game = oneType(
        schema,
        Object.fromEntries(values.map((value, i) => [`${i}.json`, toJson(asWritten(value))])),
      );
      game.write({ "bake.json": { ...JSON.parse(game.read("bake.json")), targets: { small: { release: true } } } });
      const expected = (await game.load()).all("T");
      await game.build({ target: "small" });
      expect((await loadContent(game.path("build-small"))).all("T")).toEqual(expected);
    }),
    { ...seeded(50), endOnFailure: true },
  );
});

test("a watcher keeps its target up to date", async () => {
  const game = project();
  const watcher = await watch({ folder: game.dir, target: "client" });
  onTestFinished(() => watcher.close());
  game.write({ "t/imp.ini": "hp = 7\nzzLoot = rich" });
  await vi.waitFor(
    async () =>
      expect((await loadContent(game.path("build-client"))).get("T", "imp")).toEqual({
        hp: 7,
        mind: { iq: 1 },
        brain: { sight: 3 },
      }),
    20_000,
  );
  expect(game.has("build")).toBe(false);
});

test("stats tell where the bytes go, and what would save some", async () => {
  const game = project();
  await loaded(game, "server");
  const { bytes, packages, fields, unused } = JSON.parse(game.bake("stats", "--target", "server", "--json").stdout);
  const sizes = filesBelow(game.path("build-server/packs")).map(
    (file) => statSync(game.path(`build-server/packs/${file}`)).size,
  );
  expect([bytes.packs, packages[0].bytes + packages[1].bytes]).toEqual(Array(2).fill(sizes.reduce((a, b) => a + b)));
  expect(fields).toContainEqual({ field: "T.hp", bytes: 32, count: 4, narrower: { format: "uint8", saves: 28 } });
  expect(fields).toContainEqual({ field: "T.rival", bytes: 12, count: 1 });
  expect(unused).toEqual(["T:elf", "T:zzBoss"]);
});

test("the sample's server gets the drops, with the overlay's, and its client does not", async () => {
  const game = sample();
  const drops = async (target) => (await loaded(game, target)).get("Enemy", "crab").drops;
  expect([await drops("server"), await drops("client")]).toEqual([["eel_broth", "boathook"], undefined]);
});

test.each([{}, { strict: true }, { checkOnly: true }])(
  "the cache gives the count of a clean run: %j",
  async (options) => {
    const types = { T: { schema: "t.json", sources: ["t/*", "none/*"] }, U: { schema: "t.json", sources: ["u/*"] } };
    const files = { "t.json": integer, "t/a.json": "1", "u/b.json": "2" };
    const small = new TestProject({ "bake.json": { types, targets: { client: { types: ["T"] } } }, ...files });
    const count = async () => (await small.build({ target: "client", ...options })).assets;
    const clean = await count();
    for (const _ of [1, 2]) expect((await small.build({ target: "client" })).assets).toBe(1);
    expect(await count()).toBe(clean);
  },
);
