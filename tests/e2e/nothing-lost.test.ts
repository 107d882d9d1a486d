// Each value in a real game's files is in the build, or a diagnostic names its file.
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadContent } from "../../src/runtime/loader/node.js";
import { BAKE, filesBelow, PACKAGE, TestProject } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";
import { iniValues, missingValues, writtenValues } from "../support/written-values.js";

const must = (project, ...words) => project.must(process.execPath, BAKE, ...words);

/** The baked assets of each source file. A file with an error is taken out first, since it would stop the build. */
async function assetsByFile(project) {
  const { diagnostics } = JSON.parse(project.bake("build", "--json").stdout);
  const refused = diagnostics.filter(({ severity }) => severity === "error").map(({ file }) => file);
  if (refused.length > 0) must(project.remove(...refused), "build");
  const content = await loadContent(project.path("build"));
  const byFile = new Map();
  for (const { type, key, file } of JSON.parse(must(project, "ls", "--json"))) {
    // An empty record leaves its key as its only trace.
    const asset = content.get(type, key);
    const traces = Object.keys(asset).length === 0 ? [asset, { [key]: {} }] : [asset];
    if (!byFile.get(file)?.push(...traces)) byFile.set(file, traces);
  }
  return { byFile, refused };
}

async function audit(project, prepare = (text) => text, isValue = (_) => true) {
  let seen = 0;
  const missing = [];
  const { byFile, refused } = await assetsByFile(project);
  for (const [file, assets] of byFile) {
    const written = writtenValues(file, prepare(project.read(file).replace(/^\ufeff/, ""))).filter(isValue);
    seen += written.length;
    missing.push(...missingValues(written, assets).map((value) => `${file} ${JSON.stringify(value)}`));
  }
  return { seen, missing, refused };
}

test("the audit notices a value that is changed, misplaced or lost", () => {
  const written = writtenValues("a.xml", '<u a="1" b="x, y" c="2" d="3"><e>4</e><e>4</e><flag/></u>');
  expect(missingValues(written, [{ a: 1, b: ["x", "y"], c: 2, d: 3, e: [4, 4], flag: true }])).toEqual([]);
  const missing = missingValues(written, [{ a: 10, b: ["x"], c: 3, d: 2, e: 4 }]);
  expect(missing.map(({ text }) => text)).toEqual(["1", "x, y", "2", "3", "4", ""]);
});

/**
 * For each game: the least number of values that must be seen, so that it cannot pass by being left out; some of the
 * types that its programmers would expect; and the names of its directives, which are no values.
 */
const CORPORA = {
  "0ad-0abc/data": [3_900, { Technology: 109, Aura: 31, Civ: 14 }],
  gltf: [980, { Gltf: 63 }],
  "json-schema-test-suite": [12_600, {}],
  medpod: [480, { ThingDef: 7, JobDef: 3, WorkGiverDef: 6 }, ["Name", "ParentName", "Abstract"]],
  "minecraft-data": [189_000, { Block1_21_4: 1095, Item1_8: 336 }],
  "ss14-sprites": [540, { ToolMeta: 39 }],
  tiled: [4_000, { Map: 22, Tileset: 5 }],
  tmw: [54_000, { Item: 1159, Monster: 233, Npc: 260 }, ["inherit"]],
  "unciv-base": [3_700, { Building: 120, Era: 9 }],
  vcmi: [38_000, { Creature: 150, Hero: 169, Spell: 104, Artifact: 144 }],
  "warzone-ini": [92_000, { BaseWeapon: 92, MpWeapon: 123, Struct: 36 }],
};

for (const [name, [least, counts, directives = []]] of Object.entries(CORPORA)) {
  testWith(["corpora"], `${name} is adopted, and loses no value`, async () => {
    const project = new TestProject().copy(join(TOOLS.corpora, name), "data");
    const said = must(project, "init");
    const types = Array.from(said.matchAll(/^ {2}(\w+) +([\d,]+) asset/gm), ([, type, n]) => [
      type,
      Number(n.replace(",", "")),
    ]);
    expect(Object.fromEntries(types)).toMatchObject(counts);
    project.bake("infer");
    // glTF's own schemas fill an empty object with defaults.
    const isValue = ({ names, literal }) => !directives.includes(names[0]) && !(name === "gltf" && literal === "{}");
    const { seen, missing, refused } = await audit(project, undefined, isValue);
    expect(refused).toEqual([]);
    const unbaked = said.match(/(?<=is not baked: at .*)data\/[^:]+/g) ?? [];
    expect([...new Set(missing.map((each) => each.split(" ")[0]))].sort()).toEqual([...new Set(unbaked)].sort());
    expect(missing).toHaveLength(name === "tmw" ? 10 : 0);
    expect(seen).toBeGreaterThanOrEqual(least);
  });
}

testWith(["corpora"], "flare's items lose no value", async () => {
  const project = new TestProject()
    .copy(join(PACKAGE, "examples/flare"), ".")
    .copy(join(TOOLS.corpora, "flare"), "mods");
  must(project, "infer", "--force");
  const items = new Map(
    [...(await assetsByFile(project)).byFile.values()].flat().map((item) => [String(item.id), item]),
  );
  const folder = "mods/empyrean_campaign/items";
  const sections = filesBelow(project.path(folder))
    .filter((file) => file === "items.txt" || file.startsWith("categories/"))
    .flatMap((file) =>
      project
        .read(`${folder}/${file}`)
        .split(/^\[item\]/m)
        .slice(1)
        .map(iniValues),
    );
  expect(sections).toHaveLength(items.size);
  const itemOf = (values) => items.get(values.find(({ names }) => names[0] === "id").text);
  const missing = sections.flatMap((values) => missingValues(values, [itemOf(values)]));
  const { diagnostics } = JSON.parse(must(project, "build", "--json"));
  const named = diagnostics.map(({ file, line }) => project.read(file).split(/\r?\n/)[line - 1]);
  expect(missing.filter(({ names, text }) => !named.includes(`${names[0]}=${text}`))).toEqual([]);
});

testWith(["corpora"], "0 A.D.'s templates lose no value as they inherit", async () => {
  const project = new TestProject().copy(join(PACKAGE, "examples/0ad"), ".");
  must(project.copy(join(TOOLS.corpora, "0ad-0abc/templates"), "templates"), "infer");
  // These say how a template changes its parent, and are no values of its own.
  const withoutOperators = (text) =>
    text
      .replace(/<(\w+)[^<>]* op="\w+"[^<>]*>[^<]*<\/\1>|<[\w.]+ disable=""\s*\/>| (parent|replace)="[^"]*"/g, "")
      .replace(/ datatype="tokens"([^<]*)/g, (_, tokens) => tokens.replace(/(?<=[\s>])-\S+/g, ""));
  const { seen, missing } = await audit(project, withoutOperators, (value) => value.text !== "");
  const { diagnostics } = JSON.parse(must(project, "build", "--json"));
  expect(diagnostics).toMatchObject([{ message: "<Actor> is given twice" }]);
  expect(missing).toEqual([expect.stringContaining(`${diagnostics[0].file} {"names":["Actor`)]);
  expect(seen).toBeGreaterThan(10_000);
});
