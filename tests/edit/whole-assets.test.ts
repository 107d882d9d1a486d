// The commands on whole assets: their keys, their layers, deleting several, and undoing after files have changed.
import { describe, expect, test } from "vitest";
import { findRecord } from "../../src/analysis/find.js";
import { insertion } from "../../src/diagnostics/text-edit.js";
import { mayBeSaved } from "../../src/edit/redirects.js";
import { oneType, sample, TestProject } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";
import { scriptFiles, withScripts } from "../support/scripts.js";

const schema = object({ id: string, hp: integer, tags: list(string), rival: { ...string, "x-ref": "T" } });
const apply = async (project, ...commands) => (await project.workspace()).apply(commands);
const deletions = (...keys) => keys.map((key) => ({ op: "delete", id: `T:${key}` }));

test.each(["", "  ", "\u200b", " b", "b\t"])("the key %j is refused", async (key) => {
  const project = oneType(schema, { "all.json": { a: {} } }, { records: "/*" });
  const workspace = await project.workspace();
  for (const command of [
    { op: "create", id: `T:${key}`, value: {} },
    { op: "duplicate", id: "T:a", key },
    { op: "rename", id: "T:a", key },
  ])
    await expect(workspace.apply([command])).rejects.toThrow(/a key cannot (be blank|start or end with white space)/);
});

test("an edit inside a default writes that default, without the defaults of its fields", async () => {
  const inner = object({ x: integer, y: integer, z: { ...integer, default: 3 }, w: { ...integer, default: 4 } });
  const project = oneType(
    object({ home: { ...inner, default: { y: 2, w: 9 } }, stops: list(inner, { default: [{ x: 1 }] }) }),
    { "a.json": {} },
  );
  await apply(
    project,
    { op: "set", id: "T:a", path: ["home", "x"], value: 5 },
    { op: "insert", id: "T:a", path: ["stops"], index: 1, value: { x: 2 } },
  );
  expect(JSON.parse(project.read("t/a.json"))).toEqual({ home: { x: 5, y: 2, w: 9 }, stops: [{ x: 1 }, { x: 2 }] });
});

describe("deleting", () => {
  const RECORDS = { p: {}, keep: { hp: 1 }, c: { $extends: "p", rival: "d" }, d: { rival: "c" } };
  test.each(["pcd", "dcp", "cpdc"])("assets that only use each other go together, in the order %s", async (keys) => {
    const project = oneType(schema, { "all.json": RECORDS }, { records: "/*" });
    await expect(apply(project, ...deletions("p", "c"))).rejects.toThrow("T:c is used by T:d");
    await apply(project, ...deletions(...keys));
    expect(JSON.parse(project.read("t/all.json"))).toEqual({ keep: { hp: 1 } });
  });

  test("so do scripts, and the redirects that their renames left", async () => {
    const project = withScripts({ a: 'Entity e = Spawn("b")', b: 'Entity e = Spawn("a")', keep: "" });
    await apply(project, { op: "rename", id: "Script:a", key: "z" });
    expect(JSON.parse(project.read("bake.json")).redirects).toEqual({ Script: { a: "z" } });
    await apply(project, { op: "delete", id: "Script:z" }, { op: "delete", id: "Script:b" });
    expect([project.snapshot("s"), await project.faults()]).toEqual([{ "keep.zephyr": "" }, []]);
  });
});

describe("a patched asset", () => {
  const patched = (mod = "mod/*") =>
    new TestProject({
      "bake.json": {
        types: {
          T: {
            schema: "t.json",
            sources: [
              "t/*",
              { files: mod, overlay: true },
              { files: "late.xml", records: "/t", key: "id", overlay: true },
            ],
          },
        },
      },
      "t.json": schema,
      "t/imp.ini": "hp = 1\n",
      "t/ogre.ini": "hp = 10\ntags = big\n",
      "mod/ogre.ini": "hp *= 3 ; hard\nrival = ogre\n",
      "late.xml": '<all>\n  <t id="ogre"><tags op="add">old</tags></t>\n  <t id="imp" hp="2"/>\n</all>\n',
    });
  const OGRE = { hp: 30, tags: ["big", "old"] };
  const imp = { id: "imp", hp: 2 };

  test("is renamed, duplicated and deleted in every layer", async () => {
    const project = patched();
    await apply(project, { op: "rename", id: "T:ogre", key: "troll" }, { op: "duplicate", id: "T:troll", key: "twin" });
    expect(await project.baked()).toEqual({
      imp,
      troll: { ...OGRE, id: "troll", rival: "troll" },
      twin: { ...OGRE, id: "twin", rival: "troll" },
    });
    expect(project.read("mod/twin.ini")).toBe("hp *= 3 ; hard\nrival = troll\n");
    await apply(project, ...deletions("troll", "twin"));
    expect([await project.baked(), project.snapshot("mod")]).toEqual([{ imp }, {}]);
  });

  test("is left alone if a layer could not follow", async () => {
    for (const op of ["rename", "duplicate"])
      await expect(apply(patched("mod/ogre.ini"), { op, id: "T:ogre", key: "troll" })).rejects.toThrow(
        "the source of mod/ogre.ini in bake.json would not take a file for T:troll",
      );
    const project = patched().write({ "mod/imp.txt": "hp = 3" });
    await expect(apply(project, ...deletions("imp"))).rejects.toThrow("mod/imp.txt cannot be read");
  });
});

