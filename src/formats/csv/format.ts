// Describes CSV and TSV to the registry of formats.
import { tableFormat } from "../table/format.js";
import { CsvEditor } from "./edit.js";
import { type CsvGrid, readCsv } from "./read.js";
import { csvTypingsAt } from "./typing.js";

export const CSV_FORMAT = separatedFormat("csv", ",");
export const TSV_FORMAT = separatedFormat("tsv", "\t");

function separatedFormat(name: string, usualSeparator: string) {
  return tableFormat({
    name,
    label: name.toUpperCase(),
    readGrid: (source, report, options) => readCsv(source, report, options, usualSeparator),
    typingsAt: (source, offset, options) => csvTypingsAt(source, offset, options, usualSeparator),
    textOfRows(rows, like, { table }) {
      const editor = (like as CsvGrid | undefined)?.editor ?? new CsvEditor("", table?.separator ?? usualSeparator, []);
      return editor.fileWith(rows);
    },
    loadSpreadsheet: async () => (await import("./export.js")).csvSpreadsheet(usualSeparator),
  });
}
