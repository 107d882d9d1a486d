import { parse } from "ini";
import { expect, test } from "vitest";
import { BAKE, oneType, sample, TestProject } from "../support/project.js";
import { integer, object, unit } from "../support/schemas.js";

test("init, build, dump and clean", () => {
  const project = new TestProject({ "package.json": { name: "game" } });
  expect(project.bake("init", "-C", ".").stdout).toContain("created content/weapons/axe.ini");
  expect(project.bake("init").status).toBe(2);
  expect(project.bake("dump").stderr).toContain("run `bake build` first");
  expect(project.bake("build", "--strict", "-C", "content/weapons").stdout).toMatch(
    /^baked 3 assets into build\/, .* kB \(.*\)\n$/,
  );
  expect(JSON.parse(project.bake("dump", "Weapon:axe").stdout)).toEqual({
    name: "Woodcutter's axe",
    damage: 12,
    speed: 0.8,
    tags: ["melee", "heavy"],
    element: "none",
  });
  expect(parse(project.bake("dump", "Weapon", "--format", "ini").stdout).wand.tags).toEqual(["ranged", "magic"]);
  expect(project.bake("dump", "Weapon:ax")).toMatchObject({
    status: 2,
    stderr: 'bake: no Weapon is called "ax"; nearest: "axe"\n',
  });
  expect(project.write({ "build/mine.txt": "" }).bake("clean").status).toBe(0);
  expect([Object.keys(project.snapshot()), project.has(".bake"), project.has("bake.lock")]).toEqual([
    ["mine.txt"],
    false,
    true,
  ]);
});

test("the sample bakes with no warning under its committed lock", () => {
  expect(sample().bake("build", "--strict", "--frozen")).toMatchObject({ status: 0, stderr: "" });
});

test("a build that only removes an asset does not say that it was up to date", () => {
  const project = new TestProject();
  for (const command of ["init", "build"]) project.bake(command);
  project.must("rm", "content/weapons/bow.xml");
  expect([1, 2].map(() => project.bake("build").stdout.split(":")[0])).toEqual([
    "updated build/",
    "build/ is up to date",
  ]);
});

test("check writes nothing", () => {
  const project = oneType(unit, { "a.ini": "hp = 1" });
  const before = project.snapshot(".");
  expect(project.bake("check").stdout).toMatch(/^checked 1 asset /);
  expect(project.snapshot(".")).toEqual(before);
});

test("dump keeps every digit", () => {
  const project = oneType(object({ n: { ...integer, format: "uint64" } }), { "a.ini": "n = 18446744073709551615" });
  project.bake("build");
  expect(project.bake("dump", "T:a").stdout).toBe('{\n  "n": 18446744073709551615\n}\n');
});

test("an error goes to standard error, to JSON, or to GitHub", () => {
  const project = oneType(unit, { "a.ini": "\n\tsped = 1" });
  const { status, stdout, stderr } = project.bake("build");
  expect([status, stdout, stderr.replace(/\(.*s\)/, "(time)")]).toEqual([
    1,
    "",
    't/a.ini:2:2: error: the schema has no field "sped" [unknown-field]\n  2 | \tsped = 1\n    | \t^^^^\n  did you mean "speed"?\n\n1 error; nothing was written (time)\n',
  ]);
  const range = { file: "t/a.ini", line: 2, column: 2, endLine: 2, endColumn: 6 };
  const diagnostic = {
    severity: "error",
    code: "unknown-field",
    message: 'the schema has no field "sped"',
    ...range,
    fix: [{ ...range, text: "speed" }],
  };
  expect(JSON.parse(project.bake("check", "--json").stdout)).toEqual({
    ok: false,
    assets: 1,
    baked: 0,
    diagnostics: [{ ...diagnostic, notes: [{ message: 'did you mean "speed"?' }] }],
  });
  const env = { ...process.env, GITHUB_WORKSPACE: project.dir };
  expect(project.run(process.execPath, [BAKE, "check", "--reporter", "github"], { env }).stdout).toBe(
    '::error file=t/a.ini,line=2,col=2,title=unknown-field::the schema has no field "sped"%0Adid you mean "speed"?\n',
  );
});

test("NO_COLOR wins", () => {
  const project = oneType(unit, { "a.ini": "hp" });
  const isColoured = (env) => project.run(process.execPath, [BAKE, "check"], { env }).stderr.includes("\x1b[");
  expect([isColoured({ FORCE_COLOR: "1" }), isColoured({ FORCE_COLOR: "1", NO_COLOR: "1" }), isColoured({})]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  [{}, ["build"], "there is no bake.json"],
  [{}, ["build", "-C", "nowhere"], "does not exist"],
  [{}, ["biuld"], "Did you mean build?"],
  [{}, ["build", "--fast"], "unknown option"],
  [{ "bake.json": '{"typse": {}}' }, ["build"], 'bake.json:1:2: error: bake.json has no option "typse"'],
  [{ "bake.json": "{" }, ["dump"], "bake.json:1:2: error"],
  [{ "bake.json/x": "" }, ["clean"], "bake.json is missing"],
])("%j and %j exit with 2, and no stack trace", (files, words, message) => {
  const { status, stderr } = new TestProject(files).bake(...words);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("    at ");
});

test("every command's help has examples", () => {
  const project = new TestProject();
  const commands = Array.from(
    project.bake("--help").stdout.matchAll(/^ {2}(?!bake|help)([a-z]+) .* {2}/gm),
    ([, name]) => name,
  );
  expect(commands).toContain("dump");
  for (const name of commands) expect(project.bake(name, "--help").stdout).toContain(`Examples:\n  bake ${name}`);
  expect(project.bake("--version").stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});
