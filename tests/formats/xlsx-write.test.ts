// How changes to a workbook's grid are written into its parts, and which of them are refused.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { AreaIndex } from "../../src/formats/xlsx/area-index.js";
import { areaOf, cellArea, enclosing, overlap } from "../../src/formats/xlsx/areas.js";
import { XLSX_FORMAT } from "../../src/formats/xlsx/format.js";
import { workbookGrid } from "../../src/formats/xlsx/grid.js";
import { partsOf, relationships, workbook, zipped } from "../support/workbooks.js";

const SHEET = "xl/worksheets/sheet1.xml";
const UNITS = [
  ["id", "hp", "speed"],
  ["wolf", 12, 1.5],
  ["bat", 2, 3],
];
const ONLY_UNITS = { table: { sheet: "Units", comment: "#" } };

const decode = (bytes) => XLSX_FORMAT.decode("a.xlsx", bytes, ({ message }) => expect.fail(message), {});
const linesOf = (bytes) => decode(bytes).text.match(/(?<=^Units!).*/gm);
const number = (value) => ({ text: String(value), stored: "number" });
const date = (text) => ({ text, stored: "date" });
const set = (name, cell) => ({ op: "set", row: areaOf(name).top, column: areaOf(name).left, cell });
const insert = (after, id) => ({ op: "insertRow", after, cells: [{ text: id }, number(1)] });
const formula = (text, value = 1) => ({ formula: text, value });

/** Makes the changes in the first sheet. */
function changed(bytes, changes, sources = [ONLY_UNITS]) {
  const source = decode(bytes);
  const grid = workbookGrid(source);
  const after = applyEdits(source.text, grid.editsFor(grid.sheets[0], changes));
  return XLSX_FORMAT.encode({ bytes, before: source.text, after, sources });
}

function withTable(sheets, ref = "A1:C3") {
  const columns = UNITS[0].map((name, i) => `<tableColumn id="${i + 1}" name="${name}"/>`).join("");
  return workbook(sheets, {
    parts: {
      "xl/worksheets/_rels/sheet1.xml.rels": relationships([["table", "../tables/t.xml"]]),
      "xl/tables/t.xml": `<table displayName="Beasts" ref="${ref}"><autoFilter ref="A1:C3"/><tableColumns count="3">${columns}</tableColumns></table>`,
    },
  });
}

