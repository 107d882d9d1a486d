// Tests the promise that after any edits, a build's output and diagnostics equal those of a build from nothing.
import { renameSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { watch } from "../../src/bake/index.js";
import { explanationOf, publicResultOf } from "../../src/bake/result.js";
import { MESSAGE, poText, TEXT } from "../support/languages.js";
import { changeProcessed, FOR_RANDOM_CHANGES as PROCESSED } from "../support/processors.js";
import { filesBelow, oneType, TestProject } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { integer, list, number, object, string } from "../support/schemas.js";
import { workbook } from "../support/workbooks.js";

const KEYS = ["a", "b", "c", "deep/d", "deep/e"];
const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 1\n`;
const PACKAGES = [
  {},
  { deep: { files: "{t,raw}/deep/**" }, lists: { files: ["lists/m.json", "more/*", "mod/a.json"], needs: ["deep"] } },
  { deep: { files: ["t/deep/**", "t/b.json"], needs: ["art"] }, art: { files: "art/*" }, mod: { files: "mod/**" } },
];
const LANGUAGES = [
  { source: "en", others: ["pt", "pt-BR"] },
  { source: "en", others: ["pt-BR"], pseudo: true },
];
const WORDS = ["Wolf", "Run, {who}!", "{n, plural, other {# bones}}"];
const settings = (more = {}, packages = PACKAGES[1], languages = LANGUAGES[0]) => ({
  packages,
  languages,
  targets: {
    client: { types: ["T"], packages: Object.keys(packages).slice(0, 1), languages: ["pt-BR"] },
    small: { release: { roots: ["U", "T:a"] } },
  },
  types: {
    T: {
      schema: "t.json",
      sources: [
        "t/**/*.{ini,json,yml}",
        { files: "lists/*.json", records: "/*", ...more },
        "lists/*.{csv,xlsx}",
        { files: "mod/**/*.json", overlay: true },
      ],
    },
    U: { schema: "u.json", sources: ["u/*.ini"] },
  },
  scripts: { sources: ["s/*.zephyr", "more/*.zephyr"] },
});
const schema = (more = {}) =>
  object({
    name: string,
    say: MESSAGE,
    barks: list({ ...TEXT, maxLength: 40 }),
    hp: { $ref: "hp.json" },
    tags: list(string),
    secret: { ...string, "x-ref": "U", "x-targets": ["small"] },
    rival: { ...string, "x-ref": "T" },
    icon: { ...string, "x-file": "art" },
    note: { anyOf: [{ const: "a" }, { ...string, "x-ref": "T" }, { ...string, "x-file": "art" }, string] },
    ...more,
  });
const START = {
  "bake.json": settings(),
  "t.json": schema(),
  "hp.json": integer,
  "u.json": object({
    t: { ...string, "x-ref": "T" },
    script: { ...string, "x-ref": "Script" },
    set: { "x-variables-of": "script" },
  }),
  "s/host.zephyr": "Native Function Go(Number speed = 1)",
  "s/door.zephyr": "Number pace",
  "s/user.zephyr": 'State S { OnEnter() { Go() Print(Spawn("door").pace + T("a").hp) } }',
  "u/v.ini": "script = door\nset.pace = 2",
  "t/a.ini": "hp = 1\nsay = Wolf",
  "locale/pt.po": poText(["Wolf", "Lobo"]),
  "lists/l.json": { x: { say: WORDS[1], barks: WORDS } },
  "lists/n.csv": "name\n",
  "u/u.ini": "",
  "art/i.png": "1",
};

/** Makes one random change. Most keep the project valid and `mend` restores it, so that many of the builds publish. */
function change(project, choose) {
  const pick = (choices) => choices[choose(choices.length)];
  const sources = () => (project.has("t") ? filesBelow(project.path("t")).map((file) => `t/${file}`) : []);
  const key = () =>
    choose(6) === 0 ? pick([...KEYS, "x", "y"]) : (pick(sources())?.replace(/^t\/|\.\w+$/g, "") ?? "x");
  const record = () =>
    pick([
      { hp: choose(9) },
      { hp: choose(9), tags: ["x".repeat(choose(3000))] },
      { $extends: key() },
      { $extends: key(), hp: { $add: 1 } },
      { rival: key() },
      { icon: "i.png" },
      { secret: "u" },
      { note: pick([...KEYS, "y", "i.png"]) },
      { $abstract: true, hp: 3, say: pick(WORDS) },
      { say: pick([...WORDS, "{"]), barks: [pick(WORDS)] },
    ]);
  const entry = () => {
    const source = pick(WORDS);
    const context = pick([undefined, `T:${key()}/say`, "T:x/barks", "Script:door"]);
    return [source, pick([`${source}${choose(9)}`, `${source}!`, "{quem}", ""]), context, pick(["", "", "fuzzy"])];
  };
  const translate = () => {
    const file = `locale/${pick(["pt", "pt-BR"])}.po`;
    if (choose(5) === 0) project.remove(pick([file, "locale"]));
    else project.write({ [file]: choose(12) === 0 ? "msgid" : poText(entry(), entry(), entry(), entry()) });
  };
  const moved = (from, to) =>
    from &&
    project.has(from) &&
    !project.has(to) &&
    project.write({ [`${to}/../keep.txt`]: "" }) &&
    renameSync(project.path(from), project.path(to));
  const mend = () => project.remove("t", "lists", "u", "s", "more", "mod", "locale").write(START);
  pick([
    mend,
    mend,
    translate,
    translate,
    () => project.write({ [`t/${pick(KEYS.slice(1))}.json`]: record() }),
    () => project.write({ [`t/${pick(KEYS.slice(1))}.json`]: record() }),
    () => project.write({ [`t/${pick(KEYS.slice(1))}.json`]: record() }),
    () =>
      project.write({
        "t/a.ini": pick([`hp = ${choose(9)}`, `hp = 1 ; ${choose(9)}`, "hp = many", "oops", `$extends = ${key()}`, ""]),
      }),
    () =>
      project.write({
        [`lists/${pick("lm")}.json`]: pick([
          { x: record(), y: record() },
          { y: record() },
          { z: record(), b: record() },
          '{"x": ',
        ]),
      }),
    () =>
      project.write({ [`mod/${key()}.json`]: pick([{ hp: { $add: 2 } }, { hp: 3 }, { rival: key() }, record(), "{"]) }),
    () =>
      project.write({
        [`t/${pick(KEYS.slice(1))}.yml`]: pick([
          `$extends: ${key()}\nhp: {$add: 1}`,
          `<<: {hp: ${choose(9)}}\nrival: &r ${key()}\ntags: [*r, 007]`,
          "hp: many",
          "hp: [",
          "",
        ]),
      }),
    () =>
      project.write({
        "lists/n.csv": pick([
          `name,$extends,hp +=,tags\ny,${key()},1,a\n,,,b`,
          `name;rival;hp\nz;${key()};${choose(9)}\nw;z;`,
          "name,hitp\ny,1\nz,2",
          'name,hp\ny,"',
          "",
        ]),
      }),
    () => {
      const rows = [
        ["name", "$extends", "hp"],
        [pick(["v", "y"]), key(), pick([1, "lots", { error: "#N/A" }])],
      ];
      const book = workbook({ A: rows, B: { rows: rows.with(1, ["w", "v"]), state: pick(["visible", "hidden"]) } });
      project.write({ "lists/o.xlsx": book.subarray(pick([0, 0, 0, 9])) });
    },
    () => project.remove(pick(["mod", "mod/a.json"])),
    () => project.write({ "u/u.ini": `t = ${key()}` }),
    () => project.remove(pick([...sources(), "t/deep", "lists/m.json", "lists/o.xlsx", "art", "hp.json"])),
    () => moved(pick(sources().filter((file) => file.endsWith(".json"))), `t/${pick(KEYS)}.json`),
    () =>
      project.write({
        "s/host.zephyr": pick([
          "Native Function Go(Number speed = 2)",
          "/// On.\nNative Function Go()",
          "Native Function Go(",
          "",
        ]),
      }),
    () =>
      project.write({
        "s/door.zephyr": pick([
          "String pace",
          'Number pace String s = Text("Wolf")',
          "Number pace = 2",
          "Number pac",
          `Number pace T t = T("${key()}")`,
        ]),
      }),
    () =>
      project.write({
        [`${pick(["s/new", "more/door"])}.zephyr`]: pick([
          "Vec2 pace",
          "Number pace",
          "Native Bool Go",
          "Quest A { When Finished(B) State S { OnEnter() { Go() Finish() } } }",
          "Quest B { When Finished(A) }",
          "Off Quest B { Function F() { Finish() } }",
        ]),
      }),
    () => project.remove(pick(["s/door.zephyr", "s/new.zephyr", "more"])),
    mend,
    () => project.write({ "art/i.png": choose(4) === 0 ? LFS_POINTER : String(choose(9)) }),
    () => project.write({ "hp.json": pick([integer, number, { ...integer, default: 4 }, { ...integer, maximum: 5 }]) }),
    () => project.write({ "t.json": schema(pick([{}, { more: string }, { tags: list({ enum: ["", "x"] }) }])) }),
    () =>
      project.write({
        "bake.json": settings(
          pick([{}, { ignore: ["hp"] }, { files: "lists/l.json" }]),
          pick(PACKAGES),
          pick(LANGUAGES),
        ),
      }),
    () =>
      project.remove(
        pick([
          "build",
          "build-client",
          "build-small/packs",
          "build/manifest.json",
          "build/packs",
          "build/content.ts",
          ".bake",
          ".bake/translations",
          "bake.lock",
        ]),
      ),
  ])();
}

function changeSources(project, choose) {
  for (let changes = 1 + choose(2); changes > 0; changes -= 1) change(project, choose);
}

/** Each run of a processor starts a process, so processed files have a few steps of their own, which seldom fail. */
function changeWithProcessors(project, choose) {
  const kind = project.has("t/quiet.json") ? choose(5) : 0;
  if (kind === 0) {
    const files = { ...START, ...PROCESSED.files, "t.json": schema(PROCESSED.fields()) };
    project.remove("t", "lists", "u", "s", "more", "mod", "locale").write(files);
  } else if (kind === 1) change(project, choose);
  const { processors } = PROCESSED;
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), processors } });
  changeProcessed(project, choose, schema);
}

const outOf = (target) => (target ? `build-${target}` : "build");

async function cleanBuild(project, target) {
  const copy = new TestProject().copy(project.dir, ".").remove(outOf(target), ".bake");
  const expected = outcome(copy, publicResultOf(await copy.build({ target })), target);
  copy.remove(".");
  return expected;
}

const outcome = (project, { baked: _, ...result }, target) => ({
  ...result,
  output: result.ok && project.snapshot(outOf(target)),
});

test.each([
  ["sources", changeSources, [undefined, "client", "small"], 3, 60],
  ["processed files", changeWithProcessors, [undefined, undefined, undefined, "client"], 1, 10],
])("from process to process, through the cache, as %s change", async (_, makeChanges, targets, runs, steps) => {
  let published = 0;
  await fc.assert(
    fc.asyncProperty(chooser, async (choose) => {
      const project = new TestProject(START);
      for (let step = 0; step < steps; step += 1) {
        makeChanges(project, choose);
        const target = targets[choose(targets.length)];
        const expected = await cleanBuild(project, target);
        expect(outcome(project, publicResultOf(await project.build({ target })), target), `step ${step}`).toEqual(
          expected,
        );
        published += Number(expected.ok);
      }
    }),
    { ...seeded(runs), endOnFailure: true },
  );
  expect(published).toBeGreaterThan((runs * steps) / 5);
});

test.each([
  ["events", false, changeSources, 2, 40],
  ["polling", true, changeSources, 1, 15],
  ["events, with processors", false, changeWithProcessors, 1, 5],
])("inside one watcher, by %s", async (_, poll, makeChanges, runs, steps) => {
  await fc.assert(
    fc.asyncProperty(chooser, async (choose) => {
      const project = new TestProject(START);
      let last = {};
      const watcher = await watch({ folder: project.dir, poll, onBuild: (result) => (last = result) });
      onTestFinished(() => watcher.close());
      for (let step = 0; step < steps; step += 1) {
        makeChanges(project, choose);
        // The lock is an input too, and the watcher may write it meanwhile.
        await vi.waitFor(
          async () => expect(outcome(project, last), `step ${step}`).toEqual(await cleanBuild(project)),
          { timeout: 15_000, interval: 20 },
        );
      }
      await watcher.close();
      expect(outcome(project, publicResultOf(await project.build()))).toEqual(await cleanBuild(project));
    }),
    { ...seeded(runs), endOnFailure: true },
  );
});

test("work is done at the grain of an asset, and explained", async () => {
  const records = Object.fromEntries(
    Array.from({ length: 5000 }, (_, i) => [`u${i}`, { hp: i, rival: "u0", tags: ["x".repeat(1000)] }]),
  );
  const project = oneType(
    schema({ hp: integer, secret: undefined }),
    { "all.json": records, "more.json": { kid: { $extends: "u0" } } },
    { records: "/*" },
  );
  const why = async (files) => Object.fromEntries(explanationOf((await project.write(files).build()).reasons));
  expect((await project.build()).baked).toBe(5001);
  const before = project.manifest().packs.map(({ file }) => file);
  expect(await why({ "t/all.json": `// note\n${JSON.stringify(records)}` })).toEqual({});
  expect(await why({ "t/all.json": { ...records, u7: { ...records.u7, hp: 0 } } })).toEqual({
    "T:u7": "t/all.json changed",
  });
  expect([before.length > 5, project.manifest().packs.filter(({ file }) => !before.includes(file)).length]).toEqual([
    true,
    1,
  ]);
  expect(await why({ "t/all.json": { ...records, u7: { ...records.u7, hp: 0 }, u0: { hp: 1 } } })).toEqual({
    "T:u0": "t/all.json changed",
    "T:kid": "it inherits from u0, and t/all.json changed",
  });
});

test("enough files for the second thread, with parents that are read out of turn", async () => {
  const files = Array.from({ length: 2000 }, (_, i) => [
    `${i % 7}/u${i}.json`,
    { $extends: `z/p${i % 90}`, hp: { $add: i } },
  ]);
  const parents = Array.from({ length: 90 }, (_, i) => [
    `z/p${i}.json`,
    i === 0 ? { hp: 0 } : { $extends: `z/p${i - 1}`, hp: { $add: 1 } },
  ]);
  const project = oneType(schema({ hp: integer, secret: undefined }), Object.fromEntries([...files, ...parents]));
  // This runs the bundled command, since only the bundle has the worker thread's file.
  expect(project.bake("build").status).toBe(0);
  const baked = JSON.parse(project.bake("dump", "T").stdout);
  expect(files.map(([file]) => baked[file.slice(0, -5)].hp)).toEqual(files.map((_, i) => i + (i % 90)));
  expect(JSON.parse(project.write({ "t/z/p89.json": { hp: 0 } }).bake("build", "--json").stdout).baked).toBe(23);
});
