// The options for existing games, where they meet: aliases, external sources, inexact keys, merged lists and severity.
import { describe, expect, test } from "vitest";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { ALIASED, namedProject, prefixed, ref } from "../support/names.js";
import { integer, list, object, string } from "../support/schemas.js";
import { withScripts } from "../support/scripts.js";

const BASE = { ...ALIASED, files: "base/*", external: true };
const SOURCES = [ALIASED, { ...ALIASED, files: "patch/*", overlay: true }, BASE];
const part = object({ type: prefixed, size: { ...integer, minimum: 0 }, cost: integer });
const parts = { ...list(part), "x-merge": { by: "type" } };
const modOf = (files, { severity = {}, ...options } = {}) =>
  namedProject(files, { sources: SOURCES, severity: { "no-records": "off", ...severity }, ...options }, { parts });

describe("an alias in an external source", () => {
  const bed = { id: "bed", Name: "Bed", hp: 1 };
  const cot = { id: "cot", Parent: "Bed" };

  test.each([
    ["a template", { Name: "Bed", hp: 2 }],
    ["an asset with another key", { id: "bunk", Name: "Bed", hp: 2 }],
    ["a replacement", { ...bed, hp: 2 }],
  ])("gives way to %s of the project, for external children too", async (_, own) => {
    const children = [cot, { id: "crib", Parent: "small" }, { id: "sofa", Parent: "BED" }];
    const base = [bed, { id: "small", Parent: "Bed" }];
    const project = modOf({ "base/a.json": base, "t/a.json": [own], "t/b.json": children }, { ignoreCase: true });
    expect(await project.baked()).toMatchObject({ cot: { hp: 2 }, crib: { hp: 2 }, sofa: { hp: 2 } });
    expect(await project.remove("t/a.json").baked()).toMatchObject({ cot: { hp: 1 }, crib: { hp: 1 } });
  });

  test("may be repeated, and the last counts, even if the project patches the other", async () => {
    const base = [bed, { id: "bunk", Name: "Bed", hp: 2 }];
    const project = modOf({ "base/a.json": base, "patch/a.json": [{ ...bed, hp: 3 }], "t/a.json": [cot] });
    expect(await project.baked()).toEqual({ bed: { id: "bed", hp: 3 }, cot: { id: "cot", hp: 2 } });
  });

  test("does not excuse two equal aliases in the project", async () => {
    const project = modOf({ "base/a.json": [bed], "t/a.json": [bed], "t/b.json": [{ id: "bunk", Name: "Bed" }] });
    expect(await project.faults()).toEqual([expect.stringMatching(/^t\/b.json.* duplicate-key/)]);
  });

  test("stays with its record and that record's layers when only the key is replaced", async () => {
    const own = [cot, { id: "bed", Parent: "Bed", hp: { $add: 10 } }, { id: "bunk", Parent: "bed" }];
    const project = modOf(
      { "base/a.json": [bed], "dlc/a.json": [{ id: "bed", hp: { $add: 1 } }], "t/a.json": own },
      { sources: [ALIASED, BASE, { ...BASE, files: "dlc/*", overlay: true }] },
    );
    expect(await project.baked()).toMatchObject({ cot: { hp: 2 }, bed: { hp: 12 }, bunk: { hp: 12 } });
    await (await project.workspace()).apply([{ op: "set", id: "T:bed", path: ["foe"], value: "cot" }]);
    project.write({ "base/a.json": [{ ...bed, hp: 4 }] });
    expect(await project.baked()).toMatchObject({ cot: { hp: 5 }, bed: { hp: 15, foe: "cot" }, bunk: { hp: 15 } });
  });

  test("is not written as a parent once the project has taken it", async () => {
    const project = modOf({ "base/a.json": [bed], "t/a.json": [{ Name: "Bed", hp: 2 }, { id: "cot" }] });
    await (await project.workspace()).apply([{ op: "setParents", id: "T:cot", parents: ["bed"] }]);
    expect((await project.baked()).cot.hp).toBe(1);
  });

  test("in a broken file is reported there, whatever the code page and the external keys", async () => {
    const files = { "base/a.json": Buffer.from('[{"Name": "\xcc\xe5\xf7" ]]', "latin1") };
    const sources = [ALIASED, { ...BASE, encoding: "windows-1251" }];
    for (const externalKeys of [[], ["*"]]) {
      const project = modOf({ ...files, "t/a.json": [{ id: "a", Parent: "Меч" }] }, { sources, externalKeys });
      expect(await project.faults()).toEqual([expect.stringMatching(/^base\/a.json.* syntax/)]);
    }
  });
});

