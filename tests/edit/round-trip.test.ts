// Exporting and importing changes no byte, and every value comes back the same.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportType, spreadsheetOf } from "../../src/analysis/export/export.js";
import { TableImport } from "../../src/edit/import/import.js";
import { toJson } from "../../src/formats/json/write.js";
import { comparisonText } from "../../src/repo/equality.js";
import { oneType, sample, TestProject } from "../support/project.js";
import { asWritten, randomAssets, seeded } from "../support/random-types.js";
import { exportTo, importFrom } from "../support/round-trip.js";
import { boolean, integer, list, map, number, object, string } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";

/** Returns the number of rows that went each way. */
async function expectNoChange(project) {
  const workspace = await project.workspace();
  let count = 0;
  for (const type of workspace.project.setup.types.keys())
    for (const file of ["x.csv", "x.xlsx"]) {
      const spreadsheet = await spreadsheetOf(file);
      const { bytes, rows } = exportType(workspace.project, type, spreadsheet);
      const table = new TableImport(type, file, bytes, spreadsheet);
      expect([await workspace.preview([table.edit]), table.warnings, table.summaryLines]).toEqual([[], [], []]);
      count += rows;
    }
  return count / 2;
}

/** Imports a table as if it had no snapshot, so that every cell that differs is applied. */
async function overwrite(project, file, bytes) {
  const spreadsheet = await spreadsheetOf(file);
  const read = (...parts) => ({ ...spreadsheet.read(...parts), snapshot: undefined });
  const table = new TableImport("T", file, bytes, { ...spreadsheet, read });
  await (await project.workspace()).apply([table.edit]);
  return table.warnings;
}

async function valuesOf(project) {
  const { assets, catalogs } = (await project.workspace()).project;
  const catalog = catalogs.get("T");
  return catalog.assetKeys().map((key) => [key, comparisonText(assets.finishedValue("T", catalog.get(key)))]);
}

test("the sample changes no byte", async () => expect(await expectNoChange(sample())).toBeGreaterThan(20));

test("values that break their schema, or of which it says nothing, change no byte", async () => {
  const schema = object({ text: string, count: integer, bare: { type: "object" } });
  const files = {
    "a.json": { text: false, count: "5", bare: { flag: false, items: [{ a: 1 }] }, extra: 1 },
    "b.json": { text: 1.5, count: { a: [] } },
  };
  expect(await expectNoChange(oneType(schema, files))).toBe(2);
});

testWith(["corpora"], "real games' JSON, XML and INI change no byte", async () => {
  const type = (schema, source) => ({ schema, sources: [source] });
  const types = {
    Scene: type("schema/glTF.schema.json", { files: "samples/**/*.gltf", format: "json" }),
    Monster: type("any.json", { files: join(TOOLS.corpora, "tmw/monsters.xml"), records: "/monster", key: "id" }),
    Weapon: type("any.json", { files: join(TOOLS.corpora, "warzone-ini/mp/stats/weapons.ini"), records: "/*" }),
  };
  const project = new TestProject({ "bake.json": { types }, "any.json": {} }).copy(join(TOOLS.corpora, "gltf"), ".");
  expect(await expectNoChange(project)).toBe(63 + 233 + 123);
});

test("a member that one branch of a choice leaves open comes back as any value", async () => {
  const schema = { anyOf: [map(string), { type: "object", properties: { id: integer } }] };
  const [from, to] = [oneType(schema, { "a.json": { x: null, y: [], z: "5" } }), oneType(schema, { "a.json": {} })];
  await overwrite(to, "x.csv", (await exportTo(from, "x.csv")).bytes);
  expect(await to.baked()).toEqual({ a: { x: null, y: [], z: "5" } });
});

