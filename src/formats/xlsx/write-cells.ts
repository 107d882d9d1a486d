// Writes cells into the XML of a sheet, and leaves the rest of it as it is.

import { applyEdits, insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { lastStartingBy } from "../sorted-search.js";
import { MAX_CELL_LENGTH } from "../spreadsheet.js";
import { areaName, cellArea, cellName, enclosing, LAST_COLUMN, LAST_ROW, overlap } from "./areas.js";
import { CellStyles } from "./cell-styles.js";
import { cellXml } from "./cell-xml.js";
import type { RowTokens } from "./changes.js";
import { attributeEdit, findElement, withAttribute, withContent } from "./markup.js";
import { cannotWrite } from "./refusals.js";
import { areaIn, SheetXml, type StoredRow } from "./sheet-xml.js";
import { textOfToken } from "./text-syntax.js";
import type { SheetPart, Workbook } from "./workbook.js";

/** `modelRows` maps each new row to the row that it follows, whose styles it takes. */
export function writeCells(
  workbook: Workbook,
  part: SheetPart,
  cells: ReadonlyMap<number, RowTokens>,
  modelRows: ReadonlyMap<number, number> = new Map(),
): void {
  if (cells.size === 0) return;
  workbook.parts.edit(part.part, (xml) =>
    new CellWriter(workbook, new SheetXml(part.name, xml)).edits(cells, modelRows),
  );
}

class CellWriter {
  private readonly rows: StoredRow[];
  private readonly styles: CellStyles;

  constructor(
    private readonly workbook: Workbook,
    private readonly sheet: SheetXml,
  ) {
    this.rows = [...sheet.rows()];
    this.styles = new CellStyles(workbook, sheet);
  }

  edits(cells: ReadonlyMap<number, RowTokens>, modelRows: ReadonlyMap<number, number>): TextEdit[] {
    const { data } = this.sheet;
    const rowEdits = inOrder(this.withoutMergedCells(cells)).map(([number, tokens]) => {
      const previous = this.rows[this.indexOf(number)];
      const own = previous?.number === number ? previous : undefined;
      const xml = this.rowXml(number, own, tokens, modelRows.get(number));
      return own ? splice(own.element.start, own.element.end, xml) : insertion(previous?.element.end ?? 0, xml);
    });
    const content = applyEdits(data.content, rowEdits) as string;
    return [splice(data.start, data.end, withContent(data, content)), ...this.dimensionEdits(cells)];
  }

  private indexOf(number: number): number {
    return lastStartingBy(this.rows, number, (row) => row.number);
  }

  /** A cell that only shows a merged range's value changes with the range's first cell, and cannot change alone. */
  private withoutMergedCells(cells: ReadonlyMap<number, RowTokens>): Map<number, RowTokens> {
    const kept = new Map(Array.from(cells, ([row, tokens]) => [row, new Map(tokens)]));
    const rows = inOrder(kept);
    for (const area of this.sheet.mergedAreas()) {
      const first = cells.get(area.top)?.get(area.left);
      const [from, to] = [area.top - 1, area.bottom].map((last) => lastStartingBy(rows, last, ([row]) => row) + 1);
      for (const [row, tokens] of rows.slice(from, to)) {
        for (const [column, token] of tokens) {
          if (!overlap(area, cellArea(row, column)) || (row === area.top && column === area.left)) continue;
          if (token !== first) throw cannotWrite(this.sheet, row, column, `is part of the merged ${areaName(area)}`);
          tokens.delete(column);
        }
      }
    }
    return kept;
  }

  private rowXml(number: number, row: StoredRow | undefined, tokens: RowTokens, modelRow: number | undefined): string {
    const { sheet } = this;
    const { prefix } = sheet.data;
    const element = row?.element ?? { prefix, name: "row", startTag: `<${prefix}row r="${number}">`, content: "" };
    const stored = row ? sheet.cellsOf(row) : [];
    const model = modelRow === undefined ? -1 : this.indexOf(modelRow);
    const above = [model, model - 1].flatMap((i) => this.rows[i] ?? []).map((each) => sheet.cellsOf(each));
    const edits = inOrder(tokens).map(([column, token]) => {
      if (number > LAST_ROW || column > LAST_COLUMN) throw cannotWrite(sheet, number, column, "is outside the sheet");
      if (textOfToken(token).length > MAX_CELL_LENGTH) throw cannotWrite(sheet, number, column, "would be too long");
      const previous = stored.findLast((cell) => cell.column <= column);
      const own = previous?.column === column ? previous : undefined;
      const style = this.styles.styleOf(token, { column, own, row }, above);
      const xml = cellXml(this.workbook, { name: cellName(number, column), token, style, prefix });
      return own ? splice(own.start, own.end, xml) : insertion(previous?.end ?? 0, xml);
    });
    // `spans` is only a hint of which columns a row uses, and a new cell may lie outside it.
    const hasNewCell = edits.some(({ start, end }) => start === end);
    const startTag = hasNewCell ? withAttribute(element.startTag, "spans", undefined) : element.startTag;
    return withContent({ ...element, startTag }, applyEdits(element.content, edits) as string);
  }

  /** Some readers look no further than the area that `dimension` names. */
  private dimensionEdits(cells: ReadonlyMap<number, RowTokens>): TextEdit[] {
    const dimension = findElement(this.sheet.xml.slice(0, this.sheet.data.start), "dimension");
    const before = areaIn(dimension);
    if (!dimension || !before) return [];
    const areas = [...cells].flatMap(([row, tokens]) => Array.from(tokens.keys(), (column) => cellArea(row, column)));
    const after = areaName(areas.reduce(enclosing, before));
    return after === areaName(before) ? [] : [attributeEdit(dimension, "ref", after)];
  }
}

export function inOrder<T>(map: ReadonlyMap<number, T>): [number, T][] {
  return [...map].sort(([a], [b]) => a - b);
}
