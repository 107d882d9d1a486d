// Exports and imports in the test's own process, and changes workbooks with exceljs, as a designer's program would.
import { readFileSync } from "node:fs";
import { exportType, spreadsheetOf } from "../../src/analysis/export/export.js";
import { formatPosition } from "../../src/diagnostics/print.js";
import { EditError } from "../../src/edit/edit-error.js";
import { TableImport } from "../../src/edit/import/import.js";

export async function exportTo(project, file, type = "T") {
  const { project: opened } = await project.workspace();
  const result = exportType(opened, type, await spreadsheetOf(file));
  project.write({ [file]: result.bytes });
  return result;
}

export async function importOf(project, file, type = "T") {
  return new TableImport(type, file, readFileSync(project.path(file)), await spreadsheetOf(file));
}

/** Returns the files that changed, the summary's lines, and each diagnostic as `place code`, with `!` for a warning. */
export async function importFrom(project, file, type = "T") {
  const table = await importOf(project, file, type);
  const outcome = (changes, diagnostics) => ({
    files: changes.map((change) => change.file),
    said: table.summaryLines,
    faults: diagnostics.map((each) => `${formatPosition(each)} ${each.code}${each.severity === "warning" ? "!" : ""}`),
    diagnostics,
  });
  try {
    return outcome(await (await project.workspace()).apply([table.edit]), table.warnings);
  } catch (cause) {
    if (!(cause instanceof EditError) || cause.diagnostics.length === 0) throw cause;
    return outcome([], cause.diagnostics);
  }
}

export async function openWorkbook(project, file) {
  const { Workbook } = (await import("exceljs")).default;
  return new Workbook().xlsx.load(readFileSync(project.path(file)));
}

/** `change` gets a function that finds a cell by its row's key and its column's header, and the sheet and the book. */
export async function changeWorkbook(project, file, change) {
  const book = await openWorkbook(project, file);
  const [sheet] = book.worksheets;
  const cell = (key, header) =>
    sheet.getCell(sheet.getColumn(1).values.indexOf(key), sheet.getRow(1).values.indexOf(header));
  change(cell, sheet, book);
  project.write({ [file]: new Uint8Array(await book.xlsx.writeBuffer()) });
}

/** Sets cells of a workbook, which are given as `{ key: { header: value } }`. */
export function setCells(project, file, rows) {
  return changeWorkbook(project, file, (cell) => {
    for (const [key, cells] of Object.entries(rows))
      for (const [header, value] of Object.entries(cells)) cell(key, header).value = value;
  });
}
