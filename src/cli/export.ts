// `bake export` writes a type's assets as a spreadsheet.
import { exportType, spreadsheetOf } from "../analysis/export/export.js";
import { count, either } from "../diagnostics/phrases.js";
import { printable } from "../diagnostics/print.js";
import { writeGivenFile } from "./given-files.js";
import { openWorkspace } from "./open-workspace.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printError } from "./terminal.js";

export async function exportTable({ folder }: CommonFlags, type: string, file: string): Promise<number> {
  const spreadsheet = await spreadsheetOf(file);
  const { project } = await openWorkspace(folder);
  const { bytes, rows, leftOut } = exportType(project, type, spreadsheet);
  writeGivenFile(project, folder, file, bytes);
  if (leftOut.length > 0)
    printError(printable(`left out, for errors that \`bake check\` shows: ${either(leftOut, "and")}`));
  print(`exported ${count(rows, "asset")} to ${file}`);
  return EXIT.done;
}
