// Lists the cells of a sheet that formulas fill. A workbook writes a formula that was filled down only once, as a
// shared formula, and an array formula only in the first of its cells.
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { type CellArea, cellArea, overlap } from "./areas.js";
import { copiedFormula } from "./formula-syntax.js";
import { attributeOf, escapeXml, type PartElement, unescapeXml, withAttribute, withContent } from "./markup.js";
import { areaIn, type SheetXml } from "./sheet-xml.js";

export interface FormulaCell {
  readonly row: number;
  readonly column: number;
  /** The formula as it reads in this cell. It is undefined if the workbook does not say, as for a data table. */
  readonly text: string | undefined;
  /** The cells of the array formula that this cell is part of. */
  readonly array?: CellArea | undefined;
  /** For a shared formula, the cell that has its text. */
  readonly sharedFrom?: FormulaCell | undefined;
  /** The `<f>` element, with its range in the sheet's XML. */
  readonly element?: PartElement;
}

export function formulaCellsOf(sheet: SheetXml): FormulaCell[] {
  if (!/<(?:[\w.-]+:)?f[\s/>]/.test(sheet.data.content)) return [];
  const found: FormulaCell[] = [];
  const shared = new Map<string | undefined, FormulaCell>();
  let arrays: (FormulaCell & { array: CellArea })[] = [];
  for (const stored of sheet.rows()) {
    const row = stored.number;
    arrays = arrays.filter(({ array }) => array.bottom >= row);
    for (const { column, formula } of sheet.cellsOf(stored)) {
      const around = arrays.find(({ array }) => overlap(array, cellArea(row, column)));
      if (around) found.push({ row, column, text: around.text, array: around.array });
      if (around || !formula) continue;
      const offset = sheet.offsetOf(stored);
      const element = { ...formula, start: offset + formula.start, end: offset + formula.end };
      const cell: FormulaCell = { row, column, text: unescapeXml(formula.content) || undefined, element };
      const isShared = attributeOf(formula, "t") === "shared";
      const array = isShared ? undefined : areaIn(formula);
      if (array) arrays.push({ ...cell, array });
      if (isShared && cell.text) shared.set(attributeOf(formula, "si"), cell);
      const from = isShared ? shared.get(attributeOf(formula, "si")) : undefined;
      const text = from?.text ? copiedFormula(from.text, row - from.row, column - from.column) : cell.text;
      found.push({ ...cell, text, array, sharedFrom: from });
    }
  }
  return found;
}

/** Returns the edits that give each cell of some shared formulas a formula of its own. */
export function unsharingEdits(formulas: readonly FormulaCell[], isWanted: (from: FormulaCell) => boolean): TextEdit[] {
  return formulas.flatMap(({ sharedFrom, element, text = "" }) => {
    if (!element || !sharedFrom || !isWanted(sharedFrom)) return [];
    const startTag = ["t", "si", "ref"].reduce((tag, name) => withAttribute(tag, name, undefined), element.startTag);
    return splice(element.start, element.end, withContent({ ...element, startTag }, escapeXml(text)));
  });
}
