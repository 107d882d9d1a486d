// Reads the text of a workbook as a grid, and turns changes of the grid into edits of that text. Whether the workbook
// can take them is decided when the text is encoded.
import type { SourceText } from "../../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { ReadOptions } from "../read-options.js";
import { lastStartingBy } from "../sorted-search.js";
import type { Grid, GridChange, NewRow, Sheet } from "../table/grid.js";
import { rowsOf } from "./rows.js";
import { headingOf, inColumn, joinTokens, labelOf, tokenOf } from "./text-syntax.js";
import { type SheetLines, sheetLinesOf } from "./workbook-text.js";

export function workbookGrid(source: SourceText): Grid {
  const lines = sheetLinesOf(source.text);
  return {
    sheets: lines.map(({ name, isHidden, rows }) => ({ name, isHidden, rows: rowsOf(source, rows) })),
    editsFor(sheet, changes) {
      const written = lines.find(({ name }) => name === sheet.name);
      return written && changes.flatMap((change) => editFor(sheet, written, change) ?? []);
    },
  };
}

/** Returns the text of a workbook that has each sheet which the source reads, and these rows in the last of them. */
export function textOfNewWorkbook(rows: readonly NewRow[], like: Grid | undefined, { table }: ReadOptions): string {
  const names = [table?.sheet ?? like?.sheets.find(({ isHidden }) => !isHidden)?.name ?? "Sheet1"].flat();
  const label = labelOf(names.at(-1) as string);
  const lines = rows.map((cells, i) => `${label}${i + 1}${joinTokens(cells.map(tokenOf))}\n`);
  return names.map((name) => headingOf(name, false, true)).join("") + lines.join("");
}

function editFor(sheet: Sheet, lines: SheetLines, change: GridChange): TextEdit | undefined {
  const number = change.op === "insertRow" ? change.after : change.row;
  const index = lastStartingBy(lines.rows, number, (row) => row.number);
  const line = lines.rows[index]?.number === number ? lines.rows[index] : undefined;
  const addLine = (rest: string) =>
    insertion(lines.rows[index + 1]?.start ?? lines.end, `${labelOf(lines.name)}${number}${rest}\n`);
  if (change.op === "insertRow") return addLine(`+${joinTokens(change.cells.map(tokenOf))}`);
  if (change.op === "removeRow") return line && splice(line.start, line.end + 1);
  const token = tokenOf(change.cell);
  const old = line && sheet.rows[index]?.cells[change.column];
  if (old) return splice(old.start, old.end, token);
  if (token === "") return undefined;
  // A new cell names its column, so that it does not depend on other edits of its line.
  return line ? insertion(line.end, inColumn(change.column, token)) : addLine(inColumn(change.column, token));
}
