// These tests run the command, since Vitest loads modules in its own way and a plugin must load as it does for a user.
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { commit, mustGit } from "../support/git.js";
import { TestProject } from "../support/project.js";
import { unit } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

function withPlugins(files, source = {}, more = {}) {
  const types = { T: { schema: "t.json", sources: [{ files: "t/*", ...source }] } };
  return new TestProject({ "bake.json": { types, ...more }, "t.json": unit, ...files });
}

const build = (project) => JSON.parse(project.bake("build", "--json").stdout);
const told = (project) =>
  build(project).diagnostics.map(({ file, line, column, message }) => `${file}:${line}:${column} ${message}`);
const dump = (project) => build(project).ok && JSON.parse(project.bake("dump", "T").stdout);

const CSV = `export default ({ file, read }) => {
  const cells = [...read(file).matchAll(/[^,\\n]+/g)].map((m) => ({ text: m[0], at: { file, start: m.index, end: m.index + m[0].length } }));
  const items = [];
  for (let i = 2; i < cells.length; i += 2) items.push({ children: [0, 1].map((k) => ({ ...cells[i + k], name: cells[k].text })) });
  return { items };
};`;

test("an importer's text is read by the schema, and keeps its positions", () => {
  const project = withPlugins(
    { "csv.mjs": CSV, "t/all.CSV": "name,hp\n007,1\nb,2\n" },
    { records: "/*", key: "name" },
    { importers: { ".csv": "csv.mjs" } },
  );
  expect(dump(project)).toEqual({ "007": { name: "007", hp: 1 }, b: { name: "b", hp: 2 } });
  expect(project.bake("set", "T:b", "/hp", "3").stderr).toContain("is read by an importer");
  expect(told(project.write({ "t/all.CSV": "name,hp\na,1\nb,many\n" }))).toEqual([
    't/all.CSV:3:3 "hp" must be a whole number, not "many"',
  ]);
});

const SCALING = `import { field } from "./lib/field.mjs";
export default (record, { read }) => ({
  ...record,
  children: record.children.map((c) => (c.name === field ? { ...c, text: String(c.text * (read("scale.txt") ?? 1)) } : c)),
});`;
const scaled = () =>
  withPlugins(
    { "x.mjs": SCALING, "lib/field.mjs": 'export const field = "hp";', "t/a.ini": "hp = 2\nspeed = 3 ; c\n" },
    { transform: "x.mjs" },
  );

test("what a transform reads, fails to find or imports is a dependency", () => {
  const project = scaled();
  expect(dump(project).a).toEqual({ hp: 2, speed: 3 });
  expect(dump(project.write({ "scale.txt": "10" })).a).toEqual({ hp: 20, speed: 3 });
  expect(dump(project.write({ "lib/field.mjs": 'export const field = "speed";' })).a).toEqual({ hp: 2, speed: 30 });
  expect(told(project.write({ "scale.txt": "x" }))).toEqual(['t/a.ini:2:9 "speed" must be a number, not "NaN"']);
});

const KEEPING = `let scale;
export default (record, { read }) => {
  scale ??= read("scale.txt");
  return { ...record, children: record.children.map((c) => ({ ...c, text: String(c.text * scale) })) };
};`;

test("a table that a plugin keeps is a dependency of all its files, even once the first is gone", () => {
  const files = { "x.mjs": KEEPING, "scale.txt": "2", "t/a.ini": "hp = 1", "t/b.ini": "hp = 2" };
  const project = withPlugins(files, { transform: "x.mjs" });
  expect(dump(project)).toEqual({ a: { hp: 2 }, b: { hp: 4 } });
  expect(dump(project.write({ "scale.txt": "3" }))).toEqual({ a: { hp: 3 }, b: { hp: 6 } });
  expect(dump(project.remove("t/a.ini"))).toEqual({ b: { hp: 6 } });
  expect(dump(project.write({ "scale.txt": "4" }))).toEqual({ b: { hp: 8 } });
});

test("a plugin that could not be loaded is tried again", () => {
  const files = {
    "x.js": "export default (record) => record;",
    "package.json": { type: "commonjs" },
    "t/a.ini": "hp = 1",
  };
  const project = withPlugins(files, { transform: "x.js" });
  expect(told(project)).toEqual([expect.stringContaining("cannot be loaded")]);
  expect(dump(project.write({ "package.json": { type: "module" } }))).toEqual({ a: { hp: 1 } });
});

