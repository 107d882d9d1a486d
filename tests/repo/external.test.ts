// External sources: a base game's assets can be named, extended, replaced and patched, and are never baked or changed.
import { expect, test } from "vitest";
import { dropField } from "../../src/edit/migrate/migrate.js";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { Disk } from "../../src/files/disk.js";
import { queriesOf } from "../../src/server/studio/queries.js";
import { TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const SOURCES = [
  "mod/*.ini",
  { files: "patch/*.ini", overlay: true },
  { files: "base/*.ini", external: true },
  { files: "all/*.ini", records: "/*", external: true },
];
const modOf = (files, more = {}, type = {}) =>
  new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources: SOURCES, severity: { "no-records": "off" }, ...type } },
      ...more,
    },
    "t.json": object({
      hp: { ...integer, minimum: 0 },
      mp: integer,
      foe: { ...string, "x-ref": "T" },
      icon: { ...string, "x-file": "art" },
    }),
    ...files,
  });

test("external assets are named and extended, and are not counted, baked or shipped", async () => {
  const project = modOf({
    "base/orc.ini": "hp = 7",
    "base/elf.ini": "icon = elf.png",
    "art/elf.png": "ears",
    "mod/chief.ini": "$extends = orc\nfoe = elf",
  });
  expect((await project.build()).assets).toBe(1);
  expect(await project.baked()).toEqual({ chief: { hp: 7, foe: "elf" } });
  expect(Object.values(project.snapshot())).not.toContain("ears");
  expect(project.read("build/content.ts")).toContain("readonly foe?: string;");
});

test("a record of the project replaces an external one, and an overlay patches it", async () => {
  const project = modOf({
    "base/orc.ini": "hp = 7\nmp = 1",
    "base/grunt.ini": "$extends = orc",
    "base/elf.ini": "hp = 3\nmp = 2",
    "mod/orc.ini": "hp = 9",
    "mod/chief.ini": "$extends = grunt",
    "patch/elf.ini": "hp *= 2",
  });
  expect(await project.baked()).toEqual({ orc: { hp: 9 }, chief: { hp: 9 }, elf: { hp: 6, mp: 2 } });
  await (await project.workspace()).apply(["T:orc", "T:elf"].map((id) => ({ op: "delete", id })));
  expect(await project.baked()).toEqual({ chief: { hp: 7, mp: 1 } });
});

const FAULTY = {
  "all/units.ini":
    "[low]\nhp = -1\n[text]\nhp = many\n[lost]\n$extends = gone\n[sum]\nhp += 1\n[fine]\nhp = 1\n" +
    "[twice]\nhp = 1\nhp = 2",
  "all/broken.ini": "[hidden\nhp = 1",
  "base/torn.ini": "[[",
};

test.each([
  ["$extends = fine\nfoe = torn", []],
  ["$extends = low\nhp = 1", []],
  ["$extends = text\nhp = 1", []],
  ["$extends = low", ["all/units.ini:2:6 out-of-range"]],
  ["$extends = text", ["all/units.ini:4:6 wrong-type"]],
  ["$extends = text\nhp += 1", ["all/units.ini:4:6 wrong-type"]],
  ["$extends = lost", ["all/units.ini:6:12 unknown-parent"]],
  ["$extends = sum", [expect.stringMatching(/^all\/units.ini:8:\d+ bad-operator/)]],
  ["$extends = twice", ["all/units.ini:13:1 repeated-field"]],
  ["$extends = torn", [expect.stringMatching(/^base\/torn.ini:1:\d+ syntax/)]],
  ["$extends = hidden", [expect.stringMatching(/^all\/broken.ini:1:\d+ syntax/)]],
  ["foe = hidden", [expect.stringMatching(/^all\/broken.ini:1:\d+ syntax/)]],
])("an external fault is reported only if it reaches a baked asset, and then once: %j", async (text, faults) => {
  expect(await modOf({ ...FAULTY, "mod/a.ini": text, "mod/b.ini": text }).faults()).toEqual(faults);
});

test("a patch whose base cannot be read is not baked as a new asset", async () => {
  const faults = await modOf({ ...FAULTY, "patch/hidden.ini": "mp = 1" }).faults();
  expect(faults).toEqual([expect.stringMatching(/^all\/broken.ini/)]);
});

test("references to external assets pass in packages and releases, and a patch is in its own package", async () => {
  const project = modOf(
    { "base/orc.ini": "hp = 1", "base/elf.ini": "foe = orc", "patch/elf.ini": "hp = 2", "mod/a.ini": "foe = elf" },
    {
      packages: { base: { files: "base/*" }, patch: { files: "patch/*" } },
      targets: { ship: { packages: [], release: { roots: ["T"] } } },
    },
  );
  expect(await project.faults({ target: "ship" })).toEqual([]);
  const content = await project.load();
  expect(content.get("T", "elf")).toEqual({ foe: "orc", hp: 2 });
  content.unloadPackage("patch");
  expect(content.keys("T")).toEqual(["a"]);
});

test("a script cannot name an external asset, even one that was baked when it was compiled", async () => {
  const files = { "base/orc.ini": "hp = 1", "mod/orc.ini": "hp = 2", "s/main.zephyr": 'T t = T("orc")\n' };
  const project = modOf(files, { scripts: { sources: ["s/*"] } });
  await project.load();
  expect(await project.remove("mod/orc.ini").message()).toContain("T:orc is external");
});

test("no edit writes in an external source", async () => {
  const project = modOf({ "base/orc.ini": "mp = 1\nfoe = own", "mod/own.ini": "mp = 2" });
  const before = project.snapshot("base");
  const workspace = await project.workspace();
  for (const command of [
    { op: "set", id: "T:orc", path: ["hp"], value: 1 },
    { op: "rename", id: "T:orc", key: "ork" },
    { op: "rename", id: "T:own", key: "mine" },
    { op: "duplicate", id: "T:orc", key: "ork" },
    { op: "delete", id: "T:orc" },
    { op: "setParents", id: "T:orc", parents: ["own"] },
    { op: "create", id: "T:new", value: {}, file: "base/new.ini" },
  ])
    await expect(workspace.apply([command])).rejects.toThrow(/base\/\w+.ini, which is in an external source/);
  await workspace.apply([(now, transaction) => dropField(now, transaction, "T.mp")]);
  expect(await project.baked()).toEqual({ own: {} });
  expect(project.snapshot("base")).toEqual(before);
});

test("the studio has external assets in pickers and read-only, and not in its table", async () => {
  const project = modOf({ "base/orc.ini": "hp = 1", "base/elf.ini": "hp = 1", "patch/elf.ini": "mp = 1" });
  const workspace = await project.workspace();
  const queries = queriesOf(workspace.project, new Disk(project.dir));
  expect(queries.keys({ types: ["T"], search: "" })).toEqual(["elf", "orc"]);
  expect(queries.table({ type: "T", filter: "" }).ids).toBe('["T:elf"]');
  const states = await new SourceProvider(workspace).read(["T:orc", "T:elf"]);
  expect(states.map(({ isReadOnly }) => isReadOnly)).toEqual([true, undefined]);
});

test("an external overlay cannot patch the project's own records", async () => {
  const sources = ["mod/*", { files: "base/*", external: true, overlay: true }];
  await expect(modOf({}, {}, { sources }).build()).rejects.toMatchObject({
    diagnostics: [{ code: "bad-project", message: expect.stringContaining("can patch only other external sources") }],
  });
});
