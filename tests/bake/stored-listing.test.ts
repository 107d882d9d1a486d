// A new process goes on from the last one's listing, as a watcher would, while no folder and no setup file has changed.
import { afterEach, expect, test, vi } from "vitest";
import { Cache } from "../../src/bake/cache.js";
import { Glob } from "../../src/files/glob.js";
import { Catalog } from "../../src/repo/catalog.js";
import { TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const projectFile = (more) => ({
  types: { T: { schema: "t.json", sources: ["t/**/*.json"], severity: { "unknown-reference": "warning" }, ...more } },
});
const FILES = {
  "bake.json": projectFile(),
  "t.json": object({ hp: integer, foe: { ...string, "x-ref": "T" } }),
  "t/a.json": { hp: 1 },
  "t/b.json": { foe: "a" },
  "t/c.json": { foe: "gone" },
};

afterEach(() => vi.restoreAllMocks());

async function built(files) {
  const project = new TestProject({ ...FILES, ...files });
  await project.build();
  // The first build makes its own folders and the lock, which the second finds.
  await project.write({ "t/a.json": { hp: 2 } }).build();
  return project;
}

async function expectCleanResult(project) {
  const { diagnostics } = await project.build();
  const incremental = project.snapshot();
  expect(diagnostics).toEqual((await project.remove("build", ".bake").build()).diagnostics);
  expect(incremental).toEqual(project.snapshot());
  return diagnostics.map(({ code, file }) => `${code} ${file}`);
}

test("an edit of one value lists no folder and visits no other record", async () => {
  const project = await built();
  const [files, visited] = [vi.spyOn(Glob.prototype, "files"), vi.spyOn(Catalog.prototype, "setResult")];
  await project.write({ "t/a.json": { hp: 3 } }).build();
  expect([files.mock.calls, visited.mock.calls.map(([{ key }]) => key)]).toEqual([[], ["a"]]);
  vi.restoreAllMocks();
  expect(await expectCleanResult(project)).toEqual(["unknown-reference t/c.json"]);
});

test.each([
  ["a new file", { "t/gone.json": {} }, []],
  [
    "a new folder",
    { "t/more/d.json": { foe: "x" } },
    ["unknown-reference t/c.json", "unknown-reference t/more/d.json"],
  ],
  [
    "a key that becomes a template's",
    { "t/a.json": { $abstract: true } },
    [expect.stringMatching(/t\/b.json/), "unknown-reference t/c.json"],
  ],
  ["a change to bake.json", { "bake.json": projectFile({ sources: ["t/a.json"] }) }, []],
])("%s is noticed after builds that listed nothing", async (_, change, expected) => {
  const project = await built();
  await project.write({ "t/a.json": { hp: 3 } }).build();
  expect(await expectCleanResult(project.write(change))).toEqual(expected);
});

test("a changed bake.json is checked again", async () => {
  const project = (await built()).write({ "bake.json": projectFile({ sorces: [] }) });
  for (const _ of [1, 2]) await expect(project.build()).rejects.toThrow("bake.json has errors");
});

test("a bake.json that is saved after the build has looked for changes is checked too", async () => {
  const project = (await built()).write({ "t/a.json": { hp: 3 } });
  const { state } = Cache.prototype;
  vi.spyOn(Cache.prototype, "state").mockImplementation(function () {
    project.write({ "bake.json": projectFile({ schema: 1 }) });
    return state.call(this);
  });
  await expect(project.build()).rejects.toThrow("bake.json has errors");
});

test("the listing's own errors are kept", async () => {
  const packages = { one: { files: "t/b.json" }, two: { files: "t/[b].json" } };
  const project = await built({ "bake.json": { ...projectFile(), packages } });
  const found = await expectCleanResult(project.write({ "t/a.json": { hp: 3 } }));
  expect(found).toContainEqual(expect.stringMatching(/package.* t\/b.json/));
});
