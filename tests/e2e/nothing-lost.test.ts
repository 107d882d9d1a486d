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
    if (!byFile.get(file)?.push(content.get(type, key))) byFile.set(file, [content.get(type, key)]);
  }
  return byFile;
}

async function audit(project, prepare = (text) => text, isValue = (_) => true) {
  let seen = 0;
  const missing = [];
  for (const [file, assets] of await assetsByFile(project)) {
    const written = writtenValues(file, prepare(project.read(file).replace(/^\ufeff/, ""))).filter(isValue);
    seen += written.length;
    missing.push(...missingValues(written, assets).map((value) => `${file} ${JSON.stringify(value)}`));
  }
  return { seen, missing };
}

test("the audit notices a value that is changed, misplaced or lost", () => {
  const written = writtenValues("a.xml", '<u a="1" b="x, y" c="2" d="3"><e>4</e><e>4</e><flag/></u>');
  expect(missingValues(written, [{ a: 1, b: ["x", "y"], c: 2, d: 3, e: [4, 4], flag: true }])).toEqual([]);
  const missing = missingValues(written, [{ a: 10, b: ["x"], c: 3, d: 2, e: 4 }]);
  expect(missing.map(({ text }) => text)).toEqual(["1", "x, y", "2", "3", "4", ""]);
});

/** The least number of values that must be seen in each, so that a game cannot pass by being left out. */
const CORPORA = {
  "0ad-0abc/data": 3_900,
  gltf: 1_000,
  "json-schema-test-suite": 12_600,
  medpod: 490,
  "minecraft-data": 189_000,
  "ss14-sprites": 540,
  tiled: 4_000,
  tmw: 54_000,
  "unciv-base": 3_700,
  vcmi: 38_000,
  "warzone-ini": 92_000,
};

for (const [name, least] of Object.entries(CORPORA)) {
  testWith(["corpora"], `${name} loses no value`, async () => {
    const project = new TestProject().copy(join(TOOLS.corpora, name), "data");
    // Minecraft's translations are refused as a table of more than 8,000 fields.
    project.remove(...filesBelow(project.dir).filter((file) => file.endsWith("/language.json")));
    must(project, "init");
    project.bake("infer");
    const { seen, missing } = await audit(project);
    expect(missing).toEqual([]);
    expect(seen).toBeGreaterThanOrEqual(least);
  });
}

testWith(["corpora"], "flare's items lose no value", async () => {
  const project = new TestProject()
    .copy(join(PACKAGE, "examples/flare"), ".")
    .copy(join(TOOLS.corpora, "flare"), "mods");
  must(project, "infer");
  const items = new Map([...(await assetsByFile(project)).values()].flat().map((item) => [String(item.id), item]));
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
