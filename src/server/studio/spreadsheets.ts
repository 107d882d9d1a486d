// Exports and imports for the studio's table. Files cross the socket as base64, so the server opens no path that a page
// names, and a file's name serves only to tell its format and to label its errors.
import { exportType, spreadsheetOf } from "../../analysis/export/export.js";
import { isError } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/failure.js";
import { EditError } from "../../edit/edit-error.js";
import { TableImport } from "../../edit/import/import.js";
import { digestOf } from "../../files/digest.js";
import type { CommandResult } from "../../tree/commands.js";
import type { ExportedFile, ExportRequest, ImportPreview, ImportRequest } from "./api.js";
import type { StudioWorkspace } from "./workspace.js";

/** A preview lists this many changes, and this many diagnostics. Its summary counts them all. */
const MAX_LISTED = 200;

export async function exportTable(
  { workspace }: StudioWorkspace,
  { type, file }: ExportRequest,
): Promise<ExportedFile> {
  const spreadsheet = await spreadsheetOf(file);
  const { bytes, leftOut } = await workspace.runExclusive(() => exportType(workspace.project, type, spreadsheet));
  return { base64: Buffer.from(bytes).toString("base64"), leftOut };
}

export async function previewImport({ workspace }: StudioWorkspace, request: ImportRequest): Promise<ImportPreview> {
  try {
    const table = await importOf(request);
    const files = await workspace.preview([table.edit]);
    const { changed = [], newKeys = [] } = table.summary ?? {};
    return {
      version: files.length > 0 ? versionOf(table) : undefined,
      summary: [...(files.length > 0 ? [] : ["nothing to change"]), ...table.summaryLines],
      changes: changed.slice(0, MAX_LISTED),
      newKeys: newKeys.slice(0, MAX_LISTED),
      diagnostics: table.warnings.slice(0, MAX_LISTED),
    };
  } catch (cause) {
    if (!(cause instanceof EditError || cause instanceof Failure)) throw cause;
    const errorsFirst = cause.diagnostics.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
    return { summary: [cause.message], changes: [], newKeys: [], diagnostics: errorsFirst.slice(0, MAX_LISTED) };
  }
}

/** Refuses an import that would no longer do what its preview showed. */
export async function applyImport({ sources }: StudioWorkspace, request: ImportRequest): Promise<CommandResult> {
  const table = await importOf(request);
  const refuseOther = () => {
    if (versionOf(table) !== request.version)
      throw new EditError("the sources have changed since this list was made; choose the file again");
  };
  return sources.apply([table.edit, refuseOther]);
}

async function importOf({ type, file, base64 }: ImportRequest): Promise<TableImport> {
  return new TableImport(type, file, Buffer.from(base64, "base64"), await spreadsheetOf(file));
}

function versionOf({ summary }: TableImport): string {
  return digestOf(Buffer.from(JSON.stringify([summary?.changed, summary?.newKeys])));
}
