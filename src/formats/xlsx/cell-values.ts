// Gives each stored cell its token in the workbook's text: the value that its author typed, or that its formula gave.
import { dateText, daysOf } from "./dates.js";
import { unescapeCharacters, unescapeXml } from "./markup.js";
import { numberText } from "./number-formats.js";
import { damaged, nameOfCell } from "./refusals.js";
import type { SheetXml, StoredCell } from "./sheet-xml.js";
import { faultToken, stringToken } from "./text-syntax.js";
import { keepsAllSpaces, stringOf, type Workbook } from "./workbook.js";

const STORED_NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** Matches a cell of the type `d`. A zone after it is dropped, since a spreadsheet shows the time as it is written. */
const STORED_DATE = /^(\d{4}-\d\d-\d\d)?T?(?:(\d\d:\d\d)(:\d\d(?:\.\d+)?)?)?(?:Z|[+-]\d\d:\d\d)?$/;
const BOOLEANS = new Map(Object.entries({ 0: "FALSE", 1: "TRUE", false: "FALSE", true: "TRUE" }));

export class CellReader {
  private readonly keepsSpaces: boolean;

  constructor(
    private readonly workbook: Workbook,
    private readonly sheet: SheetXml,
  ) {
    this.keepsSpaces = keepsAllSpaces(sheet.xml);
  }

  /** Returns the empty text for a cell that shows nothing, as does a formula whose result is the empty string. */
  tokenOf(cell: StoredCell, row: number): string {
    const { type, value, formula } = cell;
    const isString = type === "str" || type === "inlineStr";
    const stored = isString ? value : value?.trim() || undefined;
    if (stored === undefined) return formula ? faultToken("=", unescapeXml(formula.content)) : "";
    const token = this.tokenOfValue(stored, cell);
    if (token !== undefined) return token;
    throw damaged(`${nameOfCell(this.sheet, row, cell.column)} does not hold the type of value that it claims`);
  }

  private tokenOfValue(stored: string, cell: StoredCell): string | undefined {
    switch (cell.type) {
      case "n":
        return STORED_NUMBER.test(stored) ? this.numberToken(stored, cell) : undefined;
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

  private numberToken(stored: string, { style, formula }: StoredCell): string | undefined {
    const value = Number(stored);
    if (!Number.isFinite(value)) return undefined;
    const format = this.workbook.numberFormat(style);
    const date = format?.date && dateText(value, format.date, this.workbook.isFrom1904);
    // Only a formula's first cell says that it fills an area, so its other cells count as typed.
    return date ?? numberText(stored, format, !!formula);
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
