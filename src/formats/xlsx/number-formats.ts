// A workbook stores a date, a percentage and `007` as plain numbers, and only the cell's style tells them apart. This
// file reads the styles' number formats, and gives a stored number the text that its author typed.
import { SPREADSHEET_DIGITS } from "../spreadsheet.js";
import { attributeOf, findElement, findElements } from "./markup.js";

/** `elapsed` is a length of time that may pass a day, as in `[h]:mm`. */
export type DateKind = "date" | "dateTime" | "time" | "elapsed";

export interface NumberFormat {
  readonly date?: DateKind;
  readonly isPercent?: boolean;
  /** The number of digits to which a format such as `000` pads an integer. */
  readonly width?: number;
}

/**
 * Codes that mean the same to us as the formats that have only an id. The ids from 27 on are those of East Asian and
 * Thai versions of Excel.
 */
const BUILT_IN: readonly (readonly [first: number, last: number, code: string])[] = [
  [9, 10, "0%"],
  [14, 17, "d"],
  [18, 21, "h"],
  [22, 22, "d h"],
  [27, 31, "d"],
  [32, 33, "h"],
  [34, 36, "d"],
  [45, 45, "s"],
  [46, 46, "[h]"],
  [47, 47, "s"],
  [50, 58, "d"],
  [67, 68, "0%"],
  [71, 74, "d"],
  [75, 76, "h"],
  [77, 77, "d h"],
  [78, 78, "s"],
  [79, 79, "[h]"],
  [80, 80, "s"],
  [81, 81, "d"],
];
/** The parts of a code that show no part of the number: literal text, padding, colours, conditions and locales. */
const DECORATION = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|g\/[^;]*|standard|(?<=[\d#?.])e[+-]/gi;
/** Excel allows no longer code. */
const MAX_CODE_LENGTH = 255;

/** Returns the number format of each style that a cell can have. */
export function readNumberFormats(styles: string): NumberFormat[] {
  const listed = (list: string, name: string) => findElements(findElement(styles, list)?.content ?? "", name);
  const codes = new Map(
    listed("numFmts", "numFmt").map((each) => [Number(attributeOf(each, "numFmtId")), attributeOf(each, "formatCode")]),
  );
  return listed("cellXfs", "xf").map((style) => {
    const id = Number(attributeOf(style, "numFmtId"));
    return numberFormatOf(codes.get(id) ?? BUILT_IN.find(([first, last]) => first <= id && id <= last)?.[2] ?? "");
  });
}

function numberFormatOf(code: string): NumberFormat {
  if (code.length <= MAX_CODE_LENGTH && /^0{2,}$/.test(code)) return { width: code.length };
  // A code has sections for positive numbers, negative ones and so on. The first says enough.
  const signs = code.slice(0, MAX_CODE_LENGTH).replace(DECORATION, "").toLowerCase().split(";")[0] as string;
  if (signs.includes("[")) return { date: "elapsed" };
  // Some writers leave a unit unquoted, as in `0.0 s`. The only zeros in a time are fractions of a second.
  if (/[0#?]/.test(signs.replace(/s[.,]0+/, "s"))) return { isPercent: signs.includes("%") };
  // `m` is a minute beside an hour or a second, and otherwise a month.
  const hasTime = /[hs]/.test(signs);
  if (/[yd]|mmm/.test(signs) || (!hasTime && /[me]|aaa/.test(signs))) return { date: hasTime ? "dateTime" : "date" };
  return hasTime ? { date: "time" } : {};
}

/** `stored` is a finite number as the file writes it, such as `1.1000000000000001`. */
export function numberText(stored: string, format: NumberFormat | undefined, isComputed: boolean): string {
  const value = Number(stored);
  // The digits of a formula's result beyond those that a spreadsheet shows are noise.
  const rounded = isComputed && !Number.isSafeInteger(value) ? Number(value.toPrecision(SPREADSHEET_DIGITS)) : value;
  // Some writers store more digits of an integer than a double holds.
  const text =
    stored.length > SPREADSHEET_DIGITS && !isComputed && /^-?[1-9]\d*$/.test(stored) ? stored : String(rounded);
  if (format?.width && /^\d+$/.test(text)) return text.padStart(format.width, "0");
  if (!format?.isPercent || text.includes("e")) return text;
  // The point is moved in the text, since multiplying by 100 would add noise.
  const [whole = "", fraction = ""] = text.split(".");
  const rest = fraction.length > 2 ? `.${fraction.slice(2)}` : "";
  return `${(whole + fraction.slice(0, 2).padEnd(2, "0")).replace(/^(-?)0+(?=\d)/, "$1")}${rest}%`;
}
