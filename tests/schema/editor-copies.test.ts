// Editors' copies of the schemas, as ajv reads them. What bakes must pass, and plain mistakes must fail.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { clean } from "../../src/bake/clean.js";
import { filesBelow, sample, TestProject } from "../support/project.js";
import { integer, list, machine, object, string, unit, variant } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";

const generate = { schemas: "editor" };

/** Returns a function that gives the faults of a value under a copy, which must be valid in draft 7. */
function checker(project, name) {
  const ajv = new Ajv({ strictTypes: false, strictTuples: false, allowMatchingProperties: true, inlineRefs: false });
  const validate = ajv.compile(JSON.parse(project.read(`editor/${name}.schema.json`)));
  return (value) => (validate(value) ? [] : validate.errors.map((each) => `${each.instancePath} ${each.message}`));
}

function projectOf(schema, files, ...sources) {
  const T = { schema: "t.json", sources: sources.length > 0 ? sources : ["t/*.json"] };
  const inFolder = Object.entries(files).map(([name, value]) => [`t/${name}.json`, value]);
  return new TestProject({
    "bake.json": { types: { T }, generate },
    "t.json": schema,
    ...Object.fromEntries(inFolder),
  });
}

/** The files in `good` must bake and pass the copy. The values in `bad` must fail it. */
async function expectCopy(schema, { good, bad, source, copy = "T" }) {
  const project = projectOf(schema, good, { files: "t/*.json", ...source });
  await project.load();
  const check = checker(project, copy);
  for (const [name, value] of Object.entries(good)) expect(check(value), name).toEqual([]);
  expect(bad.filter((value) => check(value).length === 0)).toEqual([]);
  return project;
}

test("a copy allows directives and operators at any depth, and requires fields only where none is inherited", async () => {
  const bite = object({ damage: integer, range: { ...integer, minimum: 1 } }, { required: ["damage"] });
  const drops = list(object({ item: string }, { required: ["item"] }));
  const base = { name: "a", hp: 5, speed: 1, tags: ["x"], bite: { damage: 1, range: 2 }, drops: [] };
  await expectCopy(object({ ...unit.properties, bite, drops }, { required: ["name"] }), {
    good: {
      base: { $schema: "../editor/T.schema.json", ...base },
      template: { $abstract: true, hp: { $mul: 1.5 } },
      child: { $extends: ["base", "template"], speed: { $unset: true }, bite: { range: { $add: -1 } } },
      lists: { $extends: "base", tags: { $remove: ["x"], $add: "y" }, drops: { $add: [{ item: "fang" }] } },
      anew: { $extends: "base", bite: { $replace: { damage: 2 }, range: 3 } },
    },
    bad: [
      { hp: 1 },
      { name: "a", bite: { range: 1 } },
      ...[
        { hp: "many" },
        { hp: 1.5 },
        { size: "huge" },
        { hq: 1 },
        { $extends: true },
        { hp: {} },
        { hp: { $add: "1" } },
        { hp: { $ad: 1 } },
        { hp: { $remove: [1] } },
        { name: { $mul: 2 } },
        { tags: { $add: [1] } },
        { bite: { range: 0 } },
        { bite: { rang: 1 } },
        { bite: { $extends: "base" } },
        { bite: { $replace: { damage: "x" } } },
        { drops: [{}] },
      ].map((fault) => ({ $extends: "base", ...fault })),
    ],
  });
});

test("items may be partial in a list that merges by a field", async () => {
  const part = object({ type: string, size: integer, mass: integer }, { required: ["type", "size"] });
  const parts = { ...machine.properties.parts, items: part, minItems: 1 };
  await expectCopy(object({ parts }), {
    good: {
      base: { parts: ["lid", "cog"].map((type) => ({ type, size: 1 })) },
      child: { $extends: "base", parts: [{ type: "lid", mass: 2 }] },
      same: { $extends: "base", parts: [] },
      fewer: { $extends: "base", parts: { $remove: ["lid"], $add: [{ type: "cog", size: { $mul: 2 } }] } },
    },
    bad: [{ parts: [{ type: "lid" }] }, { parts: [] }, { $extends: "base", parts: [{ type: 1 }] }],
  });
});

