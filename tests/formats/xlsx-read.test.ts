// What the cells of a workbook are read as, however its writer stored them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { describe, expect, test } from "vitest";
import { error } from "../../src/diagnostics/diagnostic.js";
import { formatDiagnostic } from "../../src/diagnostics/print.js";
import { cellName } from "../../src/formats/xlsx/areas.js";
import { decodeWorkbook } from "../../src/formats/xlsx/decode.js";
import { workbookGrid } from "../../src/formats/xlsx/grid.js";
import { readNumber } from "../../src/schema/bind/text.js";
import { filesBelow } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";
import { MAIN, partsOf, relationships, workbook, zipped } from "../support/workbooks.js";

const SHEET = "xl/worksheets/sheet1.xml";

function decode(bytes, options = {}) {
  return decodeWorkbook("a.xlsx", bytes, ({ message }) => expect.fail(message), options);
}

function cellsOf({ rows }) {
  return rows.flatMap(({ number, cells }) => cells.flatMap((cell, at) => [[cellName(number, at), cell]]));
}

/** The first sheet's cells by their names, each as its text after its stored type. */
function read(bytes) {
  const shown = ({ stored, text, fault }) => (fault ? fault().message : stored ? `${stored} ${text}` : text);
  return Object.fromEntries(cellsOf(workbookGrid(decode(bytes)).sheets[0]).map(([name, cell]) => [name, shown(cell)]));
}

const readCell = (cell, options) => read(workbook({ S: [[cell]] }, options)).A1;
const withRows = (xml, parts) =>
  workbook({ S: [] }, { parts: { [SHEET]: `<worksheet><sheetData>${xml}</sheetData></worksheet>`, ...parts } });

describe("strings", () => {
  test("any text comes back as text", () => {
    const texts = ["007", "12", "TRUE", "2024-03-01", "=A1", "#N/A", "^a", "@B c", '"a"', " a ", "a | b", "a |", "|"];
    texts.push("two\r\nlines", "\t", "_x000D_", "<&>", "\0\u2028", "狼 🐺", "back\\slash |");
    expect(Object.values(read(workbook({ S: [texts] })))).toEqual(texts);
  });

  test("runs are joined without their phonetic guides, and spaces count where they are marked", () => {
    const items = [
      '<r><rPr><b/></rPr><t xml:space="preserve">big </t></r><r><t>狼</t></r><rPh sb="0" eb="1"><t>オオカミ</t></rPh>',
      "<t>\n  padded\n</t>",
      "<t><![CDATA[a<b]]><!-- <t>no</t> -->&amp;&#x41;</t>",
    ];
    const sst = `<sst><si/>${items.map((item) => `<si>${item}</si>`).join("")}</sst>`;
    const cells = [0, 1, 2, 3].map((i) => `<c t="s"><v>${i}</v></c>`).join("");
    const inline = `<c t="inlineStr"><is>${items[0]}</is></c>`;
    const found = read(withRows(`<row>${cells}${inline}</row>`, { "xl/sharedStrings.xml": sst }));
    expect(found).toEqual({ B1: "big 狼", C1: "padded", D1: "a<b&A", E1: "big 狼" });
  });
});

