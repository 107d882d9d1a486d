// `bake export` writes a type's assets as a spreadsheet.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { exportType, spreadsheetOf } from "../analysis/export/export.js";
import { Failure } from "../diagnostics/failure.js";
import { count, either } from "../diagnostics/phrases.js";
import { printable } from "../diagnostics/print.js";
import { refuseOpen } from "../edit/save.js";
import { Disk } from "../files/disk.js";
import { Staging } from "../files/staging.js";
import { isInputOf } from "../repo/editable-files.js";
import { openWorkspace } from "./open-workspace.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printError } from "./terminal.js";

export async function exportTable({ folder }: CommonFlags, type: string, file: string): Promise<number> {
  const spreadsheet = await spreadsheetOf(file);
  const { project } = await openWorkspace(folder);
  const path = resolve(folder, file);
  if (isInputOf(project, path))
    throw new Failure(`the project reads ${file}, or would read it; export to a file that no source takes`);
  refuseOpen(new Disk(dirname(path)), basename(path));
  const { bytes, rows, leftOut } = exportType(project, type, spreadsheet);
  const staging = new Staging(folder);
  try {
    staging.write(file, bytes, existsSync(path) ? { path: realpathSync(path), mode: statSync(path).mode } : undefined);
    staging.commit();
  } finally {
    staging.discard();
  }
  if (leftOut.length > 0)
    printError(printable(`left out, for errors that \`bake check\` shows: ${either(leftOut, "and")}`));
  print(`exported ${count(rows, "asset")} to ${file}`);
  return EXIT.done;
}
