// Scans the XML of one sheet for its rows and cells, as they are stored. Both reading and writing go through it.
import type { Range } from "../../diagnostics/source-text.js";
import { areaOf, type CellArea, columnOf, LAST_COLUMN, LAST_ROW } from "./areas.js";
import { attributeOf, findElement, findElements, type PartElement } from "./markup.js";
import { damaged } from "./refusals.js";

/** The range is that of the cell's element in its row's content. */
export interface StoredCell extends Range {
  readonly column: number;
  readonly style: number;
  /** The attribute `t`: `n` for a number, `s` for a shared string, and so on. */
  readonly type: string;
  /** The XML inside `<v>`, or inside `<is>` for an inline string. It is undefined if the cell has neither. */
  readonly value: string | undefined;
  /** The `<f>` element, whose range is in the row's content too. */
  readonly formula: PartElement | undefined;
}

export interface StoredRow {
  readonly number: number;
  /** The row's element, with its range in the content of `sheetData`. */
  readonly element: PartElement;
}

/** Nearly every cell is written in this one way, and is read by one match. */
const USUAL_CELL =
  /<c r="([A-Z]{1,3})\d+"(?: s="(\d+)")?(?: t="(\w+)")?(?:\/>|><(?:v>([^<]*)<\/v|is>(<t>[^<]*<\/t>)<\/is)><\/c>)/y;

export class SheetXml {
  readonly data: PartElement;

  constructor(
    readonly name: string,
    readonly xml: string,
  ) {
    const data = findElement(xml, "sheetData");
    if (!data || !/worksheet\s*>$/.test(xml.trimEnd().slice(-100))) throw damaged(`the sheet ${name} is incomplete`);
    this.data = data;
  }

  *rows(): Generator<StoredRow> {
    const { content } = this.data;
    let number = 0;
    for (let element = findElement(content, "row"); element; element = findElement(content, "row", element.end)) {
      const next = Number(attributeOf(element, "r") ?? number + 1);
      if (!(Number.isInteger(next) && next > number && next <= LAST_ROW)) throw this.outOfOrder(`row ${next}`);
      number = next;
      yield { number, element };
    }
  }

  cellsOf({ number, element: { content } }: StoredRow): StoredCell[] {
    const cells: StoredCell[] = [];
    let column = -1;
    for (let at = 0; at < content.length; ) {
      const cell = usualCell(content, at) ?? anyCell(content, at, column + 1);
      if (!cell) break;
      if (!(cell.column > column && cell.column <= LAST_COLUMN)) throw this.outOfOrder(`a cell of row ${number}`);
      cells.push(cell);
      column = cell.column;
      at = cell.end;
    }
    return cells;
  }

  /** Returns the offset of a row's content in the sheet's XML. */
  offsetOf({ element }: StoredRow): number {
    return this.data.start + this.data.startTag.length + element.start + element.startTag.length;
  }

  /** Returns the elements that follow the rows, such as `mergeCell`. */
  elementsAfterRows(names: string): PartElement[] {
    return findElements(this.xml, names, this.data.end);
  }

  mergedAreas(): CellArea[] {
    return this.elementsAfterRows("mergeCell").flatMap((element) => areaIn(element) ?? []);
  }

  private outOfOrder(what: string): Error {
    return damaged(`${what} of the sheet ${this.name} is out of place`);
  }
}

/** Returns the area that an element's `ref` names. */
export function areaIn(element: PartElement | undefined): CellArea | undefined {
  return areaOf(attributeOf(element, "ref") ?? "");
}

function usualCell(content: string, start: number): StoredCell | undefined {
  USUAL_CELL.lastIndex = start;
  const match = USUAL_CELL.exec(content);
  if (!match) return undefined;
  return {
    start,
    end: USUAL_CELL.lastIndex,
    column: columnOf(match[1] as string),
    style: match[2] === undefined ? 0 : Number(match[2]),
    type: match[5] === undefined ? (match[3] ?? "n") : "inlineStr",
    value: match[4] ?? match[5],
    formula: undefined,
  };
}

function anyCell(content: string, from: number, nextColumn: number): StoredCell | undefined {
  const element = findElement(content, "c", from);
  if (!element) return undefined;
  const name = attributeOf(element, "r");
  const inline = findElement(element.content, "is");
  const formula = findElement(element.content, "f");
  const offset = element.start + element.startTag.length;
  return {
    start: element.start,
    end: element.end,
    column: name === undefined ? nextColumn : columnOf(/^[a-z]*/i.exec(name)?.[0] ?? ""),
    style: Number(attributeOf(element, "s") ?? 0),
    type: inline ? "inlineStr" : (attributeOf(element, "t") ?? "n"),
    value: (inline ?? findElement(element.content, "v"))?.content,
    formula: formula && { ...formula, start: offset + formula.start, end: offset + formula.end },
  };
}
