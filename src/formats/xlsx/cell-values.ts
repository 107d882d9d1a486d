// Gives each stored cell its token in the workbook's text: the value that its author typed, or that its formula gave.
import { SPREADSHEET_DIGITS } from "../spreadsheet.js";
import { type CellArea, cellArea, overlap } from "./areas.js";
import { dateText, daysOf } from "./dates.js";
import { attributeOf, unescapeCharacters, unescapeXml } from "./markup.js";
import { numberText } from "./number-formats.js";
import { damaged, nameOfCell } from "./refusals.js";
import { areaIn, type SheetXml, type StoredCell } from "./sheet-xml.js";
import { faultToken, stringToken } from "./text-syntax.js";
import { keepsAllSpaces, stringOf, type Workbook } from "./workbook.js";

/** Most numbers are short, and are stored just as they print. */
const AS_TYPED = /^(?:0|-?[1-9]\d*)(?:\.\d*[1-9])?$/;
const STORED_NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** Matches a cell of the type `d`. A zone after it is dropped, since a spreadsheet shows the time as it is written. */
const STORED_DATE = /^(\d{4}-\d\d-\d\d)?T?(?:(\d\d:\d\d)(:\d\d(?:\.\d+)?)?)?(?:Z|[+-]\d\d:\d\d)?$/;
const BOOLEANS = new Map(Object.entries({ 0: "FALSE", 1: "TRUE", false: "FALSE", true: "TRUE" }));

export class CellReader {
  private readonly keepsSpaces: boolean;
  /** The areas of the array formulas that have been met, and that reach down to the current row. */
  private arrays: CellArea[] = [];

  constructor(
    private readonly workbook: Workbook,
    private readonly sheet: SheetXml,
  ) {
    this.keepsSpaces = keepsAllSpaces(sheet.xml);
  }

  /**
   * Returns the empty text for a cell that shows nothing, as does a formula whose result is the empty string. The cells
   * must be asked for in order.
   */
  tokenOf(cell: StoredCell, row: number): string {
    const { type, value, formula } = cell;
    const array = formula && attributeOf(formula, "t") === "array" && areaIn(formula);
    if (array && array.bottom - array.top + array.right - array.left > 0) this.arrays.push(array);
    const isString = type === "str" || type === "inlineStr";
    const stored = isString ? value : value?.trim() || undefined;
    if (stored === undefined) return formula ? faultToken("=", unescapeXml(formula.content)) : "";
    const token = this.tokenOfValue(stored, cell, row);
    if (token !== undefined) return token;
    throw damaged(`${nameOfCell(this.sheet, row, cell.column)} does not hold the type of value that it claims`);
  }

  private tokenOfValue(stored: string, cell: StoredCell, row: number): string | undefined {
    switch (cell.type) {
      case "n":
        return this.numberToken(stored, cell, row);
      case "s":
        return tokenOfString(this.workbook.sharedString(Number(stored)));
      case "inlineStr":
        return tokenOfString(stringOf(stored, this.keepsSpaces));
      case "str":
        return tokenOfString(unescapeCharacters(unescapeXml(stored)));
      case "b":
        return BOOLEANS.get(stored);
      case "e":
        return faultToken("#", unescapeXml(stored).replace(/^#/, ""));
      case "d":
        return this.dateToken(stored, cell);
      default:
        return undefined;
    }
  }

  private numberToken(stored: string, { style, formula, column }: StoredCell, row: number): string | undefined {
    const format = this.workbook.numberFormat(style);
    const isPlain = !format?.date && !format?.isPercent && !format?.width;
    if (isPlain && stored.length <= SPREADSHEET_DIGITS && AS_TYPED.test(stored)) return stored;
    const value = Number(stored);
    if (!STORED_NUMBER.test(stored) || !Number.isFinite(value)) return undefined;
    const date = format?.date && dateText(value, format.date, this.workbook.isFrom1904);
    return date ?? numberText(stored, format, !!formula || this.isInArray(row, column));
  }

  /** Only the first cell of an array formula has the formula. The others hold nothing but their results. */
  private isInArray(row: number, column: number): boolean {
    if (this.arrays.length === 0) return false;
    this.arrays = this.arrays.filter(({ bottom }) => bottom >= row);
    return this.arrays.some((area) => overlap(area, cellArea(row, column)));
  }

  private dateToken(stored: string, { style }: StoredCell): string | undefined {
    const [, day, time, seconds = ":00"] = STORED_DATE.exec(stored) ?? [];
    const days = daysOf([day, time && time + seconds].filter((part) => part).join("T"), this.workbook.isFrom1904);
    const kind = day ? (this.workbook.numberFormat(style)?.date ?? (time ? "dateTime" : "date")) : "time";
    return days === undefined ? undefined : dateText(days, kind, this.workbook.isFrom1904);
  }
}

function tokenOfString(text: string | undefined): string | undefined {
  return text && stringToken(text);
}
