// How a written name finds its record: aliases, letter case, external keys and prefixes.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { publicResultOf } from "../../src/bake/result.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { Project } from "../../src/repo/project.js";
import { commit, diffData } from "../support/git.js";
import { ALIASED, namedProject, prefixed, ref } from "../support/names.js";
import { TestProject } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { list, object, string } from "../support/schemas.js";
import { recording, withScripts } from "../support/scripts.js";

describe("an alias", () => {
  const records = (...all) => namedProject({ "t/a.json": all }, { sources: [ALIASED] });

  test("is looked up before a key, wherever it is written, and is not baked", async () => {
    const project = records(
      { id: "Wall", hp: 1 },
      { id: "kid", Parent: "Wall" },
      { Name: "Wall", hp: 2 },
      { Name: "Both", id: "both", hp: 3, foe: "Wall" },
      { id: "x", Parent: "Both" },
      { id: "y", Parent: "both" },
    );
    expect(await project.baked()).toEqual({
      Wall: { id: "Wall", hp: 1 },
      kid: { id: "kid", hp: 2 },
      ...Object.fromEntries(["both", "x", "y"].map((id) => [id, { id, hp: 3, foe: "Wall" }])),
    });
  });

  test.each([
    [[{ Name: "A" }, { Name: "A" }], 'two of type T have the alias "A"; the other is here'],
    [[{ Name: "A" }, { Name: "A", id: "b" }], 'two of type T have the alias "A"; the other is here'],
    [[{ Name: "A", id: "a", foe: "A" }], 'no T is called "A"; did you mean "a"?'],
    [[{ Name: "Base" }, { id: "a", Parent: "Bose" }], 'there is no T called "Bose" to extend; did you mean "Base"?'],
    [[{ Name: "A", Parent: "A" }], 'inheritance goes in a cycle: "@A" extends "@A"'],
    [[{ Name: [1], id: "a" }], '"Name" must be text or a whole number'],
    [[{ Name: "" }], '"id" holds this record\'s key, and is missing'],
  ])("in %j is an error", async (all, message) => {
    expect(await records(...all).message()).toBe(message);
  });

  test("lets an overlay patch a template, and cannot be added by a layer", async () => {
    const files = {
      "t/a.json": [
        { Name: "A", hp: 1 },
        { id: "a", Parent: "A" },
      ],
      "mod/a.json": [{ Name: "A", hp: { $add: 1 } }],
    };
    const project = namedProject(files, { sources: [ALIASED, { ...ALIASED, files: "mod/*", overlay: true }] });
    expect((await project.baked()).a.hp).toBe(2);
    project.write({ "mod/a.json": [{ Name: "B", id: "a" }] });
    expect(await project.message()).toBe('this patches "a", so it cannot give it an alias');
  });

  test.each(["key", "extends", "abstract"])("cannot be the source's %s", async (option) => {
    const project = namedProject({}, { sources: [{ files: "t/*", [option]: "Name", alias: "Name" }] });
    const diagnostics = [{ code: "bad-project", message: expect.stringContaining("so it cannot be the alias too") }];
    await expect(project.build()).rejects.toMatchObject({ diagnostics });
  });
});