test("what a transform changed is read-only, and the rest can be edited", () => {
  const project = scaled().write({ "scale.txt": "10" });
  expect(project.bake("set", "T:a", "/hp", "5")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("x.mjs changes this value"),
  });
  project.bake("set", "T:a", "/speed", "5");
  expect(project.read("t/a.ini")).toBe("hp = 2\nspeed = 5 ; c\n");
});

test("a check points through inheritance, and runs again when what it read changes", () => {
  const check = `export default (c) => {
    for (const key of c.keys("T")) if (c.get("T", key).hp > Number(c.read("most.txt"))) c.error("T", key, "/hp", key + " is too tough");
  };`;
  const files = {
    "c.mjs": check,
    "most.txt": "9",
    "t/base.ini": "$abstract = yes\nhp = 5",
    "t/a.ini": "$extends = base",
  };
  const project = withPlugins(files, {}, { checks: ["c.mjs"] });
  expect(told(project)).toEqual([]);
  expect(told(project.write({ "most.txt": "4" }))).toEqual(["t/base.ini:2:6 a is too tough"]);
  expect(project.bake("set", "T:a", "/hp", "1").status).toBe(0);
  expect(project.bake("set", "T:a", "/hp", "7")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("too tough"),
  });
});

test.each([
  ['export default () => {\n  throw new Error("no");\n};', /^t\/a.ini:1:1 x.mjs failed: no$/],
  ["export default () => {};", /x.mjs failed: it gave undefined in place of a node/],
  ["export default () => ({ children: [{ text: 'a' }] });", /it gave a child without a "name"/],
  [
    "export default () => { const a = { name: 'a', children: [] }; a.children.push(a); return a; };",
    /nested more than 256/,
  ],
  ["export default async () => { throw 1; };", /plugins cannot be async/],
  ["export default 1;", /^bake.json:\d+:\d+ x.mjs has no function as its default export/],
  ["export default (", /^bake.json:\d+:\d+ x.mjs cannot be loaded: Unexpected end of input/],
  ['import "./gone.mjs";', /x.mjs cannot be loaded: Cannot find module 'gone.mjs'/],
  [undefined, /^bake.json:\d+:\d+ x.mjs does not exist/],
])("a broken plugin is one error that names it: %s", (code, message) => {
  const project = withPlugins({ "t/a.ini": "hp = 1", ...(code && { "x.mjs": code }) }, { transform: "x.mjs" });
  expect(told(project)).toEqual([expect.stringMatching(message)]);
  expect(project.bake("build").status).toBe(1);
});

test.each([
  ["in the sources' folder", "t/*", "t/b.json", true],
  ["by its name", ["t/a.json", "b.json"], "b.json", true],
  ["that the source excludes", ["t/*", "!t/b.json"], "t/b.json", false],
  ["under a wildcard that takes in the plugin's folder", "**/*.json", "b.json", false],
  ["that is a table of its own among the sources", "t/*", "t/_limits.json", false],
  ["that is a schema", ["t/a.json", "t.json"], "t.json", false],
])("a plugin imports a JSON file %s", (_, files, imported, isTold) => {
  const check = `require("./${imported}"); module.exports = () => {};`;
  const sources = {
    "t/a.json": { hp: 1 },
    [imported]: { "t.json": unit, "t/_limits.json": { most: 9 } }[imported] ?? { hp: 2 },
  };
  const project = withPlugins({ "check.cjs": check, ...sources }, { files }, { checks: ["check.cjs"] });
  const expected = isTold ? [`${imported}:1:1 this file is not baked, since a plugin imports it`] : [];
  expect(told(project)).toEqual(expected);
  expect(told(project.write({ "t/a.json": { hp: 3 } }))).toEqual(expected);
});

/** Makes a project whose transform gives each record the `hp` that the linked package `tools` exports. */
function withLinkedTools(files) {
  const add = 'module.exports = () => ({ children: [{ name: "hp", value: require("tools").hp }] });';
  const common = { "add.cjs": add, "tools/package.json": {}, "t/a.json": { hp: 1 }, "node_modules/.keep": "" };
  const project = withPlugins({ ...common, ...files }, { transform: "add.cjs" });
  symlinkSync(project.path("tools"), project.path("node_modules/tools"), "junction");
  return project;
}

