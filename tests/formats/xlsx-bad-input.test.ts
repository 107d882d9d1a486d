// Files that are called .xlsx and cannot be read as a workbook. Each gets one error that says what it is.
import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_WORKBOOK_SIZE } from "../../src/formats/limits.js";
import { decodeWorkbook } from "../../src/formats/xlsx/decode.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";
import { partsOf, relationships, workbook, zipped } from "../support/workbooks.js";

const SHEET = "xl/worksheets/sheet1.xml";
const ROWS = [
  ["id", "hp"],
  ["wolf", 12],
];
const GOOD = workbook({ S: ROWS });
const withPart = (name, content) => zipped({ ...partsOf(GOOD), [name]: content });
const withRows = (rows) => withPart(SHEET, `<worksheet><sheetData>${rows}</sheetData></worksheet>`);
const compoundFile = (stream) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(stream, "utf16le")]);

/** Changes a number in the sheet's entry of the zip directory. */
function withDirectoryField(offset, value) {
  const bytes = Buffer.from(GOOD);
  bytes.writeUInt32LE(value, bytes.lastIndexOf(SHEET) - 46 + offset);
  return bytes;
}

function outcomeOf(bytes) {
  const reported = [];
  const source = decodeWorkbook("a.xlsx", bytes, ({ code, message }) => reported.push(`${code}: ${message}`), {});
  return source?.text ?? reported.join("\n");
}

test.each([
  ["unreadable: this is an old .xls workbook", compoundFile("Workbook")],
  ["unreadable: this workbook is encrypted", compoundFile("EncryptedPackage")],
  ["this workbook is encrypted", withDirectoryField(8, 0x80001)],
  ["damaged: the file is empty", new Uint8Array()],
  ["damaged: it is cut short", GOOD.subarray(0, GOOD.length - 30)],
  ["damaged: it is no zip archive", new Uint8Array(100)],
  ["this is a text file", Buffer.from("id,hp\nwolf,12\n")],
  ["an OpenDocument file (.ods)", zipped({ mimetype: "spreadsheet", "content.xml": "<a/>" })],
  ["a binary workbook", zipped({ "_rels/.rels": relationships([["officeDocument", "xl/workbook.bin"]]) })],
  ["another kind of Office document", withPart("xl/workbook.xml", "<document/>")],
  ["some other zip archive", zipped({ "a.txt": "a" })],
  [`it lacks the part ${SHEET}`, withPart(SHEET, undefined)],
  ["it lacks the part xl/styles.xml", withPart("xl/styles.xml", undefined)],
  ["is never closed", withPart(SHEET, partsOf(GOOD)[SHEET].slice(0, -40))],
  ["the sheet S is incomplete", withPart(SHEET, partsOf(GOOD)[SHEET].slice(0, -5))],
  ["fails its checksum", withDirectoryField(16, 1)],
  ["S!A1 does not hold the type of value", withRows('<row><c t="s"><v>99</v></c></row>')],
  ["S!B1 does not hold the type of value", withRows("<row><c/><c><v>1,5</v></c></row>")],
  ["row 1 of the sheet S is out of place", withRows('<row r="2"/><row r="1"/>')],
  ["a cell of row 1 of the sheet S is out of place", withRows('<row><c r="A1"/><c r="A1"/></row>')],
  ["the entity &x; is unknown", withRows('<row><c t="str"><v>&x;</v></c></row>')],
  ["too-large: this workbook unpacks to more than 256 MiB", withDirectoryField(24, MAX_WORKBOOK_SIZE)],
  ["is larger than its zip directory says", withDirectoryField(24, 10)],
])("%s", (message, bytes) => expect(outcomeOf(bytes)).toContain(message));

test("a small workbook cannot show more text than the limit, through shared strings or merged cells", () => {
  const long = "x".repeat(2 ** 20);
  expect(outcomeOf(workbook({ S: [Array(300).fill(long)] }))).toMatch(/^too-large/);
  const rows = [[long, ...Array(20).fill(1)], ...Array(20).fill([1])];
  expect(outcomeOf(workbook({ S: { rows, merged: ["A1:Z99"] } }))).toMatch(/^too-large/);
});

test("a workbook with any byte changed reads the same, or is refused", () => {
  const good = outcomeOf(GOOD);
  const isSafe = (at, byte) => {
    const outcome = outcomeOf(GOOD.with(at, byte));
    return outcome === good || /^(unreadable|too-large): .*$/s.test(outcome);
  };
  fc.assert(fc.property(fc.nat(GOOD.length - 1), fc.nat(255), isSafe), { seed: 1, numRuns: 1000 });
});

test("an .xls and a Git LFS pointer are named, and the files of an open workbook are no sources", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 1\n`;
  const project = oneType(object({ id: string, hp: integer }), { "a.xlsx": GOOD }, { files: "t/*" });
  project.write({ "t/~$a.xlsx": "x", "t/.~lock.a.xlsx#": "x", "t/4F2A1C00": GOOD, "t/9B3E77D1.tmp": GOOD });
  expect(await project.faults()).toEqual([]);
  expect(await project.write({ "t/b.XLS": "x" }).message()).toMatch(/cannot read \.xls files; .*save it as .*\.xlsx/);
  expect(await project.remove("t/b.XLS").write({ "t/b.xlsx": pointer }).message()).toMatch("is a Git LFS pointer");
});

test("a source whose name is like that of Excel's temporary files is read", async () => {
  const project = oneType(object({ hp: integer }), { "00000001": "hp = 1" }, { files: "t/*", format: "ini" });
  expect(await project.baked()).toEqual({ "00000001": { hp: 1 } });
});
