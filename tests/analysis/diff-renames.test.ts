// How `bake diff` shows renamed assets.
import { expect } from "vitest";
import { commit, diffData, diffLines, mustGit } from "../support/git.js";
import { BAKE, oneType, TestProject } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const reference = { ...string, "x-ref": "T" };
const drops = { type: "object", propertyNames: reference, additionalProperties: integer };
const schema = object({ id: string, hp: integer, lore: string, foe: reference, pack: list(reference), drops });
const started = (files, source) => commit(oneType(schema, files, source));
const LORE = "lore = It hunts by night in the northern woods, and never alone\n";

function edit(project, ...words) {
  project.must(process.execPath, BAKE, ...words);
  return project;
}

testWith(["git"], "a rename with a redirect shows with its changed values, in every format", () => {
  const project = edit(started({ "wolf.ini": "hp = 5\n" }), "rename", "T:wolf", "dog", "--redirect");
  expect(diffLines(project, "HEAD")).toEqual(["T:dog renamed from T:wolf, in t/dog.ini:1"]);
  project.write({ "t/dog.ini": "hp = 500\n" });
  expect(diffLines(project, "HEAD")).toEqual([
    "T:dog renamed from T:wolf, in t/dog.ini:1",
    "T:dog hp 5 -> 500, from t/dog.ini:1",
  ]);
  expect(diffLines(project, "HEAD", "--format", "markdown").slice(2)).toEqual([
    "| T:dog |  |  | renamed from T:wolf | t/dog.ini:1 |",
    "| T:dog | hp | 5 | 500 | t/dog.ini:1 |",
  ]);
  const hp = { pointer: "/hp", before: 5, after: 500, file: "t/dog.ini", line: 1, origin: "own" };
  expect(diffData(project, "HEAD")).toEqual({
    assets: [
      { asset: "T:dog", kind: "added", renamedFrom: "T:wolf", file: "t/dog.ini", line: 1, fields: [hp] },
      { asset: "T:wolf", kind: "removed", renamedTo: "T:dog", file: "t/wolf.ini", line: 1, fields: [] },
    ],
    files: [],
    isComplete: true,
  });
});

testWith(["git"], "redirects pair any two revisions of a chain of renames, in both directions", () => {
  const project = started({ "a.ini": "hp = 0" });
  const keys = ["a", "b", "c"];
  for (const i of [1, 2]) {
    edit(project, "rename", `T:${keys[i - 1]}`, keys[i], "--redirect");
    commit(project.write({ [`t/${keys[i]}.ini`]: `hp = ${i}` }));
  }
  for (const from of keys.keys()) {
    for (const to of [(from + 1) % 3, (from + 2) % 3]) {
      expect(diffLines(project, `HEAD~${2 - from}`, `HEAD~${2 - to}`)).toEqual([
        `T:${keys[to]} renamed from T:${keys[from]}, in t/${keys[to]}.ini:1`,
        `T:${keys[to]} hp ${from} -> ${to}, from t/${keys[to]}.ini:1`,
      ]);
    }
  }
  // This rename leaves no redirect of its own, but the older ones move with it.
  edit(project, "rename", "T:c", "d").write({ "t/d.ini": "hp = 3" });
  expect(diffLines(project, "HEAD")[0]).toBe("T:d renamed from T:c, in t/d.ini:1");
});

testWith(["git"], "a redirect to an asset that was there, or of two assets to one, is no rename", () => {
  const project = started({ "a.ini": "hp = 1", "b.ini": "hp = 2", "c.ini": "hp = 3", "kept.ini": "hp = 4" });
  const redirects = { T: { a: "kept", b: "both", c: "both", loop: "loop" } };
  project.remove("t/a.ini", "t/b.ini", "t/c.ini");
  project.write({ "t/both.ini": "hp = 9", "bake.json": { ...JSON.parse(project.read("bake.json")), redirects } });
  expect(project.bake("diff", "HEAD").stdout).toBe(
    "T:a removed, in t/a.ini\nT:b removed, in t/b.ini\nT:both added, in t/both.ini:1\nT:c removed, in t/c.ini\n",
  );
});

