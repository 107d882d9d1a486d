// Describes CSV and TSV to the registry of formats.
import { tableFormat } from "../table/format.js";
import { readCsv } from "./read.js";

export const CSV_FORMAT = tableFormat({ name: "csv", label: "CSV", readGrid: readCsv });

export const TSV_FORMAT = tableFormat({
  name: "tsv",
  label: "TSV",
  readGrid: (source, report, options) => readCsv(source, report, options, "\t"),
});
