// Reads a CSV or TSV file into a grid of one sheet.
import type { Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { ReadOptions } from "../read-options.js";
import type { Grid } from "../table/grid.js";
import { CsvEditor } from "./edit.js";
import { RowScanner } from "./scan.js";
import { findSeparator } from "./separator.js";

export interface CsvGrid extends Grid {
  readonly separator: string;
  readonly editor: CsvEditor;
}

/** Excel does not show a `sep=` line, so the line after it is row 1. */
export function readCsv(source: SourceText, report: Report, options: ReadOptions, usualSeparator = ","): CsvGrid {
  const { separator, start } = findSeparator(source, options, usualSeparator);
  const rows = new RowScanner(source, start, separator, report).rows();
  const editor = new CsvEditor(source.text, separator, rows);
  return {
    separator,
    editor,
    decimal: separator === ";" ? "," : ".",
    sheets: [{ name: undefined, isHidden: false, rows }],
    editsFor: (_, changes) => editor.editsFor(changes),
  };
}
