// A workbook that cannot be read is given up with an `UnreadableWorkbook`, however deep in its parts the reader is.
import type { DiagnosticCode } from "../../diagnostics/codes.js";
import { MAX_WORKBOOK_SIZE } from "../limits.js";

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

export function tooLarge(): UnreadableWorkbook {
  const message = `this workbook unpacks to more than ${MAX_WORKBOOK_SIZE / 2 ** 20} MiB`;
  return new UnreadableWorkbook(message, "divide it into several workbooks", "too-large");
}