describe("cells", () => {
  test("a changed cell keeps its style, and nothing else changes", () => {
    const bytes = workbook({ Units: [...UNITS, ["imp", { value: 5, format: "0.00" }]], Notes: [["hello"]] });
    const before = partsOf(bytes);
    expect(partsOf(changed(bytes, [set("B4", number(6))]))).toEqual({
      ...before,
      [SHEET]: before[SHEET].replace('<c r="B4" s="1"><v>5</v>', '<c r="B4" s="1"><v>6</v>'),
    });
  });

  test("any text comes back as text, and never as a formula", () => {
    const texts = ["=SUM(A1)", "007", "TRUE", " a\r\nb ", "_x0041_", "_x0041\r", "<&]]>", "\0\ud800\uffff", "🐺 | x"];
    const bytes = changed(workbook({ Units: UNITS }), [
      { op: "insertRow", after: 3, cells: texts.map((text) => ({ text })) },
    ]);
    const { cells } = workbookGrid(decode(bytes)).sheets[0].rows[3];
    expect(cells.map(({ text, stored }) => stored ?? text)).toEqual(texts);
    expect(partsOf(bytes)[SHEET]).not.toContain("<f");
    expect(partsOf(bytes)[SHEET]).toContain('<dimension ref="A1:I4"/>');
  });

  test.each([false, true])("dates, percentages and long integers keep their meaning (from 1904: %s)", (date1904) => {
    const row = ["wolf", { value: 9, format: 14 }, { value: 0.5, format: 9 }, { value: 9, format: 14 }, 1];
    const values = [date("2024-03-01"), number("7%"), number(13), number("12345678901234567")];
    const changes = [
      ...values.map((cell, i) => set(`${"BCDE"[i]}2`, cell)),
      { op: "insertRow", after: 2, cells: [{ text: "bat" }, date("1999-12-31T23:59:59"), number(0.2)] },
      set("B9", date("2000-02-29")),
    ];
    expect(linesOf(changed(workbook({ Units: [["id"], row] }, { date1904 }), changes)).slice(1)).toEqual([
      '2 | wolf | 2024-03-01 | 7% | "13" | "12345678901234567"',
      "3 | bat | 1999-12-31T23:59:59 | 20%",
      "9 |  | 2000-02-29",
    ]);
  });

  test("a sheet with prefixes and no names for its cells takes edits", () => {
    const cell = (value) => `<x:c><x:v>${value}</x:v></x:c>`;
    const rows = `<x:row>${cell(1)}${cell(2)}</x:row><x:row>${cell(3)}${cell(4)}</x:row>`;
    const parts = { [SHEET]: `<x:worksheet><x:sheetData>${rows}</x:sheetData></x:worksheet>` };
    const bytes = changed(workbook({ Units: [] }, { parts }), [set("A1"), insert(1, "new"), set("D2", number(5))]);
    expect(linesOf(bytes)).toEqual(["1 |  | 2", "2 | new | 1", "3 | 3 | 4 |  | 5"]);
    expect(partsOf(bytes)[SHEET]).not.toMatch(/<(?!\/?x:)/);
  });

  test("merged cells change together or not at all", () => {
    const bytes = workbook({ Units: { rows: [UNITS[0], UNITS[1], ["bat", undefined, 3]], merged: ["B2:B3"] } });
    expect(() => changed(bytes, [set("B3", number(1))])).toThrow("Units!B3 is part of the merged B2:B3");
    expect(linesOf(changed(bytes, [set("B2", number(1)), set("B3", number(1))]))[2]).toBe("3 | bat | ^1 | 3");
    expect(partsOf(changed(bytes, [{ op: "removeRow", row: 2 }]))[SHEET]).not.toContain("mergeCell");
  });

  test("a table and a filter take in a new row and a new column", () => {
    const bytes = withTable({ Units: { rows: UNITS, after: '<autoFilter ref="A1:C3"/>' } });
    const parts = partsOf(changed(bytes, [insert(3, "imp"), set("D1", { text: "a&b" })]));
    expect(parts[SHEET]).toContain('<autoFilter ref="A1:D4"/>');
    expect(parts["xl/tables/t.xml"]).toMatch(/ref="A1:D4"><autoFilter ref="A1:D4"\/><tableColumns count="4">/);
    expect(parts["xl/tables/t.xml"]).toContain('<tableColumn id="4" name="a&amp;b"/></tableColumns>');
    expect(() => changed(bytes, [set("B1", { text: "life" })])).toThrow("Units!B1 is a heading of the table Beasts");
  });
});

