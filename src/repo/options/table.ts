// Checks that a source's options fit its tables: `table` needs files that are tables, and `records` needs other files.
import { quote } from "../../diagnostics/phrases.js";
import { formatsOfGlobs } from "../../formats/registry.js";
import type { SourceOptions } from "../project-file.js";
import type { RefuseOption } from "./check.js";

export function checkTableOptions({ files, format, table, records }: SourceOptions, refuse: RefuseOption): void {
  const formats = formatsOfGlobs([files].flat(), format);
  const label = formats?.[0]?.label;
  if (table && formats?.every(({ isTable }) => !isTable)) {
    refuse(["table"], `"table" is for tables, and this source's files are ${label}`);
    return;
  }
  if (table?.sheet !== undefined && formats?.every(({ hasSheets }) => !hasSheets))
    refuse(["table", "sheet"], `"table.sheet" is for workbooks, and this source's files are ${label}`);
  if (table?.separator !== undefined && formats?.every(({ hasSheets }) => hasSheets))
    refuse(["table", "separator"], `"table.separator" is for tables in text, and this source's files are ${label}`);
  if (table?.header !== undefined && [table.skip].flat().includes(table.header))
    refuse(["table", "skip"], `row ${table.header} is the header, so it cannot be skipped`);
  if (records !== undefined && !/^\/*\*\/*$/.test(records) && formats?.every(({ isTable }) => isTable)) {
    const hint = 'leave "records" out; "where" chooses among rows, and "table": { "sheet": ... } among sheets';
    refuse(["records"], `a table's records are its rows, so ${quote(records)} finds none`, hint);
  }
}