describe("numbers, dates and formulas", () => {
  test.each([
    ["1.1000000000000001", "1.1"],
    ["0.30000000000000004", "0.30000000000000004"],
    ["1.23456789012345E+18", "1234567890123450000"],
    ["9007199254740993", "9007199254740993"],
    ["1.0E-3", "0.001"],
    ["12.0", "12"],
  ])("the stored number %s is %s", (stored, text) => {
    expect(read(withRows(`<row><c><v>${stored}</v></c></row>`)).A1).toBe(`number ${text}`);
  });

  test.each([
    [7, "000", "number 007"],
    [0.07, 9, "number 7%"],
    [-0.00155, "0.0%", "number -0.155%"],
    [12, '0"%"', "number 12"],
    [1234.5, '#,##0.00 "days";[Red]\\-0', "number 1234.5"],
    [3, "0.00E+00", "number 3"],
    [3, "0.0 s", "number 3"],
    [3, "[Red]General", "number 3"],
    [3, "[DBNum1][$-804]G/通用格式", "number 3"],
    [3, '_-* #,##0\\ [$USD-409]_-;_-* "-"', "number 3"],
    [45352, 14, "date 2024-03-01"],
    [45352, 31, "date 2024-03-01"],
    [45352, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "date 2024-03-01"],
    [45352, '[$-411]ggge"年"m"月"', "date 2024-03-01"],
    [45352, 22, "date 2024-03-01T00:00:00"],
    [45352.4375, "YYYY-MM-DD", "date 2024-03-01T10:30:00"],
    [45352.333333333328, "d/m/yy h:mm AM/PM", "date 2024-03-01T08:00:00"],
    [59, 14, "date 1900-02-28"],
    [61, 14, "date 1900-03-01"],
    [0.4375, 20, "date 10:30:00"],
    [1.5 / 86400, "mm:ss.0", "date 00:00:01.500"],
    [1.5, "[h]:mm", "date 36:00:00"],
    [1e9, 14, "number 1000000000"],
  ])("%s in the format %s is the %s", (value, format, shown) => expect(readCell({ value, format })).toBe(shown));

  test("dates may count from 1904, or be stored as text", () => {
    expect(readCell({ value: 43890, format: 14 }, { date1904: true })).toBe("date 2024-03-01");
    const cells = ["2024-03-01", "2024-03-01T10:30:00Z", "10:30:00"].map((text) => `<c t="d"><v>${text}</v></c>`);
    const found = Object.values(read(withRows(`<row>${cells.join("")}</row>`)));
    expect(found).toEqual(["date 2024-03-01", "date 2024-03-01T10:30:00", "date 10:30:00"]);
  });

  test("a formula is its cached value, without noise", () => {
    const row = [0.1 + 0.2, 0, "", "a\nb", false, undefined].map((value) => ({ formula: "X9", value }));
    row.push({ formula: "1/0", error: "#DIV/0!" }, { formula: '<f t="shared" si="0"/>', value: 4 });
    row.push({ formula: '<f t="array" ref="I1:J1">X9:Y9</f>', value: 1 }, 0.1 + 0.2);
    expect(read(workbook({ S: [row] }))).toEqual({
      A1: "number 0.3",
      B1: "number 0",
      D1: "a\nb",
      E1: "boolean FALSE",
      F1: "this cell's formula has never been calculated",
      G1: "this cell shows the error #DIV/0!",
      H1: "number 4",
      I1: "number 1",
      J1: "number 0.3",
    });
  });
});