describe("formulas", () => {
  const shared = (text) => formula(text ? `<f t="shared" si="0" ref="D2:D3">${text}</f>` : '<f t="shared" si="0"/>');
  const withColumn = (name, ...cells) => UNITS.map((row, i) => [...row, [name, ...cells][i]]);

  test("a formula's cell is refused, also if it is empty or part of an array", () => {
    const array = formula('<f t="array" ref="D2:D3">B2:B3</f>');
    for (const rows of [withColumn("x", 1, formula('""', "")), withColumn("x", array, 2)])
      expect(() => changed(workbook({ Units: rows }), [set("D3", number(9))])).toThrow("Units!D3 has a formula");
  });

  /** Tells whether B3 can change while a baked formula in another sheet's A2 reads as given. */
  function mayChange(text, helper = "1") {
    const names = { Life: "Units!$B$3", Chain: "Life*2", Loop: "Loop+Units!$C$3", Beside: "Units!$B1" };
    const defined = Object.entries(names).map(([name, to]) => `<definedName name="${name}">${to}</definedName>`);
    const parts = partsOf(withTable({ Units: UNITS, "Bob's": [[formula(helper)]], Sums: [["id"], [formula(text)]] }));
    const main = parts["xl/workbook.xml"].replace(
      "</sheets>",
      () => `</sheets><definedNames>${defined.join("")}</definedNames>`,
    );
    try {
      changed(
        zipped({ ...parts, "xl/workbook.xml": main }),
        [set("B3", number(9))],
        [ONLY_UNITS, { table: { sheet: "Sums" } }],
      );
      return true;
    } catch ({ message }) {
      expect(message).toMatch("Units!B3 may be used by the formula in Sums!A2, which is baked");
      return false;
    }
  }

  test("an edit is refused if a baked formula may read the cell", () => {
    const reading = ["units!$B$3", "SUM(Units!A1:C9)", "SUM(Units!B:B)", "SUM('Units'!3:3)", "SUM('Units:Bob''s'!B3)"];
    reading.push("chain+1", "Beside", "SUM(Beasts[hp])", "SUM(Beasts[[id]:[speed]])", "ROWS(Beasts)", 'INDIRECT("x")');
    reading.push("OFFSET(Units!A1,1,1)", "Units!A1:INDEX(Units!C:C,9)", "SUMIF(Units!A1:A3,1,Units!B1)");
    expect(reading.filter((text) => mayChange(text))).toEqual([]);
    expect(mayChange("'Bob''s'!A1", "Units!B3")).toBe(false);
  });

  test("an edit is made if no baked formula can read the cell", () => {
    const others = ["B3", "Units!B2+Units!C3", "SUM(Units!C:C)", '"Units!B3"&LOG10(1E3)', "[1]Units!B3", "Loop"];
    others.push("SUM(Beasts[speed])", "Beasts[[#This Row],[hp]]", "'Bob''s'!A1", "IFERROR(#REF!,Sums!A2)");
    expect(others.filter((text) => !mayChange(text))).toEqual([]);
  });

  test("the index of areas gives each area once, for the first cell in it", () => {
    const cell = fc.tuple(fc.integer({ min: 1, max: 70 }), fc.nat(20));
    const area = fc.tuple(cell, cell).map(([a, b]) => enclosing(cellArea(...a), cellArea(...b)));
    const agrees = (areas, cells) => {
      const [index, left] = [new AreaIndex(), new Set(areas.keys())];
      for (const [i, each] of areas.entries()) index.add(each, i);
      for (const at of cells) {
        const holders = [...left].filter((i) => overlap(areas[i], cellArea(...at)) && left.delete(i));
        expect(index.take(...at).sort()).toEqual(holders.sort());
      }
    };
    fc.assert(fc.property(fc.array(area), fc.array(cell), agrees), { seed: 1 });
  });

  test("each cell of a shared formula reads its own row", () => {
    const bytes = workbook({ Units: withColumn("x", shared("B2*$C$2"), shared()) });
    expect(() => changed(bytes, [set("B3", number(9))])).toThrow("formula in Units!D3");
    expect(linesOf(changed(bytes, [set("C3", number(9))]))[2]).toBe("3 | bat | 2 | 9 | 1");
  });

  test("formulas that are not baked are calculated on opening, and only if they must be", () => {
    const rows = [[formula("B3")], ...withColumn("# dps", formula("B3")), ["# sum", formula("SUM(B3:B4)")]];
    const main = (bytes, name) => partsOf(changed(bytes, [set(name, number(9))]))["xl/workbook.xml"];
    expect(main(workbook({ Units: rows }), "B3")).toContain('</sheets><calcPr fullCalcOnLoad="1"/>');
    const bytes = workbook({ Units: rows }, { inWorkbook: '<calcPr calcId="1"/>' });
    expect(main(bytes, "B3")).toContain('<calcPr calcId="1" fullCalcOnLoad="1"/>');
    expect(main(bytes, "C3")).toBe(partsOf(bytes)["xl/workbook.xml"]);
  });

  test("a removed row takes its formulas with it, and the rows that shared one keep theirs", () => {
    const parts = partsOf(workbook({ Units: withColumn("x", shared("B2*$C$1"), shared()) }));
    const list = "xl/_rels/workbook.xml.rels";
    const chain = relationships([["calcChain", "calcChain.xml"]])
      .replace(/<Relationships.*?>/, "")
      .replace("r0", "r9");
    const bytes = zipped({
      ...parts,
      [list]: parts[list].replace("</Relationships>", chain),
      "xl/calcChain.xml": "<a/>",
    });
    const after = partsOf(changed(bytes, [{ op: "removeRow", row: 2 }]));
    expect(after[SHEET].match(/<f.*?<\/f>/g)).toEqual(["<f>B3*$C$1</f>"]);
    expect({ ...after, [SHEET]: "" }).toEqual({ ...parts, [SHEET]: "" });
  });
});

