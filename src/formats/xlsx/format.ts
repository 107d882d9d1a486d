// Describes XLSX to the registry of formats.
import { tableFormat } from "../table/format.js";
import { decodeWorkbook } from "./decode.js";
import { encodeWorkbook } from "./encode.js";
import { textOfNewWorkbook, workbookGrid } from "./grid.js";
import { SAVE_AS_XLSX } from "./refusals.js";

export const XLSX_FORMAT = tableFormat({
  name: "xlsx",
  label: "XLSX",
  lookalikes: { extensions: ["xls", "xlsb", "ods"], hint: SAVE_AS_XLSX },
  decode: decodeWorkbook,
  encode: encodeWorkbook,
  readGrid: workbookGrid,
  hasSheets: true,
  storesTypes: true,
  textOfRows: textOfNewWorkbook,
  loadSpreadsheet: async () => (await import("./export.js")).XLSX_SPREADSHEET,
});
