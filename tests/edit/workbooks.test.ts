// A workbook as a source of a whole project: its places in commands, its edits, and the programs that also open it.
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { watch } from "../../src/bake/index.js";
import { filesBeingSaved } from "../../src/bake/watch/unfinished-saves.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { excerptOf } from "../../src/server/studio/files.js";
import { commit } from "../support/git.js";
import { oneType, TestProject } from "../support/project.js";
import { integer, number, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";
import { workbook } from "../support/workbooks.js";

const UNIT = object({ id: string, hp: integer, speed: number, born: { ...string, format: "date" }, code: string });
const units = (hp) =>
  workbook({
    Units: [
      ["id", "hp"],
      ["wolf", hp],
    ],
  });
const setHp = (value, id = "T:wolf") => ({ op: "set", id, path: ["hp"], value });
const bytesOf = (project, file) => fs.readFileSync(project.path(file));

/** One workbook, with a type on each of two sheets. */
function twoTypes(hp = 12) {
  const typeOn = (sheet, schema) => ({ schema, sources: [{ files: "game.xlsx", table: { sheet } }] });
  return new TestProject({
    "bake.json": { types: { Unit: typeOn("All units", "unit.json"), Item: typeOn("Items", "item.json") } },
    "unit.json": object({ id: string, hp: integer, drop: { ...string, "x-ref": "Item" } }),
    "item.json": object({ id: string, hp: integer }),
    "game.xlsx": workbook({
      "All units": [["id", "hp", "drop"], [], ["wolf", hp, "fang"]],
      Items: [["id", "hp"], ["pelt"], ["fang", hp]],
    }),
  });
}

test("one mistake at the same cell of two sheets is two errors, also from the cache and in the studio", async () => {
  const project = twoTypes("lots");
  const { diagnostics } = await project.build();
  expect(diagnostics.map(({ sheet, cell }) => `${sheet}!${cell}`)).toEqual(["All units!B3", "Items!B3"]);
  expect((await project.build()).diagnostics).toEqual(diagnostics);
  const excerpt = excerptOf((await project.workspace()).project, new Disk(project.dir), diagnostics[1]);
  expect(excerpt).toMatchObject({ before: expect.stringMatching(/Items!3 \| fang \| $/), marked: "lots" });
});

test("times go to fields of times and durations, and a row of totals is pointed out", async () => {
  const schema = object({
    id: string,
    hp: integer,
    at: { ...string, format: "time" },
    lasts: { ...string, format: "duration" },
  });
  const rows = [
    ["id", "hp", "at", "lasts"],
    ["wolf", 1, { value: 0.0625, format: 20 }, { value: 1.5, format: 46 }],
    ["bat", 2],
  ];
  const withLast = (last, table = {}) => oneType(schema, { "a.xlsx": workbook({ S: [...rows, last] }) }, { table });
  expect((await withLast([]).baked()).wolf).toEqual({ id: "wolf", hp: 1, at: "01:30:00Z", lasts: "PT36H0M0S" });
  expect(await withLast(["imp", { value: 0.5, format: 20 }]).message()).toMatch("holds the time 12:00:00");
  expect(await withLast(["Total", 3]).faults()).toEqual(["t/a.xlsx:4:1 ambiguous-text!"]);
  for (const right of [withLast(["Total", 4]), withLast(["imp", 3]), withLast(["Total", 3], { comment: [] })])
    expect(await right.faults()).toEqual([]);
});

testWith(["git"], "commands name cells, and a dry run shows rows", () => {
  const project = commit(twoTypes());
  const printed = (...words) => project.bake(...words).stdout;
  expect(printed("ls", "Unit")).toContain("game.xlsx 'All units'!A3");
  expect(oneType(UNIT, { "a.csv": "id\nwolf\n" }).bake("ls").stdout).toContain("t/a.csv:2");
  expect(printed("explain", "Item:fang", "/hp")).toContain("game.xlsx Items!B3");
  expect(JSON.parse(printed("refs", "Item:fang", "--json")).usedBy).toMatchObject([{ sheet: "All units", cell: "C3" }]);
  expect(printed("set", "Item:fang", "/hp", "1", "--dry-run")).toContain("\n-Items!3 | fang | 12\n+Items!3 | fang | 1");
  project.write({ "game.xlsx": bytesOf(twoTypes(13), "game.xlsx") });
  expect(printed("diff", "HEAD")).toContain("Item:fang hp 12 -> 13, from game.xlsx Items!B3");
});

test("a rename changes the sheets of both types, and undo restores every byte", async () => {
  const project = twoTypes();
  const before = bytesOf(project, "game.xlsx");
  const workspace = await project.workspace();
  await workspace.apply([{ op: "rename", id: "Item:fang", key: "tooth" }]);
  expect((await project.baked("Unit")).wolf.drop).toBe("tooth");
  expect(Object.keys(await project.baked("Item"))).toEqual(["pelt", "tooth"]);
  await workspace.undo();
  expect(bytesOf(project, "game.xlsx")).toEqual(before);
});

test("an edit is refused for a formula, and for a cell that another type's formula uses", async () => {
  const project = twoTypes().write({
    "game.xlsx": workbook({
      "All units": [
        ["id", "hp"],
        ["wolf", { formula: "Items!B2*2", value: 4 }],
      ],
      Items: [
        ["id", "hp"],
        ["fang", 2],
      ],
    }),
  });
  const workspace = await project.workspace();
  await expect(workspace.apply([setHp(1, "Unit:wolf")])).rejects.toThrow("'All units'!B2 has a formula");
  await expect(workspace.apply([setHp(1, "Item:fang")])).rejects.toThrow("used by the formula in 'All units'!B2");
});

test.each(["~$a.xlsx", ".~lock.a.xlsx#"])("neither an edit nor an undo is saved while %s exists", async (lock) => {
  const project = oneType(UNIT, { "a.xlsx": units(1) });
  const workspace = await project.workspace();
  await workspace.apply([setHp(2)]);
  project.write({ [`t/${lock}`]: "" });
  await expect(workspace.apply([setHp(3)])).rejects.toThrow("t/a.xlsx is open in another program");
  await expect(workspace.undo()).rejects.toThrow("t/a.xlsx is open in another program");
  project.remove(`t/${lock}`);
  await workspace.undo();
  expect((await project.baked()).wolf.hp).toBe(1);
});

test("the first asset of a source makes its workbook", async () => {
  const project = oneType(UNIT, {}, { files: "t/units.xlsx", key: "id", table: { sheet: "My units" } });
  await (await project.workspace()).apply([{ op: "create", id: "T:wolf", value: { hp: 1, code: "007" } }]);
  expect(await project.baked()).toEqual({ wolf: { id: "wolf", hp: 1, code: "007" } });
});

/** Returns the steps by which Excel saves t/a.xlsx. */
function excelSave(project, bytes) {
  const move = (from, to) => () => fs.renameSync(project.path(`t/${from}`), project.path(`t/${to}`));
  const [write, clean] = [() => project.write({ "t/4F2A1C00": bytes }), () => project.remove("t/9B3E77D1.tmp")];
  return [write, move("a.xlsx", "9B3E77D1.tmp"), move("4F2A1C00", "a.xlsx"), clean];
}

test.each([["t/"], ["t/", "t/a.xlsx"]])("a workbook is awaited only between Excel's two renames", (...noticed) => {
  const project = oneType(UNIT, { "a.xlsx": units(1) });
  const recorder = new Recorder(new Disk(project.dir));
  recorder.list("t/");
  recorder.read("t/a.xlsx");
  const awaited = [...excelSave(project, units(2)), () => project.remove("t/a.xlsx")].map((step) => {
    step();
    recorder.refresh(noticed);
    return filesBeingSaved(recorder);
  });
  expect(awaited).toEqual([[], ["t/a.xlsx"], [], [], []]);
});

test("the watcher follows Excel's way of saving, and reports no error on the way", async () => {
  const project = oneType(UNIT, { "a.xlsx": units(1), "~$a.xlsx": "" }, { files: "t/*" });
  const results = [];
  const watcher = await watch({ folder: project.dir, onBuild: (result) => results.push(result) });
  onTestFinished(() => watcher.close());
  for (const step of excelSave(project, units(2))) step();
  const hp = async () => (await loadContent(project.path("build"))).get("T", "wolf").hp;
  await vi.waitFor(async () => expect(await hp()).toBe(2), { timeout: 30_000, interval: 20 });
  expect(results.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
});

testWith(
  ["libreoffice"],
  "LibreOffice opens an edited workbook, its formulas follow the rows, and its copy reads the same",
  async () => {
    const row = (id, number, born) => [id, 2, 0.1, { value: born, format: 14 }, { formula: `B${number}*2` }];
    const rows = [["id", "hp", "speed", "born", "# twice"], row("wolf", 2, 45352), row("bat", 3, 45000)];
    const sums = [
      ["id", "hp"],
      ["all", { formula: "SUM(Units!B2:B3)" }],
      ["bat", { formula: "Units!E3" }],
    ];
    const source = { files: "t/a.xlsx", table: { sheet: "Units", comment: "#" } };
    const project = oneType(UNIT, { "a.xlsx": workbook({ Units: rows, Sums: sums }) }, source);
    await (await project.workspace()).apply([
      setHp(30, "T:bat"),
      { op: "duplicate", id: "T:wolf", key: "pup" },
      { op: "create", id: "T:imp", value: { speed: 1.1, born: "2020-02-29", code: "=1+1 _x0041_ <\n007" } },
    ]);
    const edited = await project.baked();
    const profile = `-env:UserInstallation=${pathToFileURL(project.path("profile"))}`;
    project.must("soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "t/a.xlsx");
    const saved = { "a.xlsx": bytesOf(project, "saved/a.xlsx") };
    expect(await oneType(UNIT, saved, source).baked()).toEqual(edited);
    expect(await oneType(UNIT, saved, { table: { sheet: "Sums" } }).baked()).toMatchObject({
      all: { hp: 34 },
      bat: { hp: 60 },
    });
  },
);

test("text that would come back as a number is refused with the reason", async () => {
  const project = oneType(object({ id: string, hp: { type: ["string", "number"] } }), { "a.xlsx": units(1) });
  const workspace = await project.workspace();
  await expect(workspace.apply([setHp("5")])).rejects.toThrow('"5" would be read back as a number, since the field');
});
