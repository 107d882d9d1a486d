// What `bake export` writes: its columns, its cells, and what a workbook adds.
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { looksRetyped, mayBeRetyped } from "../../src/formats/retyping.js";
import { oneType, sample } from "../support/project.js";
import { exportTo, importFrom, openWorkbook } from "../support/round-trip.js";
import { boolean, integer, list, map, number, object, string, unit } from "../support/schemas.js";

async function linesOf(schema, files, source = {}) {
  const project = oneType(schema, files, source);
  await exportTo(project, "x.tsv");
  return project
    .read("x.tsv")
    .slice(1)
    .split("\r\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
}
const headerOf = async (...parts) => (await linesOf(...parts))[0].join(" ");

describe("columns", () => {
  test("the key is first, and values follow in the schema's order, after inheritance", async () => {
    const project = oneType(unit, {
      "beast.ini": "$abstract = yes\nhp = 5\ntags = wild, pack\nbite.damage = 2",
      "wolf.xml": '<u extends="beast" speed="-1.5" flying="no"><drops item="fang"/><drops item="pelt"/></u>',
    });
    await exportTo(project, "x.csv");
    expect(project.read("x.csv")).toBe(
      "\ufeff$key,$extends,name,hp,speed,flying,size,tags,path,bite.damage,bite.range," +
        "drops[0].item,drops[0].odds,drops[1].item,drops[1].odds\r\n" +
        'wolf,beast,,5,-1.5,false,,"wild, pack",,2,,fang,,pelt,\r\n',
    );
  });

  test("a key field heads the table under its name in sources, and rows keep their order", async () => {
    const schema = object({ hp: { ...integer, "x-name": "Health" }, id: integer });
    const files = { "a.json": [{ id: 9, Health: 1 }, { id: 10 }, { id: 2 }] };
    expect(await linesOf(schema, files, { records: "/*", key: "id" })).toEqual([
      ["id", "Health"],
      ["9", "1"],
      ["10", ""],
      ["2", ""],
    ]);
  });

  test("what would be unreadable in columns is one cell", async () => {
    const item = object({ a: integer });
    const schema = object({ long: list(item), odd: map(integer), tame: map(integer), mixed: {}, self: { $ref: "#" } });
    const files = {
      "a.json": {
        long: Array(9).fill({ a: 1 }),
        odd: { "a.b": 1 },
        tame: { fire: 1 },
        mixed: { a: 1 },
        self: { mixed: 1 },
      },
      "b.json": { mixed: [1] },
    };
    expect(await headerOf(schema, files)).toBe("$key long odd tame.fire mixed self");
    expect(await headerOf(list(integer), { "a.json": [1] })).toBe("$key $value");
  });

  test("an empty list or object gets a column beside those of its parts", async () => {
    const files = { "a.json": { bite: {}, drops: [] }, "b.json": { drops: [{ item: "x" }] } };
    expect(await headerOf(unit, files)).toContain("bite (empty) bite.damage bite.range drops (empty) drops[0].item");
  });

  test("the number of columns is bounded", async () => {
    const wide = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`m${i}`, value]));
    const [header] = await linesOf({}, { "a.json": wide(40, wide(40, wide(3, 1))) });
    expect(header.length).toBeGreaterThan(300);
    expect(header.length).toBeLessThanOrEqual(401);
    expect(await headerOf({}, { "a.json": wide(1001, 1) })).toBe("$key $value");
  });
});

