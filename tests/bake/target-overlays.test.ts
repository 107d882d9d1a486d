// A target gets no overlay from a package that it leaves out.
import { expect, onTestFinished, test, vi } from "vitest";
import { watch } from "../../src/bake/index.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";
import { recording } from "../support/scripts.js";

const overlay = (folder) => ({ files: `${folder}/*`, overlay: true });
const project = (files = {}) =>
  new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources: ["t/*", overlay("dlc"), overlay("fix")] } },
      scripts: { sources: ["s/*"] },
      packages: { dlc: { files: "dlc/**" } },
      targets: { base: { packages: [] }, full: { packages: ["dlc"] } },
    },
    "t.json": object({
      hp: { ...integer, maximum: 100 },
      mana: integer,
      rival: { ...string, "x-ref": "T" },
      icon: { ...string, "x-file": "art" },
    }),
    "t/beast.ini": "$abstract = yes\nhp = 4",
    "t/bat.ini": "$extends = beast",
    "t/vampire.ini": "$extends = bat\nhp += 10",
    "dlc/beast.ini": "hp *= 2",
    "dlc/bat.ini": "mana = 1\nicon = bat.png",
    "dlc/lord.ini": "$extends = bat\nmana += 1",
    "fix/bat.ini": "hp += 1",
    "art/bat.png": "png",
    "s/main.zephyr": 'State S { OnEnter() { Print(T("vampire").hp) } }',
    ...files,
  });

async function assets(game, target) {
  const content = await loadContent(game.path(`build-${target}`));
  return Object.fromEntries(content.keys("T").map((key) => [key, content.get("T", key)]));
}

test("values, heirs, files and scripts are those of the layers that it gets", async () => {
  const game = project();
  for (const target of ["base", "full"]) expect(await game.faults({ target })).toEqual([]);
  expect(await assets(game, "base")).toEqual({ bat: { hp: 5 }, vampire: { hp: 15 } });
  expect(await assets(game, "full")).toMatchObject({ bat: { hp: 9, mana: 1 }, vampire: { hp: 19 }, lord: { mana: 2 } });
  expect(["base", "full"].map((name) => Object.values(game.snapshot(`build-${name}/files`)))).toEqual([[], ["png"]]);
  const { world, tick } = recording(await loadContent(game.path("build-base")));
  world.spawn("main");
  expect(tick()).toEqual(["15"]);
  expect(JSON.parse(game.bake("dump", "T:bat", "--target", "base").stdout)).toEqual({ hp: 5 });
  expect(game.bake("check", "--strict", "--target", "base").status).toBe(0);
});

test.each([
  [{ "dlc/vampire.ini": "hp = 101" }, ["dlc/vampire.ini:1:6 out-of-range"]],
  [{ "dlc/beast.ini": "hp = 95" }, ["t/vampire.ini:2:7 out-of-range"]],
  [{ "dlc/vampire.ini": "oops" }, ["dlc/vampire.ini:1:1 syntax"]],
  [{ "dlc/vampire.ini": "rival = nobody\nicon = no.png" }, []],
  [{ "dlc/elf.ini": "rival = nobody\nicon = no.png" }, []],
  [{ "t/vampire.ini": "rival = nobody", "dlc/vampire.ini": "rival = bat" }, ["t/vampire.ini:1:9 unknown-reference"]],
  [{ "fix/bat.ini": "mana += 1" }, ["fix/bat.ini:1:1 bad-operator"]],
  [{ "t/heir.ini": "$extends = lord" }, ["dlc/lord.ini:2:1 bad-operator"]],
])(
  "what is left out is checked but for its links, and what ships must stand without it: %j",
  async (files, diagnostics) => {
    expect(await project(files).faults({ target: "base" })).toEqual(diagnostics);
  },
);

test("a watcher follows a patch into a package and out of it", async () => {
  const game = project();
  const watcher = await watch({ folder: game.dir, target: "base", onBuild: () => {} });
  onTestFinished(() => watcher.close());
  const shows = (hp) => vi.waitFor(async () => expect((await assets(game, "base")).vampire).toEqual({ hp }), 15_000);
  await shows(15);
  game.remove("dlc/beast.ini").write({ "fix/beast.ini": "hp *= 2" });
  await shows(19);
  game.remove("fix/beast.ini").write({ "dlc/beast.ini": "hp *= 3" });
  await shows(15);
});
