// Imports a table into the sources of one type. The steps are the calls in `TableImport.edit`: read the header, plan
// each row, apply the plans, and sum up. Every error points at a cell of the imported file.
import { findTabularType, keyFieldOf } from "../../analysis/export/assets.js";
import { keyHeaderOf } from "../../analysis/export/headers.js";
import { readSnapshot } from "../../analysis/export/snapshot.js";
import { type Diagnostic, isError, sortDiagnostics } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import type { Spreadsheet } from "../../formats/spreadsheet.js";
import { EditError } from "../edit-error.js";
import type { EditFunction } from "../workspace.js";
import { RowApplier } from "./apply.js";
import { readColumns } from "./columns.js";
import { RowPlanner } from "./plan.js";
import { describeImport, type ImportSummary, summarize } from "./summary.js";

export class TableImport {
  /** These three tell of the last time that `edit` ran to its end. */
  summary: ImportSummary | undefined;
  summaryLines: readonly string[] = [];
  warnings: readonly Diagnostic[] = [];

  /** `file` is the name by which diagnostics call the file that has these bytes. */
  constructor(
    private readonly typeName: string,
    private readonly file: string,
    private readonly bytes: Uint8Array,
    private readonly spreadsheet: Spreadsheet,
  ) {}

  /** This is the edit to give a workspace. It throws an `EditError` with all of the table's errors, if it has any. */
  readonly edit: EditFunction = async (project, transaction, refresh) => {
    const { typeName, file, spreadsheet } = this;
    const { isWorkbook } = spreadsheet;
    const type = findTabularType(project, typeName);
    const diagnostics: Diagnostic[] = [];
    const report = (diagnostic: Diagnostic) => void diagnostics.push(diagnostic);
    const refusal = () => {
      const sorted = sortDiagnostics(diagnostics);
      return new EditError(`${file} has ${count(sorted.filter(isError).length, "error")}`, sorted);
    };

    const keyField = keyFieldOf(project, type);
    const names = { name: typeName, keyHeader: keyHeaderOf(type.shape, keyField) };
    const saved = spreadsheet.read(file, this.bytes, names, report);
    const snapshot = saved?.snapshot && readSnapshot(file, typeName, saved.snapshot, report);
    const columns = saved && !diagnostics.some(isError) && readColumns(type, keyField, file, saved, report);
    if (!columns) throw refusal();
    const table = { ...saved, isWorkbook, columns, report };
    const plans = new RowPlanner(project, type, table, snapshot).planAll();
    await new RowApplier(project, transaction, type, table, plans).applyAll(refresh);
    if (diagnostics.some(isError)) throw refusal();

    this.summary = summarize(project, type, table, plans);
    this.summaryLines = describeImport(this.summary, !!snapshot);
    this.warnings = sortDiagnostics(diagnostics);
  };
}