describe("new rows", () => {
  test("a new row takes a blank one, and then nothing moves", () => {
    const bytes = changed(workbook({ Units: [UNITS[0], UNITS[1], [], UNITS[2]] }), [insert(2, "imp")]);
    expect(linesOf(bytes).slice(2)).toEqual(["3 | imp | 1", "4 | bat | 2 | 3"]);
  });

  test("rows move down with all that names them", () => {
    const after =
      '<conditionalFormatting sqref="B2:B3 C3"><cfRule><formula>$B3&gt;1</formula></cfRule></conditionalFormatting>' +
      '<dataValidation sqref="B1:B1048576"><formula1>"A3,B3"</formula1></dataValidation><xm:sqref>C3</xm:sqref>';
    const rows = UNITS.map((row, i) => [...row, i === 0 ? "# dps" : formula(`B${i + 1}*C${i + 1}`)]);
    const sheets = { Units: { rows, merged: ["E3:F3"], after }, Sums: [[formula("SUM(Units!B2:B3)+B3+Units!C:C")]] };
    const parts = {
      "xl/worksheets/_rels/sheet1.xml.rels": relationships([
        ["comments", "../c.xml"],
        ["drawing", "../d.xml"],
      ]),
      "xl/c.xml": '<comment ref="A2"/><comment ref="A3"/>',
      "xl/d.xml": "<xdr:row>1</xdr:row><xdr:rowOff>5</xdr:rowOff><xdr:row>2</xdr:row>",
      "xl/charts/chart1.xml": "<c:f>Units!$B$2:$B$3</c:f><c:f>Sums!$B$3</c:f>",
    };
    const inWorkbook = '<definedNames><definedName name="Bat">Units!$A$3</definedName></definedNames>';
    const bytes = changed(workbook(sheets, { parts, inWorkbook }), [
      insert(2, "imp"),
      insert(2, "elf"),
      insert(3, "orc"),
    ]);
    expect(linesOf(bytes).slice(2)).toEqual(["3 | imp | 1", "4 | elf | 1", "5 | bat | 2 | 3 | 1", "6 | orc | 1"]);
    const moved = partsOf(bytes);
    const named = (part) => moved[part].match(/(?<=ref="|<(?:c:f|f|formula1?|xm:sqref)>|"Bat">)[^"<]+|"A3,B3"/g);
    const inSheet = ["A1:D6", "B2*C2", "B5*C5", "E5:F5", "B2:B5 C5", "$B5&gt;1", "B1:B1048576", '"A3,B3"', "C5"];
    expect(named(SHEET)).toEqual(inSheet);
    expect(named("xl/worksheets/sheet2.xml")).toContain("SUM(Units!B2:B5)+B3+Units!C:C");
    expect(named("xl/workbook.xml")).toEqual(["Units!$A$5"]);
    expect(named("xl/c.xml")).toEqual(["A2", "A5"]);
    expect(named("xl/charts/chart1.xml")).toEqual(["Units!$B$2:$B$5", "Sums!$B$3"]);
    expect(moved["xl/d.xml"]).toBe(parts["xl/d.xml"].replace(">2<", ">4<"));
  });

  test("a table's row of totals moves down, and the table grows", () => {
    const bytes = withTable({ Units: [...UNITS, ["# sum", formula("SUM(Beasts[hp])")]] }, "A1:C4");
    const table = partsOf(changed(bytes, [insert(3, "imp")]))["xl/tables/t.xml"];
    expect(table).toContain('ref="A1:C5"><autoFilter ref="A1:C4"/>');
  });

  test.each([
    ["formula in Units!B4", [UNITS[0], UNITS[1], ["bat", formula("ROW()")]]],
    ["formula in Units!B2", [UNITS[0], ["wolf", formula("ROWS(C2:C3)")], UNITS[2]]],
    ["an array formula", [UNITS[0], ["wolf", formula('<f t="array" ref="B2:B3">1</f>')], UNITS[2]]],
    ["the type pivotTable", UNITS, { "xl/worksheets/_rels/sheet1.xml.rels": relationships([["pivotTable", "p.xml"]]) }],
  ])("rows do not move past %s", (reason, rows, parts = {}) => {
    expect(() => changed(workbook({ Units: rows }, { parts }), [insert(2, "imp")])).toThrow(reason);
  });
});
