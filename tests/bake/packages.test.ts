// Packages divide a build into parts that a game loads and unloads separately.
import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { loadContent } from "../../src/runtime/loader/node.js";
import { createWorld } from "../../src/runtime/vm/world.js";
import { TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const PACKAGES = {
  caves: { files: "*/caves/**" },
  depths: { files: "*/depths/**", needs: ["caves"] },
  sky: { files: "*/sky/**" },
};
const project = (files = {}, packages = {}) =>
  new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources: ["t/**/*.ini"] } },
      scripts: { sources: ["s/**/*.zephyr"] },
      packages: { ...PACKAGES, ...packages },
    },
    "t.json": object({ hp: integer, rival: { ...string, "x-ref": "T" }, icon: { ...string, "x-file": "art" } }),
    "t/dog.ini": "hp = 1",
    "t/caves/bat.ini": "hp = 2\nrival = dog\nicon = caves/bat.png",
    "t/depths/troll.ini": "$extends = sky/hawk\nrival = caves/bat",
    "t/sky/hawk.ini": "hp = 4",
    "art/caves/bat.png": "1",
    "s/caves/torch.zephyr": 'Number hp = T("caves/bat").hp',
    ...files,
  });

/** Loads the main package. `reads` gains an entry for each pack that is read, with a weak reference to its bytes. */
async function opened(built = project()) {
  await built.load();
  const { packs } = JSON.parse(built.read("build/manifest.json"));
  const reads = [];
  const read = async (file) => {
    const bytes = new Uint8Array(await readFile(built.path(`build/${file}`)));
    const pack = packs.find((each) => each.file === file);
    if (pack) reads.push({ name: pack.package, type: pack.type, held: new WeakRef(bytes.buffer) });
    return bytes;
  };
  return { reads, content: await loadContent({ read }, { packages: ["main"] }) };
}

test("a package brings what it needs, once, and nothing else", async () => {
  const { content, reads } = await opened();
  const dog = content.get("T", "dog");
  expect(() => content.get("T", "caves/bat")).toThrow('not loaded: the package "caves"');
  const progress = [];
  await Promise.all([
    content.loadPackage("depths", { onProgress: (done, total) => progress.push(done / total) }),
    content.loadPackage("caves"),
  ]);
  expect(reads.map(({ name, type }) => `${name} ${type}`).sort()).toEqual([
    "caves Script",
    "caves T",
    "depths T",
    "main T",
  ]);
  expect([progress.length, progress.at(-1)]).toEqual([3, 1]);
  expect(content.keys("T")).toEqual(["caves/bat", "depths/troll", "dog"]);
  expect(content.all("T").map(({ hp }) => hp)).toEqual([2, 4, 1]);
  expect(content.get("T", "dog")).toBe(dog);
});

test("unloading frees a package's bytes, unless another needs them", async () => {
  const { content, reads } = await opened();
  const loading = content.loadPackage("depths");
  expect(() => content.unloadPackage("caves")).toThrow("a load that needs it is not done");
  await loading;
  expect(content.get("T", "depths/troll").hp).toBe(4);
  expect(() => content.unloadPackage("caves")).toThrow('"depths" is loaded, and needs it');
  expect(() => content.unloadPackage("main")).toThrow("every package needs it");
  expect(() => content.unloadPackage("cave")).toThrow(/no package called "cave".*"caves"/);
  content.unloadPackage("depths");
  await new Promise((later) => setTimeout(later));
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  expect(reads.filter(({ held }) => !held.deref()).map(({ name }) => name)).toEqual(["depths"]);
  expect(content.find("T", "depths/troll")).toBeUndefined();
});

test("a package of a replaced build is stale, and none of it is loaded", async () => {
  const built = project();
  const { content } = await opened(built);
  await built.write({ "t/sky/hawk.ini": "hp = 5" }).load();
  await expect(content.loadPackage("depths")).rejects.toMatchObject({ code: "stale" });
  expect(content.keys("T")).toEqual(["dog"]);
});

test("a world takes a package's scripts when it is reloaded", async () => {
  const { content } = await opened();
  const world = createWorld(content);
  await content.loadPackage("caves");
  expect(() => world.spawn("caves/torch")).toThrow("no script is called");
  world.reload(content);
  world.spawn("caves/torch");
  expect(world.entities()).toHaveLength(1);
});

test.each([
  [{ "t/dog.ini": "rival = caves/bat" }, "t/dog.ini:1:9"],
  [{ "t/sky/hawk.ini": "icon = caves/bat.png" }, "t/sky/hawk.ini:1:8"],
  [{ "t/sky/kite.ini": "$extends = depths/troll" }, "t/depths/troll.ini:2:9"],
  [{ "s/a.zephyr": 'T t = T("sky/hawk")' }, "s/a.zephyr:1:9"],
])("what is in a package that is not needed cannot be named: %j", async (files, position) => {
  expect(await project(files).faults()).toEqual([`${position} wrong-package`]);
});

test("a file is in one package", async () => {
  expect(await project({}, { more: { files: "t/sky/hawk.ini" } }).message()).toContain(
    'in the packages "sky" and "more"',
  );
});

test.each([
  [{ caves: { files: "c/*", needs: ["depths"] } }, '"caves" needs "depths" needs "caves"'],
  [{ sky: { files: "c/*", needs: ["cave"] } }, 'no package is called "cave"'],
  [{ main: { files: "c/*" } }, '"main" cannot be declared'],
])("bake.json is refused: %j", (packages, words) => {
  expect(project({}, packages).bake("build")).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});
