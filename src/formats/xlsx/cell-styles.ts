// Chooses the style of a cell that is written. A cell keeps its own, and a new cell gets the one that typing in it
// would give, so that a column of dates or percentages stays one.
import { attributeOf, findElements, isFlagSet, type PartElement } from "./markup.js";
import type { SheetXml, StoredCell, StoredRow } from "./sheet-xml.js";
import { storedTypeOf } from "./text-syntax.js";
import type { Workbook } from "./workbook.js";

export class CellStyles {
  private readonly columns: PartElement[];
  /** The style of the first date in each column that has one. */
  private dateStyles: Map<number, number> | undefined;

  constructor(
    private readonly workbook: Workbook,
    private readonly sheet: SheetXml,
  ) {
    this.columns = findElements(sheet.xml.slice(0, sheet.data.start), "col");
  }

  /** `above` has the cells of the rows that a new row follows, the nearest first. */
  styleOf(
    token: string,
    { column, own, row }: { column: number; own: StoredCell | undefined; row: StoredRow | undefined },
    above: readonly (readonly StoredCell[])[],
  ): number {
    const style = own?.style ?? this.styleFromAbove(column, above) ?? this.defaultStyle(column, row);
    if (style !== 0 || storedTypeOf(token) !== "date") return style;
    this.dateStyles ??= this.findDateStyles();
    return this.dateStyles.get(column) ?? 0;
  }

  /** A string whose style the cell above it lacks may be a heading, which is no model for a record. */
  private styleFromAbove(column: number, above: readonly (readonly StoredCell[])[]): number | undefined {
    const [nearest, next] = above.map((cells) => cells.find((cell) => cell.column === column));
    return nearest && (nearest.type === "n" || nearest.style === next?.style) ? nearest.style : undefined;
  }

  private defaultStyle(column: number, row: StoredRow | undefined): number {
    if (isFlagSet(row?.element, "customFormat")) return Number(attributeOf(row?.element, "s") ?? 0);
    const holds = (each: PartElement) =>
      Number(attributeOf(each, "min")) <= column + 1 && column + 1 <= Number(attributeOf(each, "max"));
    return Number(attributeOf(this.columns.find(holds), "style") ?? 0);
  }

  private findDateStyles(): Map<number, number> {
    const styles = new Map<number, number>();
    for (const row of this.sheet.rows())
      for (const { column, style } of this.sheet.cellsOf(row))
        if (!styles.has(column) && this.workbook.numberFormat(style)?.date) styles.set(column, style);
    return styles;
  }
}
