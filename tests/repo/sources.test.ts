import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { oneType, TestProject } from "../support/project.js";
import { integer, object, string, unit } from "../support/schemas.js";

const keysOf = async (files, paths) => {
  const project = oneType(unit, {}, { files }).write(
    Object.fromEntries(paths.map((path) => [path, path.endsWith("json") ? "{}" : ""])),
  );
  return Object.keys(await project.baked());
};

test.each([
  [
    "a/**/*.ini",
    ["a/x.ini", "a/b/v1.5.ini", "a/Y.INI", "a/.hidden.ini", "a/.git/z.ini", "b/x.ini"],
    ["Y", "b/v1.5", "x"],
  ],
  ["a/*.*", ["a/x.ini", "a/x.ini~", "a/desktop.ini", "a/b/y.ini"], ["x"]],
  [
    ["./a/{b,c}/*.ini", "!**/old.ini", "a/d.ini"],
    ["a/b/x.ini", "a/c/old.ini", "a/d.ini"],
    ["b/x", "d"],
  ],
  [["a/**/*.ini", "!a/old"], ["a/x.ini", "a/old/deep/y.ini"], ["x"]],
  ["Gods & Kings (old)/*.ini", ["Gods & Kings (old)/x.ini"], ["x"]],
  ["a\\b\\x.ini", ["a/b/x.ini"], ["x"]],
  ["**/*.json", ["x.json", "node_modules/y.json"], ["x"]],
  ["*.ini", ["cafe\u0301.ini"], ["caf\u00e9"]],
])("%j", async (files, paths, keys) => {
  expect(await keysOf(files, paths)).toEqual(keys);
});

test("a glob over the whole project does not take the build for content", async () => {
  const project = oneType(unit, { "a.json": {} }, { files: "**/*.json" });
  await project.load();
  expect(Object.keys(await project.remove(".bake").baked())).toEqual(["t/a"]);
});

test("paths may lead out of the project, and links that lead back up are not followed", async () => {
  const types = { T: { schema: "../s.json#/$defs/T", sources: ["../data/**/*.ini"] } };
  const project = new TestProject({
    "game/bake.json": { types, out: "../build" },
    "s.json": { $defs: { T: unit } },
    "data/a.ini": "hp = x",
  });
  symlinkSync("..", project.path("data/up"));
  expect(await project.faults({ folder: project.path("game") })).toEqual(["../data/a.ini:1:6 wrong-type"]);
});

const named = object({ id: integer, type: string, part: object({ n: integer }) });

test.each([
  [
    "a.json",
    '[{"techs": [{"id": 1}]}, {"techs": [{"id": 2}]}]',
    { records: "/*/techs/*", key: "id" },
    { 1: { id: 1 }, 2: { id: 2 } },
  ],
  [
    "a.xml",
    '<r unit="x"><units><unit id="01"/><note/></units></r>',
    { records: "/units/unit", key: "id" },
    { 1: { id: 1 } },
  ],
  [
    "a.ini",
    "[item]\nid=1\n[item.part]\nn=5\n[Item]\nid=2",
    { records: "/item", key: "id" },
    { 1: { id: 1, part: { n: 5 } }, 2: { id: 2 } },
  ],
  ["a.ini", "[v1.5]\npart.n=1", { records: "/*" }, { "v1.5": { part: { n: 1 } } }],
  [
    "a.ini",
    "[a]\ntype=gun\n[b]\ntype=hat\nid=none\n[c]",
    { records: "/*", where: { type: ["gun", "bow"] } },
    { a: { type: "gun" } },
  ],
  ["a.json", '{"// note": 1, "a": {"part": {"//": 2}}}', { records: "/*", ignore: ["//*"] }, { a: { part: {} } }],
  ["a.cfg", "id = 3", { format: "ini", key: "id" }, { 3: { id: 3 } }],
])("%s %j under %j", async (file, text, source, assets) => {
  expect(await oneType(named, { [file]: text }, source).baked()).toEqual(assets);
});

test.each([
  [{ "a.ini": "[a]\n[b]\n[a]" }, { records: "/*" }, "t/a.ini:3:2 duplicate-key"],
  [{ "a.json": '{"a": {},\n"a": {}}' }, { records: "/*" }, "t/a.json:2:1 duplicate-key"],
  [{ "a.json": "[{}, {}]" }, { records: "/*" }, "t/a.json:1:2 missing-key"],
  [{ "a.xml": '<r><u id="1"/>\n<u/></r>' }, { records: "/u", key: "id" }, "t/a.xml:2:2 missing-key"],
  [{ "a.ini": "stray = 1\n[a]" }, { records: "/*" }, "t/a.ini:1:9 wrong-type"],
  [{ "a.xml": "<r><u/></r>" }, { records: "/r/u", key: "id" }, "bake.json:6:9 no-records!"],
  [{ "a.txt": "" }, {}, "t/a.txt:1:1 unknown-format"],
])("%j under %j", async (files, source, diagnostic) => {
  expect(await oneType(named, files, source).faults()).toEqual([diagnostic]);
});

test.each([
  ["a.xml", '<r><item Name="Base"><id>crate</id></item><item Name="Plain"/></r>', "1:16"],
  ["a.xml", '<r><item Name="crate" id="crate"/></r>', "1:16"],
  ["a.json", '[{"Name": "Base", "id": "crate"}, {"Name": true, "id": "box"}]', "1:11"],
  ["a.ini", "[item]\nName = Base\nid = crate", "2:8"],
])("a record with a key and a template's name gets a warning: %s %s", async (file, text, position) => {
  const schema = { type: "object", properties: { id: { type: "string" } } };
  const project = oneType(schema, { [file]: text }, { records: "/*", key: "id", abstract: "Name" });
  expect(await project.faults()).toEqual([`t/${file}:${position} template-key!`]);
  expect(await project.message()).toMatch(/no asset "crate" is baked; .* remove "id"/);
});

test("a section with another name than its template's gets a warning", async () => {
  const text = "[x]\nName = Base\n[Other]\nName = Other\n[y]\n$extends = Base";
  const project = oneType({ type: "object" }, { "a.ini": text }, { records: "/*", abstract: "Name" });
  expect(await project.faults()).toEqual(["t/a.ini:2:8 template-key!"]);
  expect(await project.message()).toMatch(/no asset "x" is baked; call the record "Base"/);
});

test("an empty template's name makes no template", async () => {
  const project = oneType({ type: "object" }, { "a.ini": "[x]\nName =" }, { records: "/*", abstract: "Name" });
  expect(await project.faults()).toEqual([]);
  expect(await project.baked()).toEqual({ x: {} });
});

test("a project is found through a link to one of its folders", async () => {
  const project = oneType({ type: "object" }, { "a.json": {} });
  const elsewhere = new TestProject();
  symlinkSync(project.path("t"), elsewhere.path("link"), "junction");
  expect((await project.build({ folder: elsewhere.path("link") })).assets).toBe(1);
});