describe("a reference", () => {
  const loose = (files, fields) => namedProject(files, { ignoreCase: true, externalKeys: ["dlc_*"] }, fields);

  test("is baked as the key that was meant, though that is read later", async () => {
    const files = {
      "t/a.json": {
        $extends: "ORC",
        foes: ["orc", "CORE:oRC", "core:imp", "core:DLC_yeti", "dlc_Real"],
        odds: { "core:orc": "ORC" },
      },
      "t/Orc.json": { hp: 4 },
      "t/imp.json": {},
      "t/z.json": { $extends: "dlc_base" },
      "t/dlc_real.json": {},
    };
    const { a, z } = await loose(files, { boss: { ...ref, default: "IMP" } }).baked();
    expect(a).toEqual({
      hp: 4,
      foes: ["Orc", "Orc", "imp", "DLC_yeti", "dlc_real"],
      odds: { Orc: "Orc" },
      boss: "imp",
    });
    expect(z).toEqual({ boss: "imp" });
  });

  const keyed = (a, fields) =>
    namedProject(
      { "t/a.json": { a, Orc: {}, ORC: {}, imp: {}, "core:imp": {} } },
      { ignoreCase: true, externalKeys: ["dlc_*"], sources: [{ files: "t/*", records: "/*" }] },
      fields,
    );

  test("takes an exact match first", async () => {
    const { a } = await keyed({ foes: ["ORC", "core:Orc", "core:imp"] }).baked();
    expect(a.foes).toEqual(["ORC", "Orc", "core:imp"]);
  });

  test.each([
    [{ foe: "orc" }, '"orc" could mean T:ORC or T:Orc'],
    [{ $extends: "orc" }, '"orc" could mean T:ORC or T:Orc'],
    [{ odds: { imp: "imp", IMP: "imp" } }, '"IMP" means "imp", which is here already'],
    [{ set: ["IMP", "Imp"] }, '"Imp" means "imp", which is here already'],
    [{ foe: "core:ghost" }, 'no T is called "ghost"'],
    [{ $extends: "dlc_a", hp: { $add: 1 } }, '"dlc_a" is only in "externalKeys", so it gives no values'],
  ])("in %j is an error", async (a, message) => {
    expect(await keyed(a, { set: list(ref, { uniqueItems: true }) }).message()).toContain(message);
  });

  test("in a branch stays plain text unless it names something", async () => {
    const files = { "t/a.json": { any: ["core:ORC", "core:ghost", "core:dlc_a"] }, "t/orc.json": {} };
    const { a } = await loose(files, { any: list({ anyOf: [prefixed, string] }) }).baked();
    expect(a.any).toEqual(["orc", "core:ghost", "dlc_a"]);
  });

  test("follows the options of the type that it names, from the cache too", async () => {
    const settings = (T) => ({
      types: { U: { schema: "u.json", sources: ["u/*"] }, T: { schema: "u.json", sources: ["t/*"], ...T } },
    });
    const project = new TestProject({ "u.json": object({ foe: ref }), "u/a.ini": "foe = orc", "t/Orc.ini": "" });
    expect((await project.write({ "bake.json": settings({ ignoreCase: true }) }).baked("U")).a.foe).toBe("Orc");
    expect(
      (await project.write({ "t/b.ini": "" }).remove("t/Orc.ini").write({ "t/ORC.ini": "" }).baked("U")).a.foe,
    ).toBe("ORC");
    expect(await project.write({ "bake.json": settings({}) }).faults()).toEqual(["u/a.ini:1:7 unknown-reference"]);
  });

  test("may name a script after a prefix, and set its variables", async () => {
    const project = new TestProject({
      "bake.json": {
        types: { T: { schema: "t.json", sources: ["t/*"], ignoreCase: true } },
        scripts: { sources: ["s/*"] },
      },
      "t.json": object({ ai: { ...prefixed, "x-ref": "Script" }, vars: { type: "object", "x-variables-of": "ai" } }),
      "s/guard.zephyr": "T foe",
      "t/Orc.ini": "ai = core:guard\n[vars]\nfoe = ORC",
    });
    expect((await project.baked()).Orc).toEqual({ ai: "guard", vars: { foe: "Orc" } });
  });

  test("to an external key stops only the entity that follows it, and is no key for a script's code", async () => {
    const project = withScripts(
      { reads: 'T foe = T("a").foe' },
      { "t.json": object({ foe: ref }), "t/a.ini": "foe = dlc_a" },
      { T: { schema: "t.json", sources: ["t/*"], externalKeys: ["dlc_*"], ignoreCase: true } },
    );
    const { world, errors, tick } = recording(await project.load());
    world.spawn("reads");
    tick();
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining("dlc_a")]);
    project.write({ "s/reads.zephyr": 'T a = T("dlc_a")\nT b = T("A")' });
    expect(await project.faults()).toEqual([
      "s/reads.zephyr:1:9 unknown-reference",
      "s/reads.zephyr:2:9 unknown-reference",
    ]);
  });

  test("differs between revisions only if it means another key", () => {
    const files = { "t/a.json": { foe: "orc" }, "t/b.json": { foe: "imp" }, "t/Orc.json": { hp: 1 }, "t/imp.json": {} };
    const project = commit(loose(files)).remove("t/Orc.json");
    project.write({ "t/ORC.json": { hp: 1 }, "t/b.json": { foe: "core:IMP" } });
    expect(JSON.stringify(diffData(project, "HEAD"))).toMatch(/^(?!.*"T:b").*"T:a".*"before":"Orc","after":"ORC"/);
  });

  test("keeps its asset in a release, and is checked against packages", async () => {
    const project = loose({ "t/a.json": { foes: ["core:ORC", "dlc_a"] }, "t/orc.json": {}, "t/idle.json": {} });
    const settings = JSON.parse(project.read("bake.json"));
    project.write({ "bake.json": { ...settings, targets: { ship: { release: { roots: ["T:a"] } } } } });
    expect(await project.build({ target: "ship" })).toMatchObject({ ok: true, assets: 2 });
    project.write({ "bake.json": { ...settings, packages: { more: { files: "t/orc.json" } } } });
    expect(await project.faults()).toEqual(["t/a.json:3:5 wrong-package"]);
  });

  test("is needed beside a prefix", async () => {
    const project = loose({ "t/a.json": {} }, { name: { ...string, "x-ref-prefix": "core:" } });
    expect(await project.message()).toContain('"x-ref-prefix" needs "x-ref" beside it');
  });
});

