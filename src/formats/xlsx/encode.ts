// Turns an edit of a workbook's text into the edited workbook. Nothing here calculates formulas, so an edit is refused
// if it could leave a stale result in a cell that is baked.
import { insertion } from "../../diagnostics/text-edit.js";
import type { FileTextChange } from "../format.js";
import type { ReadOptions } from "../read-options.js";
import { firstCell, isComment } from "../table/header.js";
import { tablesOf } from "../table/layout.js";
import { changesBetween } from "./changes.js";
import { mayBeRead, textOf } from "./decode.js";
import { dependentsOf, type SheetCell } from "./dependents.js";
import { workbookGrid } from "./grid.js";
import { attributeEdit, findElement, findElements, isFlagSet, type PartElement } from "./markup.js";
import { newWorkbook } from "./new-workbook.js";
import { cannotWrite, nameOfCell } from "./refusals.js";
import { type SheetPart, Workbook } from "./workbook.js";
import { sheetLinesOf, WorkbookText } from "./workbook-text.js";
import { writeSheet } from "./write-sheet.js";

export function encodeWorkbook({ bytes, before, after, sources }: FileTextChange): Uint8Array {
  const original = bytes ?? newWorkbook(sheetLinesOf(after));
  const changes = changesBetween(before, after);
  if (changes.length === 0) return original;
  const workbook = new Workbook(original);
  const written = changes.map((each) => {
    const sheet = workbook.sheets.find(({ name }) => name === each.name) as SheetPart;
    return writeSheet(workbook, sheet, each);
  });
  const stale = dependentsOf(
    workbook,
    written.flatMap(({ changed }) => changed),
    written.flatMap(({ inserted }) => inserted),
  );
  for (const options of sources) {
    const read = stale.filter(({ sheet }) => mayBeRead(sheet, options));
    const baked = read.length > 0 ? read.find(bakedCellTest(workbook, options)) : undefined;
    if (!baked) continue;
    const { sheet, row, column } = baked.cause;
    const why = `may be used by the formula in ${nameOfCell(baked.sheet, baked.row, baked.column)}, which is baked`;
    throw cannotWrite(sheet, row, column, `${why}; change it in a spreadsheet program`);
  }
  if (stale.length > 0) askToRecalculate(workbook);
  return workbook.parts.save();
}

/** Returns a test of whether a source bakes a cell. An empty cell counts, since its formula may come to fill it. */
function bakedCellTest(workbook: Workbook, options: ReadOptions): (cell: SheetCell) => boolean {
  const source = new WorkbookText("", textOf(workbook, options));
  const settings = options.table ?? {};
  const tests = tablesOf(workbookGrid(source), source, () => {}, options).map(({ sheet, header, columns }) => {
    const read = new Set(columns.flatMap(({ index, isIgnored }) => (isIgnored ? [] : index)));
    const comments = sheet.rows.filter((row) => isComment(firstCell(row, columns[0]?.index), settings));
    const skipped = new Set([settings.skip ?? [], comments.map(({ number }) => number)].flat());
    const test = ({ row, column }: SheetCell) =>
      row === header.number || (row > header.number && read.has(column) && !skipped.has(row));
    return [sheet.name, test] as const;
  });
  const bySheet = new Map(tests);
  return (cell) => bySheet.get(cell.sheet.name)?.(cell) ?? true;
}

/** A spreadsheet program otherwise shows the results that it finds in the file. */
function askToRecalculate({ parts, mainPart }: Workbook): void {
  parts.edit(mainPart, (xml) => {
    const settings = findElement(xml, "calcPr");
    if (settings) return isFlagSet(settings, "fullCalcOnLoad") ? [] : [attributeEdit(settings, "fullCalcOnLoad", "1")];
    // The elements of this part have a fixed order.
    const last = findElements(xml, "sheets|functionGroups|externalReferences|definedNames").at(-1) as PartElement;
    return [insertion(last.end, `<${last.prefix}calcPr fullCalcOnLoad="1"/>`)];
  });
}
