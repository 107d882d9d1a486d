// The C# that `generate.cs` writes. All projects go into one program, which is compiled and run once on each platform.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { compileGame, run, testOnBoth } from "../support/csharp.ts";
import { sourcesIn } from "../support/csharp-compiler.js";
import { comparable, expectedViews } from "../support/csharp-views.ts";
import { TestProject } from "../support/project.js";
import { armoury, hero, LATER_HEROES, MIRRORED } from "./game/projects.ts";

const kept = mkdtempSync(join(tmpdir(), "bake-csharp-"));
afterAll(() => rmSync(kept, { recursive: true, force: true }));
const buildOf = (name) => join(kept, name);

/** Bakes into a folder that outlasts the test, with the C# file beside it. */
async function bake(name, files) {
  const generate = { cs: `${buildOf(name)}.cs`, csNamespace: name };
  const project = new TestProject({ ...files, "bake.json": { ...files["bake.json"], out: buildOf(name), generate } });
  const { diagnostics } = await project.build();
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return project.read("bake.lock");
}

async function bakeAll() {
  for (const [name, files] of Object.entries(MIRRORED)) await bake(name, files);
  const lock = await bake("Evolving", hero());
  for (const [name, files] of Object.entries(LATER_HEROES)) await bake(`Later${name}`, { ...files, "bake.lock": lock });
  await bake("LaterWithoutLock", LATER_HEROES.fitting);
  await bake("LaterArmoury", armoury(20));
}

const example = (name, more) => [name, { example: name, build: buildOf("Armoury"), ...more }];
const later = (name, more) => ({ namespace: "Evolving", build: buildOf(`Later${name}`), ...more });
const REQUESTS = {
  ...Object.fromEntries(Object.keys(MIRRORED).map((name) => [name, { namespace: name, build: buildOf(name) }])),
  ...Object.fromEntries(
    ["Values", "Links", "DanglingReference", "MissingMember", "Garbage", "Scripts", "InFrench"].map((it) =>
      example(it),
    ),
  ),
  ...Object.fromEntries([example("AfterSwap", { later: buildOf("LaterArmoury") })]),
  ...Object.fromEntries([...Object.keys(LATER_HEROES), "WithoutLock"].map((name) => [name, later(name)])),
  allowed: later("unknown", { allowUnknownMembers: true }),
};

let baked: Promise<void> | undefined;
const runs = {};

async function play(platform) {
  baked ??= bakeAll();
  await baked;
  const generated = [...Object.keys(MIRRORED), "Evolving"].map((name) => `${buildOf(name)}.cs`);
  const game = await compileGame(platform, [...sourcesIn("tests/csharp/game"), ...generated]);
  const { status, stdout, stderr } = await run(platform, game, [], JSON.stringify(Object.values(REQUESTS)));
  expect(status, stderr).toBe(0);
  const answers = comparable(stdout);
  return Object.fromEntries(Object.keys(REQUESTS).map((name, i) => [name, answers[i]]));
}

function testAnswers(name, check) {
  testOnBoth(name, async (platform) => {
    runs[platform] ??= play(platform);
    await check(await runs[platform]);
  });
}

const failure = (error, text) => ({ error, message: expect.stringContaining(text) });

testAnswers("random, awkward and recursive schemas compile, and their values load equal", async (answers) => {
  for (const name of Object.keys(MIRRORED)) expect(answers[name], name).toEqual(await expectedViews(buildOf(name)));
});

testAnswers("a game reads each kind of field by its name", ({ Values, MissingMember }) => {
  expect(Values).toEqual([12, true, "dark-magic", null, true, 2, 2, "left", "30n", false, true, 1.5, null, 1, 1]);
  expect(MissingMember).toEqual(failure("UnknownKey", 'no member called "gild"; nearest: "gold"'));
});

testAnswers("references lead to their assets, and files to their own folders", ({ Links, DanglingReference }) => {
  expect(Links).toEqual([24, "elsewhere", false, null, 12, false, 12, "an axe", "a helm"]);
  expect(DanglingReference).toEqual(failure("UnknownKey", 'no Weapon is called "elsewhere"'));
});

testAnswers("reading allocates nothing but text", ({ Garbage }) => {
  expect(Garbage).toEqual([137.5, 137.5, 0]);
});

testAnswers("after a swap a view keeps its values, and look-ups and references give the new ones", ({ AfterSwap }) => {
  expect(AfterSwap).toEqual([12, 20, 40]);
});

testAnswers("after a change of language, look-ups and references give the translations", ({ InFrench }) => {
  expect(InFrench).toEqual(["Helm", "Heaume", "Heaume"]);
});

testAnswers("scripts call the game through the generated interface, and get its events", ({ Scripts }) => {
  expect(Scripts).toEqual([
    "12 3",
    "24 90 soon 4",
    "More?",
    "ring",
    "8",
    expect.stringContaining("position is read-only"),
  ]);
});

const heroOf = (answer) => answer[0].entries[0][1];

testAnswers("added, renamed and reordered fields and members keep loading right", ({ fitting, WithoutLock }) => {
  const acts = [
    [0, ["hit", "3n"], null],
    [1, null, ["run"]],
  ];
  const entries = Object.entries({ axe: ["3n", "4n"], bow: ["1n", "2n"] });
  expect(heroOf(fitting)).toEqual(["6n", "Sir", "ice", acts, { entries }, { free: ["x"] }]);
  expect(WithoutLock).toEqual(fitting);
});

testAnswers("content that no longer fits is refused by name", ({ broken, unknown, allowed, nullable }) => {
  expect(broken).toEqual(failure("Mismatch", "Hero.title is gone; Hero.hp was integer, and is now string"));
  expect(unknown).toEqual(failure("Mismatch", 'Hero.element has a new member, "air"'));
  expect(heroOf(allowed).slice(2, 4)).toEqual([null, [[-1, null, null]]]);
  expect(heroOf(nullable).slice(0, 2)).toEqual([failure("Mismatch", 'the field "hp" is null'), "Sir"]);
});
