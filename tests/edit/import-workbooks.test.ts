// A workbook remembers what was exported, so an import applies only what the designer changed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { oneType, PACKAGE, TestProject } from "../support/project.js";
import { changeWorkbook, exportTo, importFrom, setCells } from "../support/round-trip.js";
import { integer, list, number, object, string } from "../support/schemas.js";

const drop = object({ item: string, count: { ...integer, default: 1 } });
const schema = object({ name: string, hp: integer, speed: number, drops: list(drop) });
const [fang, pelt, bone] = ["fang", "pelt", "bone"].map((item) => ({ item, count: 2 }));
const WOLF = { name: "Wolf", hp: 12, drops: [fang, pelt] };

async function exported(cells = {}) {
  const project = oneType(schema, { "wolf.json": WOLF, "pup.json": { $extends: "wolf", speed: 2 } });
  await exportTo(project, "x.xlsx");
  await setCells(project, "x.xlsx", cells);
  return project;
}
const wolfOf = (project) => JSON.parse(project.read("t/wolf.json"));
const NO_CHANGE = { files: [], faults: [] };

test("changes of both sides are kept, and a second import changes nothing", async () => {
  const project = await exported({ wolf: { hp: 20, "drops[1].count": 5 }, pup: { speed: null } });
  project.write({ "t/wolf.json": { ...WOLF, name: "Grey", drops: [bone, fang, pelt] } });
  expect((await importFrom(project, "x.xlsx")).files).toEqual(["t/wolf.json", "t/pup.json"]);
  expect(wolfOf(project)).toEqual({ name: "Grey", hp: 20, drops: [bone, fang, { item: "pelt", count: 5 }] });
  expect(JSON.parse(project.read("t/pup.json"))).toEqual({ $extends: "wolf" });
  expect(await importFrom(project, "x.xlsx")).toMatchObject(NO_CHANGE);
});

test("new rows, removed items and emptied cells can be imported twice", async () => {
  const project = await exported({ wolf: { "drops[0].item": null, "drops[0].count": null }, pup: { hp: null } });
  await changeWorkbook(project, "x.xlsx", (_, sheet) => sheet.addRow(["cub", "wolf", "Cub", null, null, "milk"]));
  expect((await importFrom(project, "x.xlsx")).files.sort()).toEqual(["t/cub.json", "t/wolf.json"]);
  expect(wolfOf(project).drops).toEqual([pelt]);
  expect(await importFrom(project, "x.xlsx")).toMatchObject(NO_CHANGE);
});

test("a cell that both sides changed is a conflict, unless they agree", async () => {
  const project = await exported({ wolf: { name: null, hp: 20, speed: 3 } });
  project.write({ "t/wolf.json": { ...WOLF, name: "Grey", hp: 40, speed: 3 } });
  const { faults, diagnostics } = await importFrom(project, "x.xlsx");
  expect(faults).toEqual(["x.xlsx T!C3 conflict", "x.xlsx T!D3 conflict"]);
  expect(diagnostics[1].message).toBe("hp of T:wolf is 20 here, but has become 40 in the sources");
  expect(diagnostics[1].notes[0]).toEqual({
    message: "it was 12 when it was exported",
    file: "t/wolf.json",
    line: 3,
    column: 9,
  });
});

test("a change never lands on another item that has taken its place", async () => {
  const project = await exported({ wolf: { "drops[0].count": 5 } });
  project.write({ "t/wolf.json": { ...WOLF, drops: [pelt, bone] } });
  expect((await importFrom(project, "x.xlsx")).faults).toEqual(["x.xlsx T!G3 conflict"]);
});

test("parents that both sides changed are a conflict", async () => {
  const project = await exported({ pup: { $extends: null } });
  project.write({ "t/dog.json": {}, "t/pup.json": { $extends: "dog" } });
  expect((await importFrom(project, "x.xlsx")).faults).toEqual(["x.xlsx T!B2 conflict"]);
});

test("an asset that has gone is told, and not made again", async () => {
  const project = (await exported()).remove("t/pup.json");
  expect(await importFrom(project, "x.xlsx")).toMatchObject({ files: [], faults: ["x.xlsx T!A2 conflict!"] });
  await setCells(project, "x.xlsx", { pup: { hp: 1 } });
  expect((await importFrom(project, "x.xlsx")).faults).toEqual(["x.xlsx T!A2 conflict"]);
});

test("rows may be sorted, and columns moved or deleted", async () => {
  const project = await exported();
  await changeWorkbook(project, "x.xlsx", (_, sheet) => {
    sheet.name = "Balance";
    for (const [i, row] of [
      ["hp", "$key", "name"],
      [12, "wolf", "Big"],
      [12, "pup", "Wolf"],
    ].entries())
      sheet.getRow(i + 1).values = row;
  });
  project.write({ "t/wolf.json": { ...WOLF, hp: 40 } });
  expect((await importFrom(project, "x.xlsx")).files).toEqual(["t/wolf.json"]);
  expect(wolfOf(project)).toEqual({ ...WOLF, name: "Big", hp: 40 });
});

test("a formula gives its value, and a failed one or a stray date is an error", async () => {
  const project = await exported({
    wolf: { hp: { formula: "10*1.1", result: 11.000000000000002 }, speed: 13.200000000000001 },
  });
  await importFrom(project, "x.xlsx");
  expect(wolfOf(project)).toMatchObject({ hp: 11, speed: 13.2 });
  await changeWorkbook(project, "x.xlsx", (cell) => {
    Object.assign(cell("pup", "name"), { value: new Date(0), style: { numFmt: "yyyy-mm-dd" } });
    cell("pup", "speed").value = { error: "#DIV/0!" };
  });
  expect((await importFrom(project, "x.xlsx")).faults).toEqual(["x.xlsx T!C2 wrong-type", "x.xlsx T!E2 unreadable"]);
});

test.each([
  ["B1", "2", "by a later version"],
  ["C1", "Weapon", 'an export of "Weapon"'],
  ["A2", '["pup"', "damaged"],
])("a snapshot with %s = %s is refused", async (cell, value, message) => {
  const project = await exported();
  await changeWorkbook(project, "x.xlsx", (_cell, _sheet, book) => {
    book.getWorksheet("gamebake snapshot").getCell(cell).value = value;
  });
  expect((await importFrom(project, "x.xlsx")).diagnostics.map((each) => each.message)).toEqual([
    expect.stringContaining(message),
  ]);
});

test.each(["exported.xlsx", "saved-by-libreoffice.xlsx"])("snapshot 1 opens: %s", async (file) => {
  const folder = join(PACKAGE, "tests/fixtures/snapshot-1");
  const project = new TestProject().copy(folder, ".");
  // In both workbooks, wolf's hp was then changed from 12 to 20.
  project.write({ "t/wolf.ini": project.read("t/wolf.ini").replace("Wolf", "Grey") });
  expect(await importFrom(project, file)).toMatchObject({ files: ["t/wolf.ini"], faults: [] });
  expect(project.read("t/wolf.ini")).toBe(
    readFileSync(join(folder, "t/wolf.ini"), "utf8").replace("Wolf", "Grey").replace("12", "20"),
  );
});
