// How a written name finds its record: aliases, letter case, external keys and prefixes.
import { describe, expect, test } from "vitest";
import { commit, diffData } from "../support/git.js";
import { ALIASED, namedProject, prefixed, ref } from "../support/names.js";
import { TestProject } from "../support/project.js";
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

  test("to an external key is null to a script that follows it, and is no key for a script's code", async () => {
    const project = withScripts(
      { reads: 'Bool isNull = T("a").foe == null' },
      { "t.json": object({ foe: ref }), "t/a.ini": "foe = dlc_a" },
      { T: { schema: "t.json", sources: ["t/*"], externalKeys: ["dlc_*"], ignoreCase: true } },
    );
    const { world, errors } = recording(await project.load());
    expect([world.spawn("reads").get("isNull"), errors]).toEqual([true, []]);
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
