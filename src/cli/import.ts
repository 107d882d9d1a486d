// `bake import` changes sources to agree with a spreadsheet.
import { spreadsheetOf } from "../analysis/export/export.js";
import { printable } from "../diagnostics/print.js";
import { TableImport } from "../edit/import/import.js";
import { type EditFlags, edit } from "./edit.js";
import { readGivenFile } from "./given-files.js";
import { EXIT, print, printDiagnostics, printError } from "./terminal.js";

export async function importTable(flags: EditFlags, type: string, file: string): Promise<number> {
  const spreadsheet = await spreadsheetOf(file);
  const table = new TableImport(type, file, readGivenFile(flags.folder, file), spreadsheet);
  const status = await edit(flags, [table.edit]);
  if (status !== EXIT.done) return status;
  printDiagnostics(table.warnings);
  // With `--dry-run`, standard output is a diff and nothing else.
  for (const line of table.summaryLines) (flags.dryRun ? printError : print)(printable(line));
  return status;
}
