// The C# loader gives what the JavaScript one gives, and reads the same files to do so.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { expectedBy, inCSharp, loadsAlike } from "../support/both-loaders.js";
import { cli, testOnAll } from "../support/csharp.ts";
import { built, COINS, filesOfTypes, KEYS, randomTypes, shippedGame } from "../support/many-types.js";
import { PACKAGE, sample, TestProject } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";

const inBothWays = (build, calls) => [false, true].map((isAsync) => ({ build, isAsync, calls }));
const codesIn = (results) => results.flatMap((result) => result?.code ?? []);

testOnAll("random schemas and values load equal, with their types and new values", async (platforms) => {
  const types = randomTypes(36);
  const build = await built(new TestProject(filesOfTypes(types)));
  const reads = types.flatMap((_, i) =>
    ["all", "allByName", "keys", "describe", "checksum", "create"].map((name) => [name, `T${i}`]),
  );
  // With one more member the model is not the build's own, so every type is adapted.
  const expected = JSON.stringify({ ...JSON.parse(await expectedBy(build)), later: true });
  const calls = [["open", { verify: true }], ...reads, ["open", { expected }], ...reads];
  const [results] = await loadsAlike(platforms, [{ build, calls }]);
  expect(codesIn(results)).toEqual([]);
});

testOnAll("keys, packages, files and languages work alike", async (platforms) => {
  const project = shippedGame();
  const build = await built(project);
  const keys = [...KEYS, "e\u0301pe\u0301e", "ha\u0302che", "", "\ud83d", "bat", "x".repeat(500)];
  const look = [["keys", "Unit"], ["all", "Unit"], ["allByName", "Unit"], ["all", "Note"], ["languages"]];
  const counts = [COINS, "{n, plural, one {a} few {b} other {#}}", "{m}"].map((each) => ["format", each, { n: 12342 }]);
  const packaged = [
    ["open", { packages: ["main"], language: "pl" }],
    ...keys.flatMap((key) => ["find", "get"].map((name) => [name, "Unit", key])),
    ...[["keys", "Unti"], ["loadPackage", "cave"], ["loadTypes", ["Units"]], ...look],
    ...[["loadTogether", ["depths", "caves"]], ...look, ...counts],
    ...["pt_br", "pt-PT", "en-GB", "de", "pl"].flatMap((tag) => [["setLanguage", tag], ...look, ...counts]),
    ...["main", "caves", "depths", "caves"].flatMap((name) => [["unloadPackage", name], ...look]),
    ...["é.txt", "art/e\u0301.txt", "e.txt"].flatMap((path) => ["readFile", "fileData"].map((name) => [name, path])),
  ];
  const lazy = [
    ["open", { lazy: true, packages: ["caves"], language: "pt" }],
    ...[["find", "Unit", "bat"], ["loadTypes", ["Unit"]], ...look, ["loadPackage", "depths"], ...look],
    ...[["setLanguage", "pl"], ...look, ["loadTypes"], ...look, ...counts],
  ];
  const unloads = [
    ["open", { packages: ["caves"] }],
    ["unloadDuring", "depths", "caves"],
    ["unloadDuring", "caves", "depths"],
    ...look,
  ];
  const withReads = (calls) => calls.flatMap((call) => [call, ["reads"]]);
  const [[results], [few]] = await Promise.all([
    loadsAlike(platforms, [
      ...inBothWays(build, packaged),
      ...inBothWays(build, lazy),
      { build, isAsync: true, calls: unloads },
      { build, isAsync: true, calls: withReads([...packaged, ...lazy]) },
    ]),
    inCSharp(platforms, [{ build, calls: [["open", { lazy: true }], ["reads"], ["get", "Note", "a"], ["reads"]] }]),
  ]);
  expect(results.join()).toMatch(/Nietoperz.*Ogro.*Trol"/s);
  expect([...new Set(codesIn(results))].sort().join(" ")).toBe(
    "bad-message in-use unknown-file unknown-key unknown-language unknown-package unknown-type",
  );
  const { model, packs } = project.manifest();
  expect(few).toEqual([null, ["manifest.json", model.file], '"Boo"', [packs.find(({ type }) => type === "Note").file]]);
});

testOnAll("a release is translated under the names that an older game knows", async (platforms) => {
  const project = shippedGame();
  const expected = await expectedBy(await built(project));
  const renamed = (file) => project.read(file).replaceAll('"name"', '"title"');
  const unit = JSON.parse(renamed("unit.json"));
  unit.properties.title["x-was"] = ["name"];
  const setup = { ...JSON.parse(project.read("bake.json")), targets: { shop: { release: true } } };
  for (const file of ["main", "caves", "depths"].map((name) => `units/${name}.json`))
    project.write({ [file]: renamed(file) });
  await project.write({ "unit.json": unit, "bake.json": setup }).build({ target: "shop" });
  const calls = [
    ["open", { expected, language: "pl", packages: [] }],
    ["progressOf", "depths"],
    ["allByName", "Unit"],
  ];
  const [[, , units]] = await loadsAlike(platforms, inBothWays(project.path("build-shop"), calls));
  expect(JSON.parse(units)[0]).toEqual({ name: "Nietoperz", id: "Bat", art: "é.txt" });
});

testOnAll("a build that is damaged, newer or replaced fails alike", async (platforms) => {
  const project = shippedGame();
  const build = await built(project);
  const manifest = project.manifest();
  const { file } = manifest.packs.find(({ type }) => type === "Note");
  const bytes = readFileSync(join(build, file));
  const [sprite] = manifest.files;
  const sprites = [1, 2].map((x) => ({ ...sprite, folder: `${x}/`, data: { x } }));
  const listing = (changes) => ({ "manifest.json": { ...manifest, ...changes } });
  const faults = [
    { [file]: bytes.subarray(1) },
    { [file]: bytes.map((byte) => (byte === 0x42 ? 0x5a : byte)) },
    { "manifest.json": "{" },
    listing({ format: 2 }),
    listing({ languages: { format: 2 } }),
    listing({ model: { ...manifest.model, file: "../manifest.json" } }),
    listing({ model: { ...manifest.model, file: "types/gone.json" } }),
    listing({ files: sprites }),
  ];
  const calls = [["open", { verify: true }]];
  const uses = [["languages"], ["readFile", "é.txt"], ["fileData", "é.txt"], ["fileData", "2/é.txt"]];
  const sessions = faults.flatMap((files, i) => {
    const damaged = new TestProject().copy(build, ".").write(files).dir;
    return inBothWays(damaged, [...calls, ...(i === 4 ? uses.slice(0, 2) : i === 7 ? uses : [])]);
  });
  const next = await built(shippedGame().write({ "notes/a.json": '"Changed"' }));
  const replaced = [["open", { lazy: true }], ["replaceBy", next], ["loadTypes", ["Unit"]], ["loadTypes"]];
  const [results, [late]] = await Promise.all([
    loadsAlike(platforms, sessions),
    inCSharp(platforms, [{ build, calls: [...replaced.slice(0, 3), ["get", "Note", "a"]] }]),
  ]);
  expect(results.filter((_, i) => i % 2).map((each) => codesIn(each).join())).toEqual(
    "damaged damaged damaged newer-format newer-format damaged unreadable unknown-file".split(" "),
  );
  const [stale] = await loadsAlike(platforms, [{ build, isAsync: true, calls: replaced }]);
  expect([codesIn(late), codesIn(stale)]).toEqual([["stale"], ["stale"]]);
});

async function expectSameDump(platforms, project, ...words) {
  const { status, stdout, stderr } = project.bake("dump", ...words);
  for (const actual of await Promise.all(platforms.map((each) => cli(each, "dump", project.path("build"), ...words)))) {
    expect([actual.status, actual.stderr]).toEqual([status, stderr.replace("bake", "gamebake-cli")]);
    expect(actual.stdout === stdout, "the same text").toBe(true);
  }
}

testOnAll("dump prints and exits as bake dump does", async (platforms) => {
  const project = shippedGame();
  const awkward = ["a=b", " a", "[a", "'a'", '"', "a;#", "a\nb", "a.b\\.c", "", "\u0085", "\ufeff"];
  const members = Object.fromEntries(awkward.map((text) => [text, { [text]: text, lists: [[], [[]], {}, null] }]));
  const note = { awkward, members, none: [], flat: [[], 0.5, true] };
  await built(project.write({ "note.json": {}, "notes/b.json": note }));
  await expectSameDump(platforms, project, "--language", "pl");
  await expectSameDump(platforms, project, "--format", "ini");
  await expectSameDump(platforms, project, "--", "Unit:axe");
  const misuses = [["--nonsense"], ["-x"], ["--format", "xml"]].map((words) => [project.path("build"), ...words]);
  const failures = [[], ...[[], [project.dir], ...misuses].map((words) => ["dump", ...words])];
  for (const { status, stderr } of await Promise.all(failures.map((words) => cli(platforms[0], ...words))))
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^usage|^gamebake-cli: .*(option|argument|no build)/)]);
});

testWith(["dotnet", "corpora"], "dump prints the sample and glTF's scenes as bake dump does", async () => {
  const sources = [{ files: "samples/**/*.gltf", format: "json" }];
  const scenes = new TestProject({ "bake.json": { types: { Scene: { schema: "schema/glTF.schema.json", sources } } } });
  for (const project of [sample(), scenes.copy(join(TOOLS.corpora, "gltf"), ".")]) {
    await built(project);
    await expectSameDump(["dotnet"], project);
  }
});

testOnAll("the build and the save of format 1 open", async (platforms) => {
  const fixture = join(PACKAGE, "tests/fixtures/format-1");
  const build = join(fixture, "baked");
  const calls = [
    ["open", { verify: true, expected: await expectedBy(build) }],
    ["get", "Hero", "anne"],
    ["decodeSave", "Hero", readFileSync(join(fixture, "save.bin"), "base64")],
    ["readFile", "portrait.txt"],
  ];
  const [[, asset, saved, portrait]] = await loadsAlike(platforms, [{ build, calls }]);
  expect([asset, saved, atob(portrait)]).toEqual([expect.stringContaining("9007199254740993"), asset, ":-)"]);
});
