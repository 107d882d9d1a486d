// Reads the text of a workbook as a grid, and turns changes of the grid into edits of that text. Whether the workbook
// can take them is decided when the text is encoded.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { ReadOptions } from "../document.js";
import { lastStartingBy } from "../sorted-search.js";
import type { Cell, Grid, GridChange, NewRow, Row, Sheet } from "../table/grid.js";
import {
  headingOf,
  inColumn,
  joinTokens,
  labelOf,
  SEPARATOR,
  storedTypeOf,
  textOfToken,
  tokenOf,
  visitTokens,
} from "./text-syntax.js";
import { type RowLine, type SheetLines, sheetLinesOf } from "./workbook-text.js";

export function workbookGrid(source: SourceText): Grid {
  const lines = sheetLinesOf(source.text);
  return {
    sheets: lines.map(({ name, isHidden, rows }) => ({ name, isHidden, rows: rows.map((row) => rowOf(source, row)) })),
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

function rowOf(source: SourceText, row: RowLine): Row {
  const line = source.text.slice(row.start, row.end);
  const cells: (Cell | undefined)[] = [];
  visitTokens(line, row.labelEnd, (column, from, to, isMerged) => {
    if (from === to) return;
    const token = line.slice(from, to);
    const start = row.start + from;
    const end = row.start + to;
    const text = textOfToken(token);
    const stored = storedTypeOf(token);
    const fault = token[0] === "#" || token[0] === "=" ? faultAt({ source, start, end }, token) : undefined;
    cells[column] = { kind: "text", source, start, end, text, syntax: "cell", stored, fault, isMerged };
  });
  const start = Math.min(row.start + row.labelEnd + SEPARATOR.length, row.end);
  return { number: row.number, start, end: row.end, cells };
}

function faultAt(range: SourceRange, token: string): () => Diagnostic {
  const [message, hint] = token.startsWith("#")
    ? [`this cell shows the error ${token}`, "mend its formula, or type a value in its place"]
    : ["this cell's formula has never been calculated", "open the workbook in Excel or LibreOffice, and save it"];
  return () => error("unreadable", range, message, hint);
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
