// Makes the errors with which reading or writing a workbook is given up, however deep in its parts that happens.
import type { DiagnosticCode } from "../../diagnostics/codes.js";
import { formatCell } from "../../diagnostics/print.js";
import { MAX_WORKBOOK_SIZE } from "../limits.js";
import { cellName } from "./areas.js";

export const SAVE_AS_XLSX = "open it in Excel or LibreOffice, and save it as an Excel workbook (.xlsx)";

/** It is a `RangeError`, since that is how a format refuses to encode a file. */
export class UnreadableWorkbook extends RangeError {
  constructor(
    message: string,
    readonly hint: string,
    readonly code: DiagnosticCode = "unreadable",
  ) {
    super(message);
  }
}

export function damaged(why: string): UnreadableWorkbook {
  const hint = "restore it from version control, or let Excel or LibreOffice repair it";
  return new UnreadableWorkbook(`this workbook is damaged: ${why}`, hint);
}

/** `why` goes on from the name of the cell. */
export function cannotWrite(sheet: { name: string }, row: number, column: number, why: string): RangeError {
  return new RangeError(`${nameOfCell(sheet, row, column)} ${why}`);
}

export function nameOfCell(sheet: { name: string }, row: number, column: number): string {
  return formatCell({ sheet: sheet.name, cell: cellName(row, column) });
}

export function tooLarge(): UnreadableWorkbook {
  const message = `this workbook unpacks to more than ${MAX_WORKBOOK_SIZE / 2 ** 20} MiB`;
  return new UnreadableWorkbook(message, "divide it into several workbooks", "too-large");
}