describe("layout", () => {
  test("prefixes, strict types, other paths, UTF-16 and cells without names read alike", () => {
    const sheet = `<?xml version="1.0" encoding="UTF-16"?><x:worksheet xmlns:x="${MAIN}"><x:sheetData>
      <x:row r='2' hidden="1"> <x:c t = 'b'> <x:v>1</x:v> </x:c> <x:c/> <x:c><x:v>3</x:v></x:c> </x:row> <x:row/>
      <x:row><x:c t="inlineStr" r="B4"><x:is><x:t>é</x:t></x:is></x:c><x:c><x:v>5</x:v></x:c></x:row>
      </x:sheetData></x:worksheet>`;
    const strict = (xml) =>
      xml.replaceAll(/Type="[^"]*\//g, 'Type="http://purl.oclc.org/ooxml/officeDocument/relationships/');
    const bytes = zipped({
      "_rels/.rels": strict(relationships([["officeDocument", "/book/main.xml"]])),
      "book/main.xml": `<x:workbook><x:sheets><x:sheet name="a>b id='r9'" sheetId="1" q:id="r1"/><x:sheet name="Chart" q:id="r0"/>
        </x:sheets></x:workbook>`,
      "book/_rels/main.xml.rels": strict(
        relationships([
          ["chartsheet", "c.xml"],
          ["worksheet", "../My%20Data/s.xml"],
        ]),
      ),
      "my data\\S.xml": Buffer.from(`\ufeff${sheet}`, "utf16le"),
    });
    expect(read(bytes)).toEqual({ A2: "boolean TRUE", C2: "number 3", B4: "é", C4: "number 5" });
    expect(workbookGrid(decode(bytes)).sheets.map(({ name }) => name)).toEqual(["a>b id='r9'"]);
  });

  test("merged cells show their first cell's value, and hide their own", () => {
    const rows = [
      ["a", "hidden", 1],
      [undefined, undefined, 2],
      [undefined, "hidden too", 3],
    ];
    const found = read(workbook({ S: { rows, merged: ["A1:B2", "A3:B3"] } }));
    expect(found).toEqual({ A1: "a", B1: "a", C1: "number 1", A2: "a", B2: "a", C2: "number 2", C3: "number 3" });
  });

  test("a vast merged range and cells at the sheet's edges add little text", () => {
    const parts = partsOf(workbook({ S: { rows: [["a"], ["b"]], merged: ["A2:XFD1048576"] } }));
    parts[SHEET] = parts[SHEET]
      .replace("</row>", '<c r="XFD1"><v>1</v></c></row>')
      .replace("</sheetData>", '<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>');
    expect(decode(zipped(parts)).text).toBe('sheet "S"\nS!1 | a | @XFD 1\nS!2 | b | @XFD ^b\n');
  });

  test("only the sheets that a source reads are unpacked", () => {
    const sheets = { A: [[1]], B: { rows: [[2]], state: "hidden" }, C: { rows: [[3]], state: "veryHidden" } };
    const rowCounts = (bytes, options) => workbookGrid(decode(bytes, options)).sheets.map(({ rows }) => rows.length);
    expect(rowCounts(workbook(sheets))).toEqual([1, 0, 0]);
    expect(rowCounts(workbook(sheets), { isWhole: true })).toEqual([1, 1, 1]);
    expect(rowCounts(workbook(sheets, { parts: { [SHEET]: "broken" } }), { table: { sheet: "C" } })).toEqual([0, 0, 1]);
  });

  test("a diagnostic names its cell, and shows its row", () => {
    const [sheet] = workbookGrid(decode(workbook({ "Bob's units": [[], ["wolf", undefined, "lots", 1]] }))).sheets;
    const diagnostic = error("wrong-type", sheet.rows[0].cells[2], "no", { wrong: "lots", right: "3" });
    expect(diagnostic).toMatchObject({ sheet: "Bob's units", cell: "C2", line: 2, column: 3, endColumn: 4 });
    expect(diagnostic.fix).toBeUndefined();
    expect(formatDiagnostic(diagnostic).split("\n")).toEqual([
      "a.xlsx 'Bob''s units'!C2: error: no [wrong-type]",
      "  2 | wolf |  | lots | 1",
      "    |           ^^^^",
    ]);
  });
});

/** Returns what exceljs gives for a cell as a plain value. */
function plainValue(value) {
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== "object" || value === null) return value;
  return value.richText?.map(({ text }) => text).join("") ?? plainValue(value.error ?? value.text);
}

testWith(["corpora"], "every workbook of Luban's examples has the cells that exceljs reads", async () => {
  const folder = join(TOOLS.corpora, "luban-xlsx");
  const files = filesBelow(folder).filter((file) => file.endsWith(".xlsx"));
  let compared = 0;
  for (const bytes of files.map((file) => readFileSync(join(folder, file)))) {
    const theirs = await new ExcelJS.Workbook().xlsx.load(bytes);
    const { sheets } = workbookGrid(decode(bytes, { isWhole: true }));
    expect(sheets.map(({ name }) => name)).toEqual(theirs.worksheets.map(({ name }) => name));
    for (const sheet of sheets) {
      const expected = {};
      const other = theirs.getWorksheet(sheet.name);
      const cells = cellsOf(sheet);
      const note = (cell) => {
        const value = plainValue(cell.master.formula ? cell.master.result : cell.value);
        if ((value ?? "") !== "") expected[cell.address] = value;
      };
      other.eachRow((row) => row.eachCell((cell) => cell.master === cell && note(cell)));
      // A merged value is repeated only in rows and columns that hold something.
      const [rows, columns] = [/\d+/, /\D+/].map(
        (part) => new Set(Object.keys(expected).map((at) => part.exec(at)[0])),
      );
      for (const row of rows) for (const column of columns) note(other.getCell(column + row));
      const typed = { number: (text) => readNumber(text, true), boolean: (text) => text === "TRUE" };
      typed.date = (text) => new Date(text.includes("T") ? `${text}Z` : text).toISOString();
      const found = cells.map(([name, { stored, text }]) => [name, stored ? typed[stored](text) : text]);
      expect(Object.fromEntries(found)).toEqual(expected);
      compared += found.length;
    }
  }
  expect([files.length, compared > 5000]).toEqual([65, true]);
});