testWith(["git"], "equal values pair records, whose key is no change and whose references are marked", () => {
  const units = (wolf, cub, more) => [
    { id: wolf, hp: 5, foe: wolf, pack: [cub] },
    { id: cub, hp: 1, foe: wolf },
    { id: "elf", foe: more.foe, pack: ["elf", wolf], drops: { [wolf]: 2, [cub]: more.cubs } },
  ];
  const project = started({ "all.json": units("wolf", "cub", { foe: "cub", cubs: 1 }) }, { records: "*", key: "id" });
  project.write({ "t/all.json": units("dog", "pup", { foe: "dog", cubs: 7 }) });
  expect(diffLines(project, "HEAD").map((line) => line.replace(/, \w+ t\/all.*/, ""))).toEqual([
    "T:dog renamed from T:wolf",
    'T:dog foe "wolf" -> "dog" (follows the rename)',
    'T:dog pack[0] "cub" -> "pup" (follows the rename)',
    'T:elf foe "cub" -> "dog"',
    'T:elf pack[1] "wolf" -> "dog" (follows the rename)',
    "T:elf drops.wolf 2 -> (none) (follows the rename)",
    "T:elf drops.cub 1 -> (none)",
    "T:elf drops.dog (none) -> 2 (follows the rename)",
    "T:elf drops.pup (none) -> 7",
    "T:pup renamed from T:cub",
    'T:pup foe "wolf" -> "dog" (follows the rename)',
  ]);
  const [other, followed] = diffData(project, "HEAD").assets.find(({ asset }) => asset === "T:elf").fields;
  expect([other.followsRename, followed.followsRename]).toEqual([undefined, true]);
});

testWith(["git"], "twins, blank assets and unlike ones stay removed and added", () => {
  const project = started({ "a.ini": LORE, "b.ini": LORE, "blank.json": {}, "old.ini": "hp = 1" });
  project.remove("t").write({ "t/c.ini": LORE, "t/empty.json": {}, "t/new.ini": "hp = 2" });
  mustGit(project, "add", "-A");
  expect(diffLines(project, "HEAD").map((line) => line.split(",")[0])).toEqual([
    "T:a removed",
    "T:b removed",
    "T:blank removed",
    "T:c added",
    "T:empty added",
    "T:new added",
    "T:old removed",
  ]);
});

testWith(["git"], "git's rename of a file pairs the asset that it is, staged or committed", () => {
  const project = started({ "wolf.ini": `hp = 5\n${LORE}` });
  mustGit(project, "mv", "t/wolf.ini", "t/dog.ini");
  project.write({ "t/dog.ini": `hp = 500\n${LORE}` });
  const lines = ["T:dog renamed from T:wolf, in t/dog.ini:1", "T:dog hp 5 -> 500, from t/dog.ini:1"];
  expect(diffLines(project, "HEAD")).toEqual(lines);
  expect(diffLines(commit(project), "HEAD~", "HEAD")).toEqual(lines);
  expect(diffLines(project, "HEAD", "HEAD~")[1]).toBe("T:wolf hp 500 -> 5, from t/wolf.ini:1");
});

testWith(["git"], "a new key in the same file is a rename if the file is one asset, and not if it is a list", () => {
  const whole = started({ "u.ini": "id = wolf\nhp = 5" }, { key: "id" }).write({ "t/u.ini": "id = dog\nhp = 6" });
  expect(diffLines(whole, "HEAD")).toEqual([
    "T:dog renamed from T:wolf, in t/u.ini:1",
    "T:dog hp 5 -> 6, from t/u.ini:2",
  ]);
  const listed = started({ "u.ini": "[wolf]\nhp = 5" }, { records: "*" }).write({ "t/u.ini": "[dog]\nhp = 6" });
  expect(diffLines(listed, "HEAD")).toEqual(["T:dog added, in t/u.ini:1", "T:wolf removed, in t/u.ini"]);
});

testWith(["git"], "an asset is paired across the rename of one of its fields", () => {
  const project = started({ "wolf.ini": "hp = 5" }).remove("t");
  project.write({ "t.schema.json": object({ health: { ...integer, "x-was": ["hp"] } }), "t/dog.ini": "health = 5" });
  expect(diffLines(project, "HEAD")).toEqual(["T:dog renamed from T:wolf, in t/dog.ini:1"]);
});

testWith(["git"], "a renamed script shows what changed in it", () => {
  const script = (n) => `Number n State S { OnEnter() { n = ${n} } }`;
  const project = new TestProject({ "bake.json": { scripts: { sources: ["*.zephyr"] } } });
  commit(project.write({ "a.zephyr": script(1), "b.zephyr": script(2) }));
  edit(project, "rename", "Script:a", "x", "--redirect");
  edit(project, "rename", "Script:b", "y").write({ "x.zephyr": script(3) });
  expect(diffLines(project, "HEAD")).toEqual([
    "Script:x renamed from Script:a, in x.zephyr:1",
    "Script:x S.OnEnter changed, in x.zephyr",
    "Script:y renamed from Script:b, in y.zephyr:1",
  ]);
});
