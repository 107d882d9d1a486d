// Finds the cells that a formula may read. Where only calculating it could tell, the answer is every cell.
import { areaOf, type CellArea, cellArea, overlap, WHOLE_SHEET } from "./areas.js";
import { type ExcelTable, excelTablesOf } from "./excel-tables.js";
import { type FormulaToken, tokensOfFormula } from "./formula-syntax.js";
import type { FormulaCell } from "./formulas.js";
import { attributeOf, findElements, unescapeXml } from "./markup.js";
import type { SheetPart, Workbook } from "./workbook.js";

export interface SheetArea {
  readonly sheet: SheetPart;
  readonly area: CellArea;
}

/** A formula's place, and the defined names whose formulas are being followed for it. */
interface Caller {
  readonly sheet: SheetPart;
  readonly cell: FormulaCell;
  readonly names: Set<string>;
}

/** These functions compute which cells to read. */
const READS_ANYWHERE = new Set(["INDIRECT", "OFFSET"]);
/** These functions stretch the range that they add up to the size of the one that they test. */
const STRETCHES_RANGES = new Set(["SUMIF", "AVERAGEIF", "LOOKUP"]);

export class Precedents {
  private readonly everything: SheetArea[];
  private readonly tables: (ExcelTable & { readonly sheet: SheetPart })[];
  /** The formulas of each defined name, which may mean something else on each sheet. */
  private readonly definedNames = new Map<string, string[]>();

  constructor(private readonly workbook: Workbook) {
    const { sheets, parts, mainPart } = workbook;
    this.everything = sheets.map((sheet) => ({ sheet, area: WHOLE_SHEET }));
    this.tables = sheets.flatMap((sheet) => excelTablesOf(workbook, sheet).map((table) => ({ ...table, sheet })));
    for (const element of findElements(parts.read(mainPart), "definedName")) {
      const name = attributeOf(element, "name")?.toUpperCase() ?? "";
      this.definedNames.set(name, [...(this.definedNames.get(name) ?? []), unescapeXml(element.content)]);
    }
  }

  of(sheet: SheetPart, cell: FormulaCell): SheetArea[] {
    return cell.text === undefined ? this.everything : this.inFormula(cell.text, { sheet, cell, names: new Set() });
  }

  private inFormula(formula: string, caller: Caller, isDefinedName = false): SheetArea[] {
    const tokens = tokensOfFormula(formula);
    const found = tokens.flatMap((token) => this.inToken(token, caller, isDefinedName));
    return tokens.some(({ name }) => STRETCHES_RANGES.has(name ?? "")) ? stretched(found) : found;
  }

  private inToken({ sheet, area, name, specifier }: FormulaToken, caller: Caller, isDefinedName: boolean): SheetArea[] {
    // Another workbook is numbered from 1.
    if (sheet && /^\[[1-9]/.test(sheet)) return [];
    if (area) {
      const cells = areaOf(area) as CellArea;
      const sheets = sheet ? this.sheetsNamed(sheet) : [caller.sheet];
      const read = isDefinedName ? withRelativePartsWidened(area, cells) : cells;
      return sheets?.map((each) => ({ sheet: each, area: read })) ?? this.everything;
    }
    if ((!name && !specifier) || READS_ANYWHERE.has(name ?? "")) return this.everything;
    const here = cellArea(caller.cell.row, caller.cell.column);
    const table = this.tables.find((each) =>
      name ? each.name.toUpperCase() === name : each.sheet === caller.sheet && overlap(each.area, here),
    );
    if (table) return [{ sheet: table.sheet, area: partOfTable(table, specifier ?? "", caller.cell.row) }];
    if (!name || specifier) return this.everything;
    if (caller.names.has(name)) return [];
    caller.names.add(name);
    return this.definedNames.get(name)?.flatMap((formula) => this.inFormula(formula, caller, true)) ?? [];
  }

  /** Returns one sheet, or all those of a run such as `Jan:Dec`. It is undefined if the workbook lacks one. */
  private sheetsNamed(written: string): readonly SheetPart[] | undefined {
    const { sheets } = this.workbook;
    const names = written.toUpperCase().split(":");
    const ends = names.map((wanted) => sheets.findIndex(({ name }) => name.toUpperCase() === wanted));
    return ends.includes(-1) ? undefined : sheets.slice(Math.min(...ends), Math.max(...ends) + 1);
  }
}

/** A row or a column with no `$` in a defined name depends on the cell that uses the name. */
function withRelativePartsWidened(written: string, area: CellArea): CellArea {
  const { top, bottom } = /(?<![$\d])\d/.test(written) ? WHOLE_SHEET : area;
  const { left, right } = /(?<![$a-z])[a-z]/i.test(written) ? WHOLE_SHEET : area;
  return { top, bottom, left, right };
}

function partOfTable({ area, columns }: ExcelTable, specifier: string, row: number): CellArea {
  const items = Array.from(specifier.matchAll(/\[((?:'.|[^'[\]])+)\]/gs), ([, item = ""]) => item.toUpperCase());
  const isThisRow = items.includes("#THIS ROW") || specifier.startsWith("[@");
  const named = items.filter((item) => !item.startsWith("#")).map((item) => item.replace(/^@|'(.)/gs, "$1"));
  const indexes = named.map((wanted) => columns.findIndex((name) => name.toUpperCase() === wanted));
  const rows = isThisRow ? { ...area, top: row, bottom: row } : area;
  if (indexes.length === 0 || indexes.includes(-1)) return rows;
  return { ...rows, left: area.left + Math.min(...indexes), right: area.left + Math.max(...indexes) };
}

function stretched(found: readonly SheetArea[]): SheetArea[] {
  const height = Math.max(...found.map(({ area }) => area.bottom - area.top));
  const width = Math.max(...found.map(({ area }) => area.right - area.left));
  return found.map(({ sheet, area }) => ({
    sheet,
    area: { ...area, bottom: area.top + height, right: area.left + width },
  }));
}