describe("cells", () => {
  const FORMULAS = ["=SUM(A1)", "+1", "-x", "@a", "\tx", "\rx", " =1", "'=1"];

  test("no text starts a formula, in a value, a list, a key or a header", async () => {
    const records = Object.fromEntries(FORMULAS.map((text) => [text, { [text]: text, items: [text], n: -5 }]));
    const project = oneType(map({}), { "a.json": records }, { records: "/*" });
    await exportTo(project, "x.tsv");
    const cells = project
      .read("x.tsv")
      .slice(1)
      .split(/\t|\r\n/);
    expect(cells.length).toBeGreaterThan(90);
    expect(new Set(cells.filter((cell) => /^"?\s*[=+\-@']/.test(cell)))).toEqual(new Set(["-5"]));
    await exportTo(project, "x.xlsx");
    const [sheet] = (await openWorkbook(project, "x.xlsx")).worksheets;
    const values = sheet.getSheetValues().flat();
    expect(values).toEqual(expect.arrayContaining(["=SUM(A1)", -5]));
    expect(values.filter((value) => typeof value === "object")).toEqual([]);
  });

  test.each([
    "007",
    "1e3",
    "1,5",
    "1.50",
    "2024-01-02",
    "1/2",
    "12:30",
    "5 pm",
    "MAR1",
    "50%",
    "$5",
    "TRUE",
    "123456789012",
  ])("a spreadsheet may retype %s", (text) => expect(mayBeRetyped(text)).toBe(true));

  test.each(["12", "orc2", "market 1", "e1", "a, b", "5 gold"])("a spreadsheet keeps %s", (text) =>
    expect(mayBeRetyped(text)).toBe(false),
  );

  test("retyping is told from editing", () => {
    const retyped = ["007>7", "1e3>1.00E+03", "1.50>1,5", "true>TRUE", "2024-01-02>1/2/24", "1-2>02-Jan", "1.125>1125"];
    retyped.push("0.375>375", "1.5>01. Mai", "0.123456789012>0.123456789", "9007199254740993>9.0072E+15", "+x>#NAME?");
    const edited = ["007>008", "007>8", "2024-01-02>2024-01-03", "2024-01-02>3/4/25", "1.25>1.2", "1.5>2", "1e-12>0"];
    expect([...retyped, ...edited].filter((pair) => looksRetyped(...pair.split(">")))).toEqual(retyped);
  });

  test.each(["csv", "xlsx"])("a text too long for a cell is cut, and comes back from %s", async (format) => {
    const value = { text: `=${"😀 -\n".repeat(20_000)}`, tiles: Array.from({ length: 9000 }, (_, i) => -i - 1) };
    const schema = object({ text: string, tiles: list(integer) });
    const project = oneType(schema, { "a.json": value });
    const { bytes } = await exportTo(project, `x.${format}`);
    const other = oneType(schema, { "b.json": {} }).write({ [`x.${format}`]: bytes });
    if (format === "xlsx") {
      const book = await openWorkbook(project, "x.xlsx");
      const lengths = book.worksheets.flatMap((sheet) => sheet.getSheetValues().flat()).map((text) => text.length ?? 0);
      expect(Math.max(...lengths)).toBeLessThanOrEqual(32_767);
      expect((await importFrom(project, "x.xlsx")).faults).toEqual([]);
    } else {
      await importFrom(other, "x.csv");
      expect((await other.baked()).a).toEqual(value);
      project.write({ "x.csv": project.read("x.csv").replace("text (4)", "# text") });
      expect((await importFrom(project, "x.csv")).faults).toEqual(["x.csv:2:3 syntax"]);
    }
  });

  test("an asset that cannot be read gets no row, and one that only breaks a rule does", async () => {
    const files = { "a.ini": "hp = lots", "b.ini": "hp = -1", "c.ini": "$extends = gone", "d.json": "{" };
    const project = oneType(object({ hp: { ...integer, minimum: 0 } }), files);
    expect(await exportTo(project, "x.csv")).toMatchObject({ rows: 1, leftOut: ["a", "c", "d"] });
  });
});

test("a workbook has a header, help, menus and text columns, and shows where values come from", async () => {
  const schema = object({
    name: string,
    hp: { ...integer, description: 'Hit "points" & more', minimum: 1 },
    speed: { ...number, default: 1 },
    flying: boolean,
    size: { enum: ["small", "large"] },
    rival: { ...string, "x-ref": "T" },
  });
  const project = oneType(schema, { "pup.ini": "$extends = wolf\nname = 007", "wolf.ini": "hp = 12\nflying = no" });
  await exportTo(project, "x.xlsx");
  const book = await openWorkbook(project, "x.xlsx");
  const [sheet, menus] = book.worksheets;
  expect(book.worksheets.map(({ state }) => state)).toEqual(["visible", "hidden", "hidden"]);
  expect(sheet.views[0]).toMatchObject({ state: "frozen", ySplit: 1 });
  expect(sheet.getRow(2).values.slice(1)).toEqual(["pup", "wolf", "007", 12, 1, false]);
  expect(sheet.getCell("D1")).toMatchObject({
    font: { bold: true },
    dataValidation: { prompt: 'Hit "points" & more\nA whole number, at least 1.' },
  });
  expect(["C2", "C3", "D2"].map((name) => sheet.getCell(name).numFmt)).toEqual(["@", "@", undefined]);
  const looks = ["D3", "D2", "E2"].map((name) => JSON.stringify(sheet.getCell(name).font));
  expect(new Set(looks).size).toBe(3);
  const menuAt = (name) => {
    const [, column, last] = /^'gamebake menus'!\$(\w+)\$1:.*\$(\d+)$/.exec(
      sheet.getCell(name).dataValidation.formulae[0],
    );
    return menus.getColumn(column).values.slice(1, Number(last) + 1);
  };
  expect(["F2", "G9", "H3"].map(menuAt)).toEqual([
    [true, false],
    ["small", "large"],
    ["pup", "wolf"],
  ]);
});

test("the command writes no source, and takes only types with fields", () => {
  const project = sample();
  symlinkSync("content/settings.ini", project.path("link.csv"));
  const before = project.snapshot("content");
  expect(project.bake("export", "Enemy", "link.csv")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("reads link.csv"),
  });
  expect(project.bake("export", "Script", "x.csv").stderr).toContain("a Script is text");
  expect(project.snapshot("content")).toEqual(before);
  expect(oneType(unit).bake("export", "T", "t/new.csv").stderr).toContain("would read it");
});

test("a workbook that Excel has open is not exported over", () => {
  const project = oneType(unit, { "a.json": {} }).write({ "out.xlsx": "old", "~$out.xlsx": "" });
  expect(project.bake("export", "T", "out.xlsx").stderr).toContain("out.xlsx is open in another program");
  expect(project.read("out.xlsx")).toBe("old");
});

test("the commands take an absolute path, and a hint has the whole header", () => {
  const project = oneType(object({ drops: list(object({ item: string })) }), { "a.json": { drops: [{ item: "x" }] } });
  const file = project.path("out.csv");
  expect(project.bake("export", "T", file).status).toBe(0);
  expect(project.bake("import", "T", file)).toMatchObject({ status: 0, stdout: "nothing to change\n" });
  const { stdout, stderr } = project.write({ "out.csv": "$key,drops.item\na,y\n" }).bake("import", "T", file);
  expect(stdout + stderr).toContain('did you mean "drops[0].item"?');
});
