// The syntax of CSV and TSV: separators, quotes, encodings, and numbers as each country writes them.
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { RowScanner } from "../../src/formats/csv/scan.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, list, number, object, string } from "../support/schemas.js";

const UNIT = object({ id: string, name: string, hp: integer, speed: number, ids: list(integer), pos: list(number) });
const csv = (text, source = {}, file = "a.csv") => oneType(UNIT, { [file]: text }, source);
const WOLF = { wolf: { id: "wolf", name: "Grå", speed: 1.5 } };

test("the scanner gives the cells that csv-parse gives, each at its range", () => {
  const text = fc.array(fc.constantFrom(...'a1é,;"\n ', "bc"), { maxLength: 4 }).map((parts) => parts.join(""));
  const cell = fc.tuple(text, fc.boolean()).map(([own, isQuoted]) => {
    const needsQuotes = /^[" ]| $|[,;\n]/.test(own);
    return isQuoted || needsQuotes ? `"${own.replaceAll('"', '""')}"` : own;
  });
  const line = fc.tuple(fc.array(cell, { minLength: 2, maxLength: 4 }), fc.constantFrom("\n", "\r\n", "\r", "\n\n"));
  const property = fc.property(fc.array(line), fc.constantFrom(",", ";", "\t"), (lines, delimiter) => {
    const whole = lines.map(([cells, end]) => cells.join(delimiter) + end).join("");
    const options = { delimiter, relax_quotes: true, relax_column_count: true, skip_empty_lines: true };
    const oracle = (part) => parse(part, { ...options, record_delimiter: ["\r\n", "\n", "\r"] });
    const rows = new RowScanner(new SourceText("a", whole), 0, delimiter, expect.unreachable).rows();
    expect(rows.map(({ cells }) => cells.map((each) => each?.text ?? ""))).toEqual(oracle(whole));
    for (const each of rows.flatMap(({ cells }) => cells.filter(Boolean)))
      expect(oracle(whole.slice(each.start, each.end))).toEqual([[each.text]]);
  });
  fc.assert(property, seeded(200));
});

describe.each([{}, { key: "id" }])("with the options %j", (source) => {
  test.each([
    ["id;name;speed\r\nwolf;Grå;1,5\r\n;;\r\n"],
    ["id;name;speed\nwolf;Grå;1.5"],
    ["id|name|speed\rwolf|Grå|1.5\r"],
    ["id\tname\tspeed\nwolf\tGrå\t1.5"],
    ['"sep=:"\nid:name:speed\nwolf:Grå:1.5'],
    ["Wolves, bats, and more\n\nid;name;speed\nwolf;Grå;1,5"],
    ["Units;;\nby Ann;2024;\nid;name;speed\nwolf;Grå;1,5"],
    ['"id", "name" , speed,hp,\n"wolf", "Grå" ,  1.5,"  "'],
    [",,,\n,id,name,,speed\n,wolf,Grå,,150%"],
    [Buffer.from("\ufeffid\tname\tspeed\r\nwolf\tGrå\t1.5\r\n", "utf16le")],
  ])("%j is the same table", async (text) => {
    const project = csv(text, source);
    expect([await project.faults(), await project.baked()]).toEqual([[], WOLF]);
  });

  test("in a table of one column, no sign is a separator", async () => {
    expect(Object.keys(await csv("id\na;b\nc\nd|e", source).baked())).toEqual(["a;b", "c", "d|e"]);
  });
});

test("options name the separator, the code page and the format", async () => {
  const text = iconv.encode("id:name:speed\nwolf:Grå:1,5", "macintosh");
  const options = { format: "csv", encoding: "macintosh", table: { separator: ":", decimal: "," } };
  expect(await csv(text, options, "a.txt").baked()).toEqual(WOLF);
  expect((await csv("id\tname\na;b\tc;d;e", {}, "a.tsv").baked())["a;b"].name).toBe("c;d;e");
});

test.each([
  ['5" sword', '5" sword'],
  ['"Big" sword', '"Big" sword'],
  ['" a ""b"", c "', ' a "b", c '],
  ['"two\r\nlines"', "two\nlines"],
  ["a ; b # c", "a ; b # c"],
  ["1.234", "1.234"],
])("the cell %s is the text %j", async (cell, name) => {
  expect((await csv(`id,name,hp\nwolf,${cell},1`).baked()).wolf).toEqual({ id: "wolf", name, hp: 1 });
});

test.each([
  ['id,name\nwolf,"Wolf\nbat,Bat', "2:6 syntax"],
  ['id,name\nwolf,"Wolf\nbat,"Bat"', "2:6 syntax"],
  ['id,name\nwolf,"He said "hi""', "2:6 syntax"],
  ["id,hp\n<<<<<<< ours\nwolf,1\n=======\nwolf,2\n>>>>>>> theirs", "2:1 merge-conflict"],
  ["id,hp\nwolf,1 ; was 2", "2:6 wrong-type"],
])("%j is refused", async (text, fault) => expect(await csv(text).faults()).toEqual([`t/a.csv:${fault}`]));

describe("numbers", () => {
  const cell = (separator, field, text, decimal) =>
    csv(`id${separator}${field}\na${separator}"${text}"`, decimal && { table: { decimal } });

  test.each([
    [";", "speed", "1,125", 1.125],
    [";", "speed", "-0,5E+2", -50],
    [";", "speed", "12,5 %", 0.125],
    [";", "speed", "1.234,5", 1234.5],
    [";", "speed", "1\u00a0234,5", 1234.5],
    [";", "speed", "0.125", 0.125],
    [";", "hp", "1.234.567", 1234567],
    [";", "hp", "1.234", 1234, ","],
    [";", "speed", "1,234", 1234, "."],
    [",", "speed", "1.234", 1.234],
    [",", "speed", "1,234.5", 1234.5],
    [",", "hp", "1,234", 1234, "."],
    [",", "speed", "1,234", 1.234, ","],
    [",", "ids", "100,200", [100, 200]],
    [";", "ids", "1,5", [1, 5]],
    [";", "pos", "1,5, 2,25", [1.5, 2.25]],
    [";", "pos", "1,5", [1.5], ","],
    [";", "pos", "1,2,3", [1, 2, 3]],
  ])("between %s, %s = %s is %j", async (separator, field, text, value, decimal = undefined) => {
    expect((await cell(separator, field, text, decimal).baked()).a[field]).toEqual(value);
  });

  test.each([
    [";", "speed", "1.234"],
    [";", "hp", "1,000"],
    [";", "pos", "1,5"],
    [";", "speed", "1.5", ","],
    [",", "speed", "1,234"],
    [",", "hp", "1,000"],
    [",", "speed", "1,5"],
    ["\t", "speed", "1,5"],
  ])("between %j, %s = %s is an error that names the option", async (separator, field, text, decimal = undefined) => {
    expect(await cell(separator, field, text, decimal).message()).toContain('"decimal"');
  });

  test("a decimal point elsewhere in the file makes 1,234 unclear", async () => {
    expect(await csv("id;speed\na;1,234\nb;2.5").message()).toContain("it could be 1234 or 1.234");
  });

  test("only its own column can show that 1.234 has a decimal point", async () => {
    expect((await csv("id;speed\na;1.234\nb;2.5").baked()).a.speed).toBe(1.234);
    expect(await csv("id;speed;name\na;1.234;2.5").message()).toContain('"decimal"');
    expect(await csv("id;speed\na;1.234\nb;2.5\nc;2,5").message()).toContain('"decimal"');
  });

  test("a cell that is one of several items is one number", async () => {
    expect((await csv("id;pos;pos\na;1,5;").baked()).a.pos).toEqual([1.5]);
    expect(await csv('id,ids\na,"1,234"\n,5').message()).toContain('"decimal"');
  });

  test("a field that also takes text gets a number only if it prints back as typed", async () => {
    const schema = object({ id: string, value: { type: ["string", "number", "boolean"] } });
    const baked = await oneType(schema, { "a.csv": "id;value\na;1,5\nb;1,50\nc;TRUE\nd;1.234" }).baked();
    expect(Object.values(baked).map(({ value }) => value)).toEqual([1.5, "1,50", true, "1.234"]);
  });
});

test("the lines of a quoted cell do not choose the separator", async () => {
  expect(await csv('id,name\nwolf,"a; b\nc; d\ne; f"\n').baked()).toEqual({
    wolf: { id: "wolf", name: "a; b\nc; d\ne; f" },
  });
});

test.each([
  ["```csv\nid,hp\na,1\nb,2\n```\n", [5]],
  ["```\nid,hp\na,1\nb,2\nTotal,3\n```\n", [5, 6]],
  ["id;speed\na;1 200,5\nb;2\nSumme;1.202,5\n", [4]],
  ["id,name\na,x\nid,name\nb,y\n", [3]],
  ["id,hp\na,1\nb,2\n\nChecked on Monday,\n", [5]],
  ["id,hp\niron sword,1\nb,2\nsteel sword,\n", []],
  ["id,hp\na,1\nb,2\nc\n", []],
  ["id,name\nid,Identity\n", []],
  ["id,hp\na,1\n```,2\n", []],
  ["name,id,hp\nA,a,1\nB,b,2\nTotal,total_war,3\n", []],
])("rows that are no data are pointed out: %j", async (text, lines) => {
  expect(await csv(text, { key: "id" }).faults()).toEqual(lines.map((line) => `t/a.csv:${line}:1 ambiguous-text!`));
});

test.each(["id,hp\r\na,1\r\n\x1a", "id,hp\r\na,1\x1a"])("a closing Ctrl-Z is no text: %j", async (text) => {
  expect(await csv(text).baked()).toEqual({ a: { id: "a", hp: 1 } });
});

test("a list's lone number with thousands, and an integer that Excel has rounded, are not misread", async () => {
  const thousand = 'id,ids\na,"1,000"\n';
  expect(await csv(thousand).message()).toMatch(/one number or two.*"decimal": "\."/);
  expect((await csv(thousand, { table: { decimal: "." } }).baked()).a.ids).toEqual([1000]);
  expect(await csv("id,hp\na,1.23457E+11\n").message()).toMatch("rounded it to six digits");
  expect(await csv('id,hp,speed,ids\na,1.5E+12,1.23457E+11,"101,102"\n').baked()).toEqual({
    a: { id: "a", hp: 1.5e12, speed: 1.23457e11, ids: [101, 102] },
  });
});