describe("undo and redo", () => {
  const create = { op: "create", id: "T:b", value: {} };
  test.each([
    ["a new asset that is named", create, "rival = b", "T:b is used by T:user"],
    ["a new asset that is extended", create, "$extends = b", "T:b is used by T:user"],
    ["a new asset that a template names", create, "$abstract = yes\nrival = b", "T:b is used by T:user"],
    ["a copy", { op: "duplicate", id: "T:a", key: "b" }, "rival = b", "T:b is used by T:user"],
    ["a rename", { op: "rename", id: "T:a", key: "b" }, "rival = b", "T:b is used by T:user"],
    [
      "a value that a child acts on",
      { op: "set", id: "T:a", path: ["hp"], value: 1 },
      "$extends = a\nhp += 1",
      "error",
    ],
  ])("%s stays until its use has gone", async (_, command, user, reason) => {
    const project = oneType(schema, { "a.ini": "tags = x\n" });
    const first = project.snapshot("t");
    const workspace = await project.workspace();
    await workspace.apply([command]);
    const used = project.write({ "t/user.ini": user }).snapshot("t");
    await expect(workspace.undo()).rejects.toThrow(reason);
    expect(project.snapshot("t")).toEqual(used);
    project.remove("t/user.ini");
    await workspace.undo();
    expect(project.snapshot("t")).toEqual(first);
  });

  test("a deletion is not redone once the asset is used, and asking again passes over it", async () => {
    const project = oneType(schema, { "a.ini": "", "b.ini": "hp = 1\n" });
    const workspace = await project.workspace();
    await workspace.apply(deletions("a"));
    await workspace.apply([{ op: "set", id: "T:b", path: ["hp"], value: 2 }]);
    await workspace.undo();
    await workspace.undo();
    project.write({ "t/bad.xml": '<u rival="a" hp="1 & 2"/>' });
    await expect(workspace.redo()).rejects.toThrow("a file that cannot be read may use T:a; redo again to pass over");
    await workspace.redo();
    expect([project.has("t/a.ini"), project.read("t/b.ini")]).toEqual([true, "hp = 2\n"]);
  });

  test("a quest that another has come to wait for stays", async () => {
    const project = withScripts({ a: "" });
    const workspace = await project.workspace();
    const quest = (name, body = "") => `Quest ${name} { ${body} State S { OnEnter() { Finish() } } }`;
    await workspace.apply([
      (_, transaction) => transaction.edit({ file: "s/a.zephyr", text: "" }, [insertion(0, quest("A"))]),
    ]);
    project.write(scriptFiles({ b: quest("B", "When Finished(A)") }));
    expect(await project.faults()).toEqual([]);
    await expect(workspace.undo()).rejects.toThrow("the project would get a new error");
    expect(project.read("s/a.zephyr")).toBe(quest("A"));
  });

  test("an asset comes back with the errors that it had", async () => {
    const project = oneType(schema, { "a.ini": "hp = many\n", "b.ini": "" });
    const workspace = await project.workspace();
    await workspace.apply(deletions("a"));
    await workspace.undo();
    expect(project.read("t/a.ini")).toBe("hp = many\n");
  });
});

test("saves may hold scripts, what their variables hold, and what a type with no sources names", async () => {
  const type = (name) => ({ schema: "empty.json", sources: [`${name}/*`] });
  const files = { "empty.json": object({}), "save.json": object({ t: { ...string, "x-ref": "Named" } }) };
  const project = withScripts(
    { a: "List<Held> all" },
    { ...files, "Held/a.ini": "", "Named/a.ini": "", "Named/t.ini": "$abstract = yes", "Other/a.ini": "" },
    { Held: type("Held"), Named: type("Named"), Other: type("Other"), Save: { schema: "save.json" } },
  );
  const opened = (await project.workspace()).project;
  const ids = ["Script:a", "Held:a", "Named:a", "Named:t", "Other:a"];
  expect(ids.filter((id) => mayBeSaved(opened, findRecord(opened, id)))).toEqual(ids.slice(0, 3));
});

describe("in the sample", () => {
  test("a new asset's script variables are written in a format without types", () => {
    const project = sample();
    const made = project.bake("new", "Enemy:fast", '{"variables": {"speed": 8}}', "--extends", "eel");
    expect([made.stderr, project.read("content/enemies/fast.ini")]).toEqual([
      "",
      "$extends = eel\n\n[variables]\nspeed = 8\n",
    ]);
  });

  test("a copy's new values go where the original has them, and not in its patch", () => {
    const project = sample();
    project.bake("new", "Enemy:big", '{"health": 30}', "--from", "crab");
    expect(project.read("content/enemies/big.ini")).toContain("health = 30");
    expect(project.read("content/festival/big.ini")).toBe(project.read("content/festival/crab.ini"));
  });

  test("a package that names a file follows its rename", () => {
    const project = sample();
    expect(project.bake("rename", "Script:hero", "player")).toMatchObject({ status: 0, stderr: "" });
    expect(JSON.parse(project.read("bake.json")).packages.harbour.files).toContain("content/scripts/player.zephyr");
  });
});
