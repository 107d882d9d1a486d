// A table of 300,000 cells, against the same records as JSON, and against a library that only reads it.
import { join } from "node:path";
import ExcelJS from "exceljs";
import { coldBake, PACKAGE, race, row, run } from "./measure.js";
import { keyOf, object, projectFiles, UNIT_SCHEMA, unit, writeFiles } from "./records.js";

const ROWS = 25_000;
const COLUMNS =
  "id name level flying element tags stats.health stats.mana stats.armor stats.speed stats.sight cost".split(" ");

const { name, level, flying, element, tags, stats } = UNIT_SCHEMA.properties;
const SCHEMA = object({ id: name, name, level, flying, element, tags, stats, cost: stats.properties.health });

function record(index) {
  const { name, level, flying, element, tags, stats, curve } = unit(index);
  return { id: keyOf(index), name, level, flying, element, tags: tags.slice(0, 2), stats, cost: curve[0] };
}

/** Returns the header and the rows, in which a list is one text. */
function rowsOf(records) {
  const cellOf = (value, column) => {
    const cell = column.split(".").reduce((outer, step) => outer[step], value);
    return Array.isArray(cell) ? cell.join(", ") : cell;
  };
  return [COLUMNS, ...records.map((each) => COLUMNS.map((column) => cellOf(each, column)))];
}

function writeProject(folder, source, content) {
  writeFiles(folder, [...projectFiles(source, SCHEMA), [source.files, content]]);
  return folder;
}

/** exceljs writes a workbook as Excel does, with shared strings. */
async function workbookOf(rows) {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet("Units").addRows(rows);
  return Buffer.from(await workbook.xlsx.writeBuffer());
}

function readWithExceljs(file) {
  const script = 'new (require("exceljs").Workbook)().xlsx.readFile(process.argv[1])';
  return { work: () => run(PACKAGE, process.execPath, "-e", script, file) };
}

export async function tables(scratch) {
  const records = Array.from({ length: ROWS }, (_, index) => record(index));
  const lines = rowsOf(records).map((cells) => cells.map((cell) => (/,/.test(cell) ? `"${cell}"` : cell)).join(","));
  const json = writeProject(join(scratch, "json"), { files: "units.json", records: "/*", key: "id" }, records);
  const csv = writeProject(join(scratch, "csv"), { files: "units.csv", key: "id" }, `${lines.join("\r\n")}\r\n`);
  const xlsx = writeProject(
    join(scratch, "xlsx"),
    { files: "units.xlsx", key: "id" },
    await workbookOf(rowsOf(records)),
  );
  const exceljs = readWithExceljs(join(xlsx, "units.xlsx"));
  const times = await race({ json: coldBake(json), csv: coldBake(csv), xlsx: coldBake(xlsx), exceljs });
  row("Cold build, 300,000 cells of CSV", times.csv, "bake on JSON", times.json, 1.5);
  row("Cold build, 300,000 cells of XLSX", times.xlsx, "exceljs, reading only", times.exceljs, 1);
}
