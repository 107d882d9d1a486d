// Other people's files, under their makers' schemas. GAMEBAKE_CORPORA names the folder: see docs/development.md.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { parse } from "yaml";
import { toJson } from "../../src/formats/json/write.js";
import { filesBelow, oneType, PACKAGE, TestProject } from "../support/project.js";
import { boolean, integer, list, map, object, string } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";

const corpus = (path) => join(TOOLS.corpora, path);

testWith(["corpora"], "minecraft-data loads back equal", async () => {
  const names = [
    "items",
    "blocks",
    "entities",
    "biomes",
    "foods",
    "enchantments",
    "effects",
    "recipes",
    "blockCollisionShapes",
  ];
  const types = names.map((name) => [name, { schema: `schemas/${name}_schema.json`, sources: [`data/${name}.json`] }]);
  const project = new TestProject({ "bake.json": { types: Object.fromEntries(types) } });
  const content = await project
    .copy(corpus("minecraft-data/schemas"), "schemas")
    .copy(corpus("minecraft-data/data/pc/1.21.4"), "data")
    .load();
  expect(
    names.filter((name) => !isDeepStrictEqual(content.get(name, name), JSON.parse(project.read(`data/${name}.json`)))),
  ).toEqual([]);
});

testWith(["corpora"], "glTF keeps all that is written, and gains its defaults", async () => {
  const types = {
    Scene: { schema: "schema/glTF.schema.json", sources: [{ files: "samples/**/*.gltf", format: "json" }] },
  };
  const project = new TestProject({ "bake.json": { types } }).copy(corpus("gltf"), ".");
  const scenes = await project.baked("Scene");
  const files = filesBelow(project.path("samples")).filter((file) => file.endsWith(".gltf"));
  expect(files).toHaveLength(63);
  for (const file of files)
    expect(scenes[file.slice(0, -5)]).toMatchObject(JSON.parse(project.read(`samples/${file}`)));
  expect(
    Object.values(scenes)
      .flatMap((scene) => scene.nodes ?? [])
      .every((node) => node.scale.length === 3),
  ).toBe(true);
});

testWith(["corpora"], "Warzone 2100's INI", async () => {
  const schema = object({ damage: integer, fireOnMove: boolean }, { additionalProperties: string });
  const files = { "weapons.ini": readFileSync(corpus("warzone-ini/mp/stats/weapons.ini")) };
  const weapons = Object.values(await oneType(schema, files, { records: "/*" }).baked());
  expect([weapons.length, weapons.reduce((sum, { damage }) => sum + damage, 0)]).toEqual([123, 34121]);
});

testWith(["corpora"], "The Mana World's XML", async () => {
  const sound = list(object({ event: string, file: { ...string, "x-xml": "text" } }));
  const fields = { id: integer, sprite: list(string), particlefx: list(string), sound, attack: list(map(string)) };
  const files = { "monsters.xml": readFileSync(corpus("tmw/monsters.xml")) };
  const monsters = await oneType(object(fields, { additionalProperties: string }), files, {
    records: "/monster",
    key: "id",
  }).baked();
  expect([
    Object.keys(monsters).length,
    Object.values(monsters).flatMap((monster) => monster.sound ?? []).length,
  ]).toEqual([233, 859]);
});

testWith(
  ["corpora"],
  "Space Station 14's entities bake with their parents, as another reader merges them",
  async () => {
    const project = new TestProject().copy(join(PACKAGE, "examples/ss14"), ".");
    const entities = await project.copy(corpus("ss14-yaml/Resources"), "Resources").baked("Entity");
    const written = filesBelow(project.path("Resources"))
      .flatMap((file) => parse(project.read(`Resources/${file}`).replace(/^\ufeff/, ""), { logLevel: "silent" }) ?? [])
      .filter(({ type }) => type === "entity");
    const byId = new Map(written.map((entity) => [entity.id, entity]));
    const lineOf = (entity) => (entity ? [...lineOf(byId.get(entity.parent)), entity] : []);
    const summary = (line) => {
      const components = line.flatMap((entity) => entity.components ?? []);
      const sprite = components.findLast(({ type, sprite }) => type === "Sprite" && sprite)?.sprite;
      return [
        line.findLast(({ name }) => name !== undefined)?.name,
        [...new Set(components.map(({ type }) => type))],
        sprite,
      ];
    };
    const assets = written.filter((entity) => !entity.abstract);
    expect([assets.length, Object.keys(entities).length]).toEqual([2484, 2484]);
    expect(assets.map(({ id }) => summary([entities[id]]))).toEqual(assets.map((entity) => summary(lineOf(entity))));
    expect(entities.Crowbar.components.filter(({ type }) => type === "Item")).toHaveLength(1);
  },
);

const DRAFTS = {
  draft4: "http://json-schema.org/draft-04/schema#",
  draft7: "http://json-schema.org/draft-07/schema#",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};
/** Where ajv's idea of what is evaluated is not the standard's. docs/schemas.md states the limit. */
const KNOWN_WRONG = {
  draft4: [],
  draft7: [],
  "draft2020-12": [
    "unevaluatedItems with nested items",
    "unevaluatedItems depends on adjacent contains",
    "unevaluatedItems depends on multiple nested contains",
    "unevaluatedItems and contains interact to control item dependency relationship",
    "unevaluatedItems with minContains = 0",
    "unevaluatedItems can see annotations from if without then and else",
    "unevaluatedProperties with if/then/else, then not defined",
    "unevaluatedProperties can see annotations from if without then and else",
  ],
};

for (const [draft, $schema] of Object.entries(DRAFTS)) {
  testWith(["corpora"], `the JSON Schema test suite, ${draft}`, async () => {
    const folder = corpus(`json-schema-test-suite/tests/${draft}`);
    const groups = readdirSync(folder)
      .filter((file) => file.endsWith(".json"))
      .flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")))
      .filter((group) => !JSON.stringify(group.schema).includes("localhost:1234"));
    const project = new TestProject();
    const writeTests = (isChosen) => {
      const types = groups.map(({ schema, tests }, g) => {
        const lines = tests.map((each, t) => (isChosen(g, t) ? `"${t}": ${JSON.stringify(each.data)},` : ""));
        const text = JSON.stringify(typeof schema === "object" ? { $schema, ...schema } : schema);
        project.write({ [`s${g}.json`]: text, [`d${g}.json`]: `{\n${lines.join("\n")}\n}` });
        return [`G${g}`, { schema: `s${g}.json`, sources: [{ files: `d${g}.json`, records: "/*" }] }];
      });
      return project.write({ "bake.json": { types: Object.fromEntries(types) } });
    };
    const errors = (await writeTests(() => true).build({ checkOnly: true })).diagnostics.filter(
      (d) => d.severity === "error",
    );
    const isAccepted = (g, t) => !errors.some(({ file, line }) => file === `d${g}.json` && line === t + 2);
    const content = await writeTests(isAccepted).load();
    const wrong = groups.filter(({ schema, tests }, g) =>
      tests.some(({ valid, data }, t) => {
        if (isAccepted(g, t) !== valid) return true;
        const gainsDefaults = /"default"|"\$ref":"https?:\/\/json-schema.org/.test(JSON.stringify(schema));
        return (
          valid &&
          !gainsDefaults &&
          !isDeepStrictEqual(JSON.parse(toJson(content.get(`G${g}`, `${t}`))), JSON.parse(JSON.stringify(data)))
        );
      }),
    );
    expect(wrong.map(({ description }) => description)).toEqual(KNOWN_WRONG[draft]);
  });
}
