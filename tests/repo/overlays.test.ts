import { expect, test } from "vitest";
import { TestProject } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";

const overlay = (folder) => ({ files: `${folder}/*`, overlay: true });
const project = (files = {}) =>
  new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: ["t/*", overlay("mod"), overlay("late")] } } },
    "t.json": object({ hp: { ...integer, maximum: 100 }, tags: list(string), rival: { ...string, "x-ref": "T" } }),
    "t/brute.ini": "$abstract = yes\nhp = 10\ntags = big",
    "t/ogre.ini": "$extends = brute\nhp += 1\nrival = imp\n",
    "t/imp.ini": "hp = 1",
    "mod/brute.ini": "hp *= 3",
    "mod/elf.ini": "hp = 5",
    "late/brute.json": { hp: { $add: 2 }, tags: { $remove: ["big"] } },
    "late/ogre.xml": "<t><rival>elf</rival></t>",
    ...files,
  });

test("layers apply in order, reach descendants, and may add assets", async () => {
  expect(await project().baked()).toEqual({ elf: { hp: 5 }, imp: { hp: 1 }, ogre: { hp: 33, tags: [], rival: "elf" } });
});

test.each([
  [{ "mod/imp.ini": "hp += 100" }, "mod/imp.ini:1:7 out-of-range"],
  [{ "mod/imp.ini": "$extends = brute" }, "mod/imp.ini:1:12 bad-operator"],
  [{ "mod/imp.ini": "rival = nobody" }, "mod/imp.ini:1:9 unknown-reference"],
  [{ "mod/imp.ini": "hp = 2", "mod/imp.json": {} }, "mod/imp.json:1:1 duplicate-key"],
])("a mistake in %j is reported in the overlay", async (files, diagnostic) => {
  expect(await project(files).faults()).toEqual([diagnostic]);
});

test("two patches in one source are reported as duplicates, with no other error", async () => {
  const { diagnostics } = await project({ "mod/imp.ini": "hp += 1", "mod/imp.json": { hp: { $add: 1 } } }).build();
  expect(diagnostics).toMatchObject([{ code: "duplicate-key", notes: [{ file: "mod/imp.ini" }] }]);
});

test("explain shows the layers, and each one's operator", () => {
  const { stdout } = project().bake("explain", "T:ogre");
  expect(stdout).toContain("layers: t/ogre.ini, then late/ogre.xml");
  expect(stdout).toMatch(
    /late\/brute.json:\d+ +add 2, from brute\n +mod\/brute.ini:1 +mul 3, from brute\n +t\/brute.ini:2/,
  );
});

test("an edit goes in the last layer, and a rename reaches every layer's references", async () => {
  const game = project();
  for (const words of [
    ["set", "T:ogre", "/hp", "7"],
    ["rename", "T:imp", "fiend"],
    ["rename", "T:elf", "fay"],
  ])
    expect(game.bake(...words).stderr).toBe("");
  expect((await game.baked()).ogre).toEqual({ hp: 7, tags: [], rival: "fay" });
  expect(game.read("t/ogre.ini")).toBe("$extends = brute\nhp += 1\nrival = fiend\n");
});

test("a migration changes each layer in its own file", () => {
  const game = project({
    "mod/imp.ini": "hp = 2",
    "m.mjs": 'export default ({ key, value }) => { if (key === "imp") value.hp *= 10; };',
  });
  game.bake("migrate", "--with", "m.mjs");
  expect([game.read("t/imp.ini"), game.read("mod/imp.ini")]).toEqual(["hp = 10", "hp = 20"]);
});
