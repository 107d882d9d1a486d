// Makes a `Format` from a reader of grids. All that tables have in common, from the header on, is in this folder.
import type { Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Format } from "../format.js";
import type { ReadOptions } from "../read-options.js";
import { TableEditor } from "./edit.js";
import { whyUnwritable } from "./edit-scalars.js";
import type { Grid, GridWriting } from "./grid.js";
import { readTables, type TableDocument } from "./read.js";
import { TABLE_RULES } from "./rules.js";

/** Any other member of `Format` that is given here replaces the one that tables share. */
export interface GridFormat
  extends GridWriting,
    Pick<Format, "name" | "label">,
    Partial<Omit<Format, "name" | "label">> {
  /** Reports what is wrong with the file, and returns as much of its grid as could be read. */
  readGrid(source: SourceText, report: Report, options: ReadOptions): Grid | undefined;
}

export function tableFormat(format: GridFormat): Format & GridFormat {
  return {
    isTable: true,
    relaxations: [],
    rules: TABLE_RULES,
    // Almost any text is a table of one column, so only an extension or an option makes a file one.
    recognises: () => false,
    // Excel makes the first of these, and LibreOffice the second.
    lockFilesOf: (name) => [`~$${name}`, `.~lock.${name}#`],
    read(source, report, options) {
      const grid = format.readGrid(source, report, options);
      return grid && readTables(grid, source, report, options);
    },
    editorOf: (_, root, options) => new TableEditor(format, root as TableDocument | undefined, options),
    whyUnwritable,
    ...format,
  };
}
