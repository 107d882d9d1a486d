// Property tests of three promises: a build is lossless, means the same in every format, and is deterministic.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../src/formats/json/write.js";
import { oneType } from "../support/project.js";
import { tableRows, withoutEmpties, writeCsv } from "../support/random-csv.js";
import { chooser, SAVES, textType, WRITERS } from "../support/random-text.js";
import { asWritten, randomAssets, seeded } from "../support/random-types.js";

const filesOf = (values) => Object.fromEntries(values.map((value, i) => [`${i}.json`, toJson(asWritten(value))]));

import { workbook } from "../support/workbooks.js";

test("lossless: whatever a schema accepts bakes, and loads back equal", async () => {
  const property = fc.asyncProperty(randomAssets, async ({ schema, values }) => {
    const loaded = Object.values(await oneType(schema, filesOf(values)).baked());
    // Vitest's own equality trips over a member called `constructor`.
    expect(isDeepStrictEqual(loaded, values), toJson(loaded)).toBe(true);
  });
  await fc.assert(property, seeded(120));
});

test("one meaning: INI, XML, JSON and YAML, however written and saved, bake to the same bytes", async () => {
  const assets = textType.chain(({ schema, value }) => value.map((asset) => ({ schema, asset })));
  const property = fc.asyncProperty(assets, chooser, async ({ schema, asset }, choose) => {
    const outputs = [];
    for (const [format, write] of Object.entries(WRITERS)) {
      const project = oneType(schema, { [`a.${format}`]: SAVES[choose(SAVES.length)](write(asset, choose)) });
      expect(await project.baked(), write(asset)).toEqual({ a: asset });
      outputs.push(project.snapshot());
    }
    expect(outputs).toEqual(outputs.map(() => outputs[0]));
  });
  await fc.assert(property, seeded(100));
});

test("one meaning: CSV and XLSX, in any layout, bake to the same bytes as JSON", async () => {
  const assets = textType.chain(({ schema, value }) => value.map((asset) => ({ schema, asset })));
  const property = fc.asyncProperty(assets, chooser, async ({ schema, asset: whole }, choose) => {
    const asset = withoutEmpties({ id: "k", ...whole });
    const keyed = { ...schema, properties: { id: { type: "string" }, ...schema.properties } };
    const text = writeCsv(asset, choose);
    const table = oneType(keyed, { "a.csv": SAVES[choose(SAVES.length)](text) });
    expect(await table.baked(), text).toEqual({ k: asset });
    const json = oneType(keyed, { "k.json": asset });
    await json.load();
    expect(table.snapshot()).toEqual(json.snapshot());
    const rows = tableRows(asset, choose, (value) => value);
    const book = oneType(keyed, { "a.xlsx": workbook({ Sheet: rows }) });
    expect(await book.baked(), JSON.stringify(rows)).toEqual({ k: asset });
    expect(book.snapshot()).toEqual(json.snapshot());
  });
  await fc.assert(property, seeded(50));
});

test("deterministic: folder, order of records, cache and an existing lock change nothing", async () => {
  const property = fc.asyncProperty(randomAssets, async ({ schema, values }) => {
    const members = values.map((value, i) => `"k${i}": ${toJson(asWritten(value))}`);
    const first = oneType(schema, { "a.json": `{${members}}` }, { records: "/*" });
    const apart = Object.fromEntries(members.map((member, i) => [`${9 - i}/b.json`, `{\r\n${member}\r\n}`]));
    const second = oneType(schema, apart, { records: "/*" });
    await Promise.all([first.load(), second.load()]);
    const output = first.snapshot();
    expect(second.snapshot()).toEqual(output);
    expect(second.read("bake.lock")).toBe(first.read("bake.lock"));
    expect((await first.remove(".bake", "build").build({ frozen: true })).ok).toBe(true);
    expect(first.snapshot()).toEqual(output);
  });
  await fc.assert(property, seeded(60));
});