test("a source that a linked package imports is baked, and a change to it runs the plugin again", () => {
  const project = withLinkedTools({
    "tools/index.js": 'module.exports = require("../t/b.json");',
    "t/b.json": { hp: 2 },
  });
  expect([told(project), dump(project)]).toMatchObject([[], { a: { hp: 2 }, b: { hp: 2 } }]);
  expect(dump(project.write({ "t/b.json": { hp: 3 } }))).toMatchObject({ a: { hp: 3 }, b: { hp: 3 } });
});

test("a build after an edit in the same process, as in the studio, sees the source that a linked package imports", async () => {
  const project = withLinkedTools({
    "tools/index.js": 'module.exports = require("../t/b.json");',
    "t/b.json": { hp: 2 },
  });
  // The transform leaves b as it is written, since what a plugin makes cannot be edited.
  project.write({
    "add.cjs": `const { hp } = require("tools");
      module.exports = (record, { file }) => (file === "t/a.json" ? { children: [{ name: "hp", value: hp }] } : record);`,
  });
  await (await project.workspace()).apply([{ op: "set", id: "T:b", path: ["hp"], value: 3 }]);
  expect(await project.baked()).toMatchObject({ a: { hp: 3 }, b: { hp: 3 } });
});

const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12345\n`;

testWith(["git"], "bake diff passes over a linked package's addon that LFS has not fetched", () => {
  const project = withLinkedTools({
    "tools/index.js": 'exports.hp = 2; exports.later = () => require("./win.node");',
    "tools/win.node": LFS_POINTER,
  });
  mustGit(project, "init", "-q");
  expect(commit(project).bake("diff", "HEAD").status).toBe(0);
});

test("a linked package may name files that cannot be read, as long as it does not load them", () => {
  const project = withLinkedTools({
    "tools/index.js": `exports.hp = 2;
      exports.later = () => [require("./win.node"), require("./loop.js"), "read from ".concat(${"a + ".repeat(99)}a, "")];`,
    "tools/win.node": LFS_POINTER,
  });
  symlinkSync("loop.js", project.path("tools/loop.js"));
  expect(project.bake("build", "--depfile", project.path("bake.d"))).toMatchObject({ status: 0, stderr: "" });
  expect(dump(project.write({ "t/b.json": {} }))).toMatchObject({ a: { hp: 2 }, b: { hp: 2 } });
});

test.each([
  [
    "a folder's main",
    { "index.js": 'module.exports = require("./sub");', "sub/package.json": { main: "m" } },
    "sub/m.js",
  ],
  ["a folder's index.json", { "index.js": 'module.exports = require("./sub/");' }, "sub/index.json"],
  ["a folder that is named like a module", { "package.json": { main: "three.js" } }, "three.js/index.js"],
  ["a package.json with a byte order mark", { "package.json": '\ufeff{ "main": "m.js" }' }, "m.js"],
])("a plugin runs again after a change to a module that is found through %s", (_, files, module) => {
  const inTools = Object.entries(files).map(([file, text]) => [`tools/${file}`, text]);
  const project = withLinkedTools(Object.fromEntries(inTools));
  for (const hp of [2, 3]) {
    const text = `${module.endsWith(".js") ? "module.exports = " : ""}{ "hp": ${hp} }`;
    expect(dump(project.write({ [`tools/${module}`]: text }))).toMatchObject({ a: { hp } });
  }
});

test("a source that a plugin imports as its folder's index is baked", () => {
  const files = { "check.cjs": 'require("./t"); module.exports = () => {};', "t/index.json": { hp: 1 } };
  expect(dump(withPlugins(files, {}, { checks: ["check.cjs"] }))).toMatchObject({ index: { hp: 1 } });
});

test("JSON that a plugin loads through a require of another name runs it again", () => {
  const transform = `import { createRequire } from "node:module"; const load = createRequire(import.meta.url);
    export default () => ({ children: [{ name: "hp", value: load("./table.json").hp }] });`;
  const project = withPlugins(
    { "set.mjs": transform, "table.json": { hp: 2 }, "t/a.json": {} },
    { transform: "set.mjs" },
  );
  expect(dump(project)).toMatchObject({ a: { hp: 2 } });
  expect(dump(project.write({ "table.json": { hp: 3 } }))).toMatchObject({ a: { hp: 3 } });
});
