// Converts between a date's text in ISO 8601 and the number that a workbook stores, which counts days. A workbook has
// no time zone, so all of this is done in UTC.
import type { DateKind } from "./number-formats.js";

const DAY = 86_400_000;
const DAY_ZERO_OF_1900 = Date.UTC(1899, 11, 30);
const DAY_ZERO_OF_1904 = Date.UTC(1904, 0, 1);
/** Excel counts a 29 February 1900 that never was, as this day. The days before it are therefore off by one. */
const FALSE_LEAP_DAY = 60;

/** Matches a date, a date with a time, or a time, whose hours may pass 24. */
export const DATE_TEXT = /^(?:\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?)?|-?\d{2,}:\d\d:\d\d(?:\.\d+)?)$/;

/**
 * Returns undefined for a number that is no date with a year of four digits. The text has all that the number holds,
 * even if the cell's format shows only its day or its time.
 */
export function dateText(days: number, kind: DateKind, isFrom1904: boolean): string | undefined {
  const milliseconds = Math.round(days * DAY);
  if (kind === "elapsed" || (kind === "time" && Math.abs(milliseconds) < DAY)) {
    const length = Math.abs(milliseconds);
    if (!Number.isSafeInteger(length)) return undefined;
    const hours = String(Math.floor(length / 3_600_000)).padStart(2, "0");
    return `${milliseconds < 0 ? "-" : ""}${hours}${isoText(length % 3_600_000).slice(13)}`;
  }
  const isEarly = !isFrom1904 && days >= 1 && days < FALSE_LEAP_DAY;
  const time = (isFrom1904 ? DAY_ZERO_OF_1904 : DAY_ZERO_OF_1900) + milliseconds + (isEarly ? DAY : 0);
  const year = new Date(time).getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) return undefined;
  return kind === "date" && milliseconds % DAY === 0 ? isoText(time).slice(0, 10) : isoText(time);
}

/** Returns the number to store for a text, or undefined if the text is no date or time. */
export function daysOf(text: string, isFrom1904: boolean): number | undefined {
  if (!DATE_TEXT.test(text)) return undefined;
  const [, sign, hours, minutes, seconds] = /^(-?)(\d+):(\d+):(.*)/.exec(text) ?? [];
  if (hours) return ((sign ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))) / 86_400;
  const time = Date.parse(text.includes("T") ? `${text}Z` : text);
  // `Date.parse` takes 30 February for a day in March.
  if (Number.isNaN(time) || !isoText(time).startsWith(text.slice(0, 10))) return undefined;
  const days = (time - (isFrom1904 ? DAY_ZERO_OF_1904 : DAY_ZERO_OF_1900)) / DAY;
  return !isFrom1904 && days >= 2 && days <= FALSE_LEAP_DAY ? days - 1 : days;
}

function isoText(time: number): string {
  return new Date(time).toISOString().replace(/(\.000)?Z$/, "");
}