test("a listed external section is extended from a header, patched, and named inexactly", async () => {
  const listed = { listedIn: "Units" };
  const sources = [
    { ...listed, files: "mod.ini" },
    { ...listed, files: "patch.ini", overlay: true },
    { ...listed, files: "base.ini", external: true },
  ];
  const files = {
    "base.ini": "[Units]\n0=Tank\n1=Jeep\n[Car]\nhp=1\n[Tank]:[Car]\n[Jeep]:[Car]",
    "patch.ini": "[Units]\n0=Jeep\n[Jeep]\nhp+=2",
    "mod.ini": "[Units]\n0=Big\n[Big]:[JEEP]\nfoe=core:TANK",
  };
  const project = modOf(files, { sources, ignoreCase: true });
  expect(await project.baked()).toEqual({ Jeep: { hp: 3 }, Big: { hp: 3, foe: "Tank" } });
});

test("a stray line and a listed name with no section can each be turned off", async () => {
  const sources = [{ files: "r.ini", listedIn: "Units", ini: { strayLines: "warning" } }];
  const faultsWith = (severity) =>
    namedProject({ "r.ini": "[Units]\n0=a\n1=gone\n[a]\nstray" }, { sources, severity }).faults();
  expect(await faultsWith({ "no-records": "off" })).toEqual(["r.ini:5:1 stray-line!"]);
  expect(await faultsWith({ "stray-line": "off" })).toEqual(["r.ini:3:3 no-records!"]);
});

describe("a list that merges by a reference", () => {
  const withParts = (inherited, own, severity = {}) =>
    modOf(
      {
        "base/a.json": [{ id: "lid" }, { Name: "Box", parts: [{ type: inherited, cost: 1 }] }],
        "t/a.json": [{ id: "a", Parent: "Box", parts: [{ type: own, size: -1 }] }],
      },
      { ignoreCase: true, externalKeys: ["dlc_*"], severity: { "out-of-range": "off", ...severity } },
    );

  test("keeps its rule and its prefix in a relaxed schema, under an external parent", async () => {
    const project = withParts("core:LID", "core:LID", { "unknown-reference": "warning" });
    expect((await project.baked()).a.parts).toEqual([{ type: "lid", size: -1, cost: 1 }]);
  });

  test.each([
    ["core:lid", "lid"],
    ["lid", "LID"],
    ["dlc_a", "DLC_A"],
    ["core:gone", "gone"],
  ])("refuses %s and %s at the child's item", async (inherited, own) => {
    const faults = await withParts(inherited, own, { "unknown-reference": "off" }).faults();
    expect(faults).toEqual([expect.stringMatching(/^t\/a.json:7:.* duplicate-key/)]);
  });
});