test("a source's own directives, ignored names, and fields' other names pass", async () => {
  const fields = {
    hp: { ...integer, "x-name": "hit.points", "x-was": ["life"] },
    size: { enum: ["small"], "x-was-members": { tiny: "small" } },
    odds: { type: "object", patternProperties: { ".": integer }, propertyNames: { pattern: "^[a-z]+$" } },
  };
  await expectCopy(object(fields, { required: ["hp"], patternProperties: { "^[A-Z]": integer } }), {
    source: { extends: "Parent", abstract: "Template", alias: "Name", ignore: ["//*", "my-note"] },
    good: {
      a: { Name: "first", "hit.points": 1, Extra: 1, "// why": [], odds: { day: 1, "//": "text", "my-note": "" } },
      b: { life: 1, size: "tiny" },
      c: { hp: 1 },
      d: { Parent: "first" },
      e: { Template: "e" },
    },
    bad: [
      {},
      { $extends: "a", hp: 1 },
      { life: "x" },
      { "hit-points": 1 },
      { hp: 1, Extra: "x" },
      { hp: 1, odds: { day: "x" } },
      { hp: 1, odds: { Day: 1 } },
    ],
  });
});

test("a copy holds what other files define, with its help, through allOf, choices and recursion", async () => {
  const effect = {
    oneOf: [variant("heal", { by: integer }), variant("all", { of: list({ $ref: "#/$defs/effect" }) })],
  };
  const size = { description: "How large.", enum: ["small", "large"], default: "small" };
  const schema = { allOf: [{ $ref: "more.json" }], properties: { hp: integer }, unevaluatedProperties: false };
  const heal = { kind: "heal", by: 1 };
  const good = { a: { effect: heal }, b: { $extends: "a", hp: 1, effect: { by: 2 } } };
  const project = projectOf(schema, good).write({
    "more.json": { properties: { size, effect: { $ref: "#/$defs/effect" } }, $defs: { effect } },
  });
  await project.load();
  const check = checker(project, "T");
  const nested = (inner) => ({ effect: { kind: "all", of: [{ kind: "all", of: [inner] }] } });
  expect([good.a, good.b, nested(heal)].flatMap(check)).toEqual([]);
  for (const bad of [{ hq: 1 }, { size: "huge" }, nested({ by: 1 }), nested({ kind: "heal", of: [] })])
    expect(check(bad)).not.toEqual([]);
  const { definitions } = JSON.parse(project.read("editor/T.schema.json"));
  expect(definitions.partialRecord.properties.size).toMatchObject({ description: "How large.", default: "small" });
});

test("a file's copy follows records and where", async () => {
  const techs = [null, { id: "a", kind: "x", hp: 1 }, { id: "b", kind: "y", other: 1 }];
  await expectCopy(object({ id: string, kind: string, hp: integer }), {
    source: { records: "/*/techs/*", key: "id", where: { kind: "x" }, ignore: ["_*"] },
    copy: "T.file",
    good: { a: { $schema: "", early: { cost: 1, techs }, _old: { techs: [{ kind: "x", hp: "" }] } } },
    bad: [[{ techs: [{ kind: "x", hp: "x" }] }], { early: { techs: { a: { kind: "x", hq: 1 } } } }],
  });
});

test("each layout of files has a copy, and no field is required of a type that overlays patch", async () => {
  const sources = [
    { files: "t/a.json", records: "/*" },
    { files: "t/b.json", records: "/patches/*", overlay: true },
  ];
  const files = { a: { orc: { hp: 1 } }, b: { patches: { orc: { name: "Orc" } } } };
  const project = projectOf({ ...unit, required: ["name", "hp"] }, files, ...sources);
  await project.load();
  expect([checker(project, "T.file")(files.a), checker(project, "T.file2")(files.b)]).toEqual([[], []]);
  expect(checker(project, "T.file2")({ patches: { orc: { hp: "x" } } })).not.toEqual([]);
});