test("a table of one project gives another the same values", async () => {
  const fileOf = (values) => ({
    "a.json": toJson(Object.fromEntries(values.map((value, i) => [`k${i}`, asWritten(value)]))),
  });
  await fc.assert(
    fc.asyncProperty(randomAssets, fc.constantFrom("x.csv", "x.tsv", "x.xlsx"), async ({ schema, values }, file) => {
      const from = oneType(schema, fileOf(values), { records: "/*" });
      // The other project's values are among the first one's, since what has no column is left alone. It lacks one asset.
      const to = oneType(schema, fileOf(values.length > 1 ? values.slice(1) : values), { records: "/*" });
      const warnings = await overwrite(to, file, (await exportTo(from, file)).bytes);
      fc.pre(warnings.length === 0);
      expect(await valuesOf(to)).toEqual(await valuesOf(from));
    }),
    seeded(15),
  );
});

const TEXTS = [
  "",
  " a",
  "a ",
  "007",
  "1e3",
  "1,5",
  "1.50",
  "2024-01-02",
  "12:30",
  "MAR1",
  "true",
  "null",
  "50%",
  "-",
  "-5",
  "=1+1",
  "@a",
  "'a",
  '"a"',
  '"',
  "a\nb",
  "a\r\nb",
  "\n",
  "a\tb",
  "\0\x1b\x7f\x85",
  "_x000D_",
  "[a]",
  "{",
  "a,b",
  "a;b",
  "#N/A",
  "<b>&amp;",
  "a  b",
  "…",
  "Grå 名前 😀",
];
const AWKWARD = {
  schema: object({
    text: string,
    maybe: { type: ["string", "null"] },
    any: {},
    texts: list(string),
    names: map(string),
    wide: { ...integer, format: "int64" },
    float: { ...number, format: "float" },
    number,
    numbers: list(number),
    flag: boolean,
  }),
  records: Object.fromEntries([
    ...TEXTS.map((text, i) => [
      `t${i}`,
      { text, maybe: text, any: text, texts: [text, text], names: { [text]: text } },
    ]),
    ...["007", "1e3", "true", "=a", "12", "123456789012345678"].map((key) => [key, { texts: [], maybe: null }]),
    ...[-5, 0.1, 1e-7, 1e21, 123456789012, 0.1 + 0.2, -1 / 3].map((value, i) => [
      `n${i}`,
      { any: value, number: value, numbers: [value, 1] },
    ]),
    ["wide", { wide: -(2n ** 63n) + 1n, float: 0.1, flag: true, any: false, names: {} }],
  ]),
};
const awkwardProject = (records = AWKWARD.records) =>
  oneType(AWKWARD.schema, { "a.json": toJson(records) }, { records: "/*" });

test.each(["x.csv", "x.tsv", "x.xlsx"])("awkward values come back from %s", async (file) => {
  const [from, to] = [awkwardProject(), awkwardProject({ t0: { text: "old", flag: false } })];
  expect(await overwrite(to, file, (await exportTo(from, file)).bytes)).toEqual([]);
  expect(await to.baked()).toEqual(await from.baked());
});

testWith(["libreoffice"], "what LibreOffice saves of an export changes nothing", async () => {
  const project = awkwardProject();
  await exportTo(project, "book.xlsx");
  await exportTo(project, "text.csv");
  const convert = (format, file, ...more) =>
    project.must(
      TOOLS.libreoffice,
      `-env:UserInstallation=${pathToFileURL(project.path("profile"))}`,
      "--headless",
      ...more,
      "--convert-to",
      format,
      "--outdir",
      "saved",
      file,
    );
  convert("xlsx", "book.xlsx");
  // These options read UTF-8 as the dialog does by default, with numbers, dates and formulas detected.
  convert("csv:Text - txt - csv (StarCalc):44,34,76", "text.csv", "--infilter=CSV:44,34,76,1,,1033,false,true");
  const { files, diagnostics } = await importFrom(project, "saved/text.csv");
  expect([files, diagnostics.filter(({ message }) => !/makes of -?0\.3/.test(message))]).toEqual([[], []]);
  // The snapshot has survived if a later edit is not undone.
  project.write({ "t/a.json": project.read("t/a.json").replace('"flag": true', '"flag": false') });
  expect(await importFrom(project, "saved/book.xlsx")).toMatchObject({ files: [], faults: [] });
});