test("a replacement that extends its external record is traced and edited as any child", async () => {
  const inherited = [{ type: "a", cost: 1 }, { type: "b" }, { type: "c", size: 3 }];
  const own = {
    $remove: ["a"],
    $add: [
      { type: "c", size: 4 },
      { type: "d", size: 5 },
    ],
  };
  const files = {
    "base/a.json": [{ id: "bed", Name: "Bed", hp: 1, parts: inherited }],
    "t/a.json": [{ id: "bed", Parent: "Bed", parts: own }],
  };
  const project = modOf(files, { externalKeys: ["?"] });
  const workspace = await project.workspace();
  const [{ origins }] = await new SourceProvider(workspace).read(["T:bed"]);
  const marks = ["/id", "/hp", "/parts/0/type", "/parts/1/size", "/parts/2/size"].map((pointer) =>
    origins[pointer].overrides ? "overrides" : origins[pointer].kind,
  );
  expect(marks).toEqual(["own", "inherited", "inherited", "overrides", "own"]);
  await workspace.apply([{ op: "set", id: "T:bed", path: ["hp"], value: 2 }]);
  await workspace.apply([{ op: "set", id: "T:bed", path: ["parts", 0, "size"], value: 6 }]);
  await workspace.apply([{ op: "rename", id: "T:bed", key: "cot" }]);
  const { hp, parts: merged } = (await project.baked()).cot;
  expect([hp, merged.map(({ size }) => size)]).toEqual([2, [6, 4, 5]]);
});

test("a reference whose asset goes takes another spelling, though unknown references are off", async () => {
  const files = { "t/a.json": [{ id: "a", foe: "orc" }, { id: "Orc" }], "t/b.json": [{ id: "orc" }] };
  const project = modOf(files, { ignoreCase: true, severity: { "unknown-reference": "off" } });
  expect((await project.baked()).a.foe).toBe("orc");
  expect((await project.remove("t/b.json").baked()).a.foe).toBe("Orc");
});

test.each(["orc", "dlc_a", "gone"])("a script's variable cannot name %s, which the build lacks", async (key) => {
  for (const properties of [undefined, { prey: ref }]) {
    const set = { type: "object", properties, "x-variables-of": "script" };
    const project = withScripts(
      { hunts: "T prey" },
      {
        "t.json": object({ script: { ...string, "x-ref": "Script" }, set }),
        "base/orc.ini": "",
        "t/a.ini": `script = hunts\nset.prey = ${key}`,
      },
      {
        T: {
          schema: "t.json",
          sources: ["t/*", { files: "base/*", external: true }],
          externalKeys: ["dlc_*"],
          severity: { "unknown-reference": "off" },
        },
      },
    );
    expect(await project.faults()).toEqual(["t/a.ini:2:12 unknown-reference"]);
  }
});

test("content.ts stops promising an asset once its type has external keys", async () => {
  const project = namedProject({ "t/a.json": {} });
  await project.build();
  expect(project.read("build/content.ts")).toContain('foe?: Key<"T">');
  project.write({ "bake.json": { types: { T: { schema: "t.json", sources: ["t/*"], externalKeys: ["x*"] } } } });
  await project.build();
  expect(project.read("build/content.ts")).toContain("foe?: string");
  expect(project.read("build/content.ts")).not.toContain('Key<"T">');
});

describe("a repeated name in JSON", () => {
  const withBoth = (first, second, source = {}) =>
    namedProject(
      { "t/p.json": { hp: 10 }, "t/a.json": `{"$extends": "p", "hp": ${first},\n"hp": ${second}}` },
      { sources: [{ files: "t/*", ...source }] },
    );

  test.each([
    ['{"$add": 1}', "5"],
    ["1", '{"$replace": 5}'],
  ])("is reported where %s would be lost to %s", async (first, second) => {
    expect(await withBoth(first, second).faults()).toEqual(["t/a.json:2:1 repeated-field"]);
    const lenient = withBoth(first, second, { duplicates: "last" });
    expect(await lenient.faults()).toEqual(["t/a.json:2:1 repeated-field!"]);
    expect((await lenient.baked()).a.hp).toBe(5);
  });

  test("passes where the later copy builds on the earlier", async () => {
    const project = withBoth("5", '{"$add": 1}');
    expect([await project.faults(), (await project.baked()).a.hp]).toEqual([[], 6]);
  });
});