/** Writes or removes one file of a project whose few names meet in every way. */
function change(project, choose) {
  const pick = (all) => all[choose(all.length)];
  const name = () => pick(["xa", "Xa", "XA", "xb", "Xb", "core:xb"]);
  const text = () => pick(["", "", "core:"]) + name();
  const maybe = (odds, members) => (choose(odds) === 0 ? members : {});
  const index = choose(4);
  const file = `${pick(["t", "t", "t", "mod"])}/${index}.json`;
  const record = {
    ...pick([{ id: name() }, { id: name() }, { id: `k${index}` }, { Name: name() }, { id: `k${index}`, Name: name() }]),
    ...maybe(3, { Parent: name() }),
    ...maybe(2, { hp: choose(100) }),
    ...maybe(2, { foe: text() }),
    ...maybe(4, { odds: { [text()]: text() } }),
  };
  const user = { [pick(["foe", "any"])]: text() };
  if (choose(4) === 0) project.remove(`t/${index}.json`, `mod/${index}.json`);
  else project.write(choose(5) === 0 ? { [`u/${index}.json`]: user } : { [file]: [record] });
}

function randomProject(choose) {
  const T = {
    schema: "t.json",
    ignoreCase: choose(4) > 0,
    externalKeys: [["*"], ["x?", "X?"], ["?b"]][choose(3)],
    sources: [ALIASED, { ...ALIASED, files: "mod/*", overlay: true }],
  };
  const project = namedProject({}, {}, { any: { anyOf: [prefixed, string] } });
  return project.write({ "bake.json": { types: { U: { schema: "t.json", sources: ["u/*"] }, T } } });
}

describe("incremental equals clean", () => {
  test("in one process", async () => {
    let valid = 0;
    const follow = (project) => {
      const assets = new Map();
      const put = (type, key, value) =>
        void (value ? assets.set(`${type}:${key}`, value) : assets.delete(`${type}:${key}`));
      return async () => {
        project.recorder.refresh();
        const diagnostics = (await project.load({ put })).diagnostics();
        return { diagnostics, assets: diagnostics.every(({ severity }) => severity !== "error") && assets };
      };
    };
    await fc.assert(
      fc.asyncProperty(chooser, async (choose) => {
        const files = randomProject(choose);
        const open = () => follow(new Project(files.dir, new Recorder(new Disk(files.dir))));
        const update = open();
        for (let step = 0; step < 30; step += 1) {
          for (let changes = 1 + choose(2); changes > 0; changes -= 1) change(files, choose);
          const expected = await open()();
          expect(await update(), `step ${step}`).toEqual(expected);
          valid += Number(!!expected.assets);
        }
      }),
      { ...seeded(6), endOnFailure: true },
    );
    expect(valid).toBeGreaterThan(40);
  });

  test("through the cache", async () => {
    const outcome = async (project) => {
      const { baked: _, ...result } = publicResultOf(await project.build());
      return { ...result, output: result.ok && project.snapshot() };
    };
    await fc.assert(
      fc.asyncProperty(chooser, async (choose) => {
        const project = randomProject(choose);
        for (let step = 0; step < 15; step += 1) {
          for (let changes = 1 + choose(2); changes > 0; changes -= 1) change(project, choose);
          const expected = await outcome(new TestProject().copy(project.dir, ".").remove("build", ".bake"));
          expect(await outcome(project), `step ${step}`).toEqual(expected);
        }
      }),
      { ...seeded(2), endOnFailure: true },
    );
  });
});
