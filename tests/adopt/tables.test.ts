// What `init` proposes for tables, and the schemas that `infer` gives them.
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { proposeProject } from "../../src/adopt/init/propose.js";
import { Disk } from "../../src/files/disk.js";
import { infer } from "../support/infer.js";
import { oneType, TestProject } from "../support/project.js";
import { workbook } from "../support/workbooks.js";

/** Runs `init` and `infer`, after which the project must bake with no warning. */
async function adopt(files) {
  const project = new TestProject(files);
  const { text, leftOut, doubts } = await proposeProject(project.dir, new Disk(project.dir));
  await infer(project.write({ "bake.json": text }));
  const sources = Object.entries(parse(text).types).map(([name, type]) => [name, type.sources]);
  return { project, leftOut, doubts, sources: Object.fromEntries(sources) };
}

test.each([
  ["name,id,hp\nWolf,wolf,1\n#old,,\nBat,bat,2", { key: "id", table: { comment: "#" } }],
  ["##var,id,hp\n##type,int,int\n,1,5\n,2,5", { key: "id", table: { header: 1, comment: "#" } }],
  ["##comment,No.,Life\n##,id,hp\n##var,,max\n,1,5", { key: "id", table: { header: 2, comment: "#" } }],
  ["Id,Hp,Name\nint,int,string\nNumber,Health,Title\n1,5,a\n2,5,b", { key: "Id", table: { skip: [2, 3] } }],
  ["Units\ncode;cost;speed\na;1.200;1,5\nb;900;2", { key: "code", table: { decimal: "," } }],
  ["colour,name\n#fff,a\n#000,a", { key: "colour", table: { comment: [] } }],
  ["id,,hp\na,old,1\nb,,2", { key: "id", ignore: [""] }],
  ["id,drops.item\na,x\n,y\nb,x", { key: "id" }],
  ["id,parent,hp,speed,size\na,,1,2,3\nb,a,2,,\nc,a,,,4", { key: "id", extends: "parent" }],
])("%j", async (text, options) => {
  expect((await adopt({ "units.csv": text })).sources).toEqual({ Unit: [{ files: "units.csv", ...options }] });
});

test("like sheets and files are one type, and others a type each", async () => {
  const sheet = (name, ...keys) => [["id", name], ...keys.map((key) => [key, 1])];
  const { sources, leftOut } = await adopt({
    "game.xlsx": workbook({ Items: sheet("cost", "a", "b"), Spells: sheet("mana", "a"), Notes: [["x"], [1], [1]] }),
    "units/north.csv": "id,hp\na,1",
    "units/south.tsv": "id\thp\nb\t1",
  });
  expect(sources).toEqual({
    Item: [{ files: "game.xlsx", key: "id", table: { sheet: "Items" } }],
    Spell: [{ files: "game.xlsx", key: "id", table: { sheet: "Spells" } }],
    Unit: [{ files: "units/*.{csv,tsv}", key: "id" }],
  });
  expect(leftOut.map(({ reason }) => reason)).toEqual(['no column tells the rows of the sheet "Notes" apart']);
});

test.each([
  ["id;n\na;1,5\nb;1.234,5", { n: 1.5 }],
  ['id,n\na,"1,234.5"\nb,2', { n: 1234.5 }],
  ['id,n\na,"100,200"\nb,2', { n: [100, 200] }],
  ["id;n\na;1,5, 2,5\nb;1, 2", { n: [1.5, 2.5] }],
  ["id,n,on\na,007,TRUE\nb,1,FALSE", { n: "007", on: true }],
  ["id,n\na,\n,1", { n: [1] }],
  ["id,n,n\na,1,\nb,1,2", { n: [1] }],
  ['id,n\na,"Well, hello\nthere"\n,Bye', { n: ["Well, hello\nthere", "Bye"] }],
  ["id,d.x,d.y\na,1,\n,,2\nb,3,4", { d: [{ x: 1 }, { y: 2 }] }],
  ["id,d.x,d.y,d.x,d.y\na,1,2,,\nb,1,2,3,4", { d: [{ x: 1, y: 2 }] }],
  ["id,d[0].x,m[0][0],m[0][1]\na,1,2,3", { d: [{ x: 1 }], m: [[2, 3]] }],
  ["id,l.gold,l.d.x\na,1,2\n,,3", { l: { gold: 1, d: [{ x: 2 }, { x: 3 }] } }],
])("infer reads %j", async (text, fields) => {
  const project = oneType({}, { "a.csv": text });
  await infer(project);
  expect((await project.baked()).a).toEqual({ id: "a", ...fields });
});

test("infer gives stored dates a format", async () => {
  const rows = [
    ["id", "day", "time"],
    ["a", { value: 45352, format: 14 }, { value: 45352.5, format: 22 }],
  ];
  const { properties } = await infer(oneType({}, { "a.xlsx": workbook({ A: rows }) }));
  expect([properties.day.format, properties.time.format]).toEqual(["date", "date-time"]);
});

test("a column that mixes dates with other values bakes", async () => {
  const [date, time] = [
    { value: 36412.5, format: 22 },
    { value: 0.0625, format: 20 },
  ];
  const rows = [
    ["id", "born", "at", "days"],
    ["a", date, time, date],
    ["b", "null", date, "x, y"],
    ["c", 5, time],
  ];
  const { project } = await adopt({ "units.xlsx": workbook({ Units: rows }) });
  const noon = "1999-09-09T12:00:00Z";
  expect(await project.baked("Unit")).toEqual({
    a: { id: "a", born: noon, at: "01:30:00Z", days: [noon] },
    b: { id: "b", born: "null", at: noon, days: ["x", "y"] },
    c: { id: "c", born: "5", at: "01:30:00Z" },
  });
});

test("a column that is empty in every row is quiet until it is filled", async () => {
  const { project } = await adopt({ "units.csv": "id,hp,mana\na,1,\nb,2,\n" });
  expect(await project.write({ "units.csv": "id,hp,mana\na,1,5\nb,2,6\n" }).message()).toMatch(/"mana"/);
});
