// `bake import` changes sources to agree with a spreadsheet.
import { basename, dirname, resolve } from "node:path";
import { spreadsheetOf } from "../analysis/export/export.js";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { printable } from "../diagnostics/print.js";
import { TableImport } from "../edit/import/import.js";
import { Disk } from "../files/disk.js";
import { type EditFlags, edit } from "./edit.js";
import { EXIT, print, printDiagnostics, printError } from "./terminal.js";

export async function importTable(flags: EditFlags, type: string, file: string): Promise<number> {
  const spreadsheet = await spreadsheetOf(file);
  const table = new TableImport(type, file, readBytes(flags.folder, file), spreadsheet);
  const status = await edit(flags, [table.edit]);
  if (status !== EXIT.done) return status;
  printDiagnostics(table.warnings);
  // With `--dry-run`, standard output is a diff and nothing else.
  for (const line of table.summaryLines) (flags.dryRun ? printError : print)(printable(line));
  return status;
}

function readBytes(folder: string, file: string): Uint8Array {
  let reason = "it does not exist";
  try {
    // A `Disk` takes only relative paths, and the file may be anywhere.
    const path = resolve(folder, file);
    const content = new Disk(dirname(path)).read(basename(path));
    if (content) return content.bytes;
  } catch (cause) {
    reason = reasonOf(cause);
  }
  throw new Failure(`${file} cannot be read: ${reason}`);
}