test("copies are written only when they change, are never sources, and go with their type", async () => {
  const types = (name) => ({ [name]: { schema: "t.json", sources: ["data/**/*.json"] } });
  const configure = (name) => ({ "bake.json": { types: types(name), generate: { schemas: "data/editor" } } });
  const project = new TestProject({ ...configure("T"), "t.json": unit, "data/a.json": { hp: 1 } });
  const copy = "data/editor/T.schema.json";
  await project.load();
  const { ino } = statSync(project.path(copy));
  expect(await project.write({ "data/a.json": { hp: 2 } }).baked()).toEqual({ a: { hp: 2 } });
  expect(statSync(project.path(copy)).ino).toBe(ino);
  await project.remove(copy).load();
  await project.write({ "t.json": object({ hp: integer, mana: integer }) }).load();
  expect(project.read(copy)).toContain("mana");

  project.write({ "data/editor/Mine.schema.json": project.read(copy), "data/editor/notes.txt": "mine" });
  await project.write(configure("../U")).load();
  const own = ["Mine.schema.json", "notes.txt"];
  expect(filesBelow(project.path("data/editor"))).toEqual(["+2e++2e++2f+U.schema.json", ...own]);
  clean(project.dir);
  expect(filesBelow(project.path("data/editor"))).toEqual(own);
});

test("a copy replaces neither a user's file nor a schema", async () => {
  const project = projectOf(unit, { a: {} }).write({ "editor/T.schema.json": unit });
  await expect(project.build()).rejects.toThrow("editor/T.schema.json was not generated by bake");
  project.write({ "t.json": { $ref: "editor/T.schema.json" } });
  await expect(project.build()).rejects.toThrow("would replace the schema editor/T.schema.json");
  expect(JSON.parse(project.read("editor/T.schema.json"))).toEqual(unit);
});

test("the sample's JSON passes, and a target neither writes nor removes a copy", async () => {
  const project = sample();
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), generate } });
  expect((await project.build({ target: "client" })).ok).toBe(true);
  expect(project.has("editor")).toBe(false);
  await project.load();
  const written = project.snapshot("editor");
  await project.build({ target: "server" });
  expect(project.snapshot("editor")).toEqual(written);
  expectPasses(project, "Level", "content/levels");
  expectPasses(project, "Sound.file", "content/sounds");
});

function expectPasses(project, copy, folder, extension = ".json") {
  const check = checker(project, copy);
  const files = filesBelow(project.path(folder)).filter((file) => file.endsWith(extension));
  expect(files.length).toBeGreaterThan(0);
  for (const file of files) expect(check(parse(project.read(`${folder}/${file}`))), file).toEqual([]);
  return check;
}

testWith(["corpora"], "glTF's samples pass the copy of its makers' schemas", async () => {
  const Scene = { schema: "schema/glTF.schema.json", sources: [{ files: "samples/**/*.gltf", format: "json" }] };
  const project = new TestProject({ "bake.json": { types: { Scene }, generate } });
  await project.copy(join(TOOLS.corpora, "gltf"), ".").load();
  const check = expectPasses(project, "Scene", "samples", ".gltf");
  expect(check({ asset: { version: "2.0" }, nodes: [{ scale: [1, 1, "x"] }] })).not.toEqual([]);
});

testWith(["corpora"], "each value that the JSON Schema test suite calls valid passes its copy", async () => {
  const folder = join(TOOLS.corpora, "json-schema-test-suite/tests/draft2020-12");
  const groups = readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")))
    .filter((group) => !/localhost:1234|"\$ref":"https?:\/\/json-schema.org/.test(JSON.stringify(group.schema)));
  const types = groups.map((_, g) => [`G${g}`, { schema: `s${g}.json`, sources: ["none/*.json"] }]);
  const project = new TestProject({ "bake.json": { types: Object.fromEntries(types), generate } });
  await project.write(Object.fromEntries(groups.map(({ schema }, g) => [`s${g}.json`, schema]))).load();
  const ajv = new Ajv({ strict: false, ownProperties: true, code: { optimize: false } });
  const refused = groups.flatMap(({ description, tests }, g) => {
    const validate = ajv.compile(JSON.parse(project.read(`editor/G${g}.schema.json`)));
    return tests.filter(({ valid, data }) => valid && !validate(data)).map((t) => `${description}: ${t.description}`);
  });
  expect(refused).toEqual([]);
});
