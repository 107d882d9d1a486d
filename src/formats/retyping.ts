// A spreadsheet guesses the type of each cell of a CSV file that it opens, and saves what it guessed: `007` becomes `7`,
// and `MAR1` a date. These functions tell which texts are at risk, and recognise a text that has been through that.
import { SPREADSHEET_DIGITS } from "./spreadsheet.js";

/** A spreadsheet runs a text that starts so as a formula, or drops the apostrophe. The last four are full-width signs. */
const ACTIVE_START = /^[=+\-@\t\r'\uff1d\uff0b\uff0d\uff20]/;
const BOOLEAN = /^(true|false|wahr|falsch|vrai|faux|verdadero|vero|falso)$/i;
/** The words that a date may have: months in English, German, French and Spanish, and the units of East Asia. */
const DATE_WORDS = new Set(
  [
    "jan feb mar apr may jun jul aug sep sept oct nov dec",
    "january february march april june july august september october november december",
    "januar februar mär mrz märz mai juni juli okt oktober dez dezember",
    "janv févr mars avr juin juil août déc ene abr ago dic 年 月 日",
  ].flatMap((words) => words.split(" ")),
);
/** The letters that may follow a digit in a number or a time. */
const AFTER_DIGITS = /^([ap]m?|[etz])$/i;
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/** Excel shows, and so saves, a number in 11 characters, which leaves room for this many digits after `0.`. */
const SHOWN_DECIMALS = 8;
/** With an exponent, it shows this many digits. */
const SHOWN_DIGITS = 6;

/** Tells whether a text is a whole number that every spreadsheet saves as it is. */
export function isShortInteger(text: string): boolean {
  return /^(0|[1-9]\d{0,10})$/.test(text);
}

function startsLikeFormula(text: string): boolean {
  return ACTIVE_START.test(text);
}

/** Tells whether a spreadsheet may save this text as another. */
export function mayBeRetyped(text: string): boolean {
  if (startsLikeFormula(text) || BOOLEAN.test(text)) return true;
  if (!/\d/.test(text) || isShortInteger(text)) return false;
  for (const { 0: word, index } of text.matchAll(/\p{L}+/gu))
    if (!DATE_WORDS.has(word.toLowerCase()) && !(index > 0 && AFTER_DIGITS.test(word))) return false;
  return true;
}

/** Tells whether `saved` looks like what a spreadsheet makes of `original`, and not like what a person changes it to. */
export function looksRetyped(original: string, saved: string): boolean {
  if (original === saved || !mayBeRetyped(original)) return false;
  if (BOOLEAN.test(original)) return original.toLowerCase() === saved.toLowerCase();
  if (NUMBER.test(original) && NUMBER.test(saved)) return looksReformatted(original, saved);
  if (startsLikeFormula(original) && (saved === `=${original}` || /^(#[A-Z]|Err:)/.test(saved))) return true;
  // A date or a time is saved in the program's own layout, whereas a person keeps the layout and changes the digits.
  const layoutOf = (text: string) => text.replace(/\d+/g, "0");
  return (
    /\d/.test(saved) && mayBeRetyped(saved) && layoutOf(original) !== layoutOf(saved) && sharesDigits(original, saved)
  );
}

/** Returns a text that a number or a boolean shares with what a spreadsheet makes of it, to look either up by. */
export function retypedForm(text: string): string {
  return NUMBER.test(text) ? Number(text.replace(",", ".")).toPrecision(SHOWN_DIGITS) : text.toLowerCase();
}

/** Tells whether two numbers differ only in their spelling, or by the rounding that a narrow cell shows. */
function looksReformatted(original: string, saved: string): boolean {
  const [before, after] = [original, saved].map((text) => Number(text.replace(",", "."))) as [number, number];
  // Where thousands are grouped by points or by commas, `0.375` or `1,125` is a whole number.
  if (/^-?\d+[.,]\d{3}$/.test(original) && after === Number(original.replace(/[.,]/, ""))) return true;
  const digits =
    Math.abs(before) < 1e-307
      ? []
      : [SPREADSHEET_DIGITS, ...(/e/i.test(saved) ? [SHOWN_DIGITS, SHOWN_DIGITS - 1] : [])];
  const wholeDigits = Math.max(1, Math.floor(Math.log10(Math.abs(before))) + 1);
  const decimals = [1, 2].map((spare) => SHOWN_DECIMALS + spare - wholeDigits).filter((count) => count >= 0);
  const shown = [
    ...digits.map((count) => before.toPrecision(count)),
    ...decimals.map((count) => before.toFixed(count)),
  ];
  return before === after || (after !== 0 && shown.some((text) => Number(text) === after));
}

/** Tells whether each number in `original` is in `saved` too, as a date's day and year are. A month may be a name. */
function sharesDigits(original: string, saved: string): boolean {
  const numbersOf = (text: string) => text.match(/\d+/g)?.map((digits) => Number(digits) % 100) ?? [];
  const kept = new Set(numbersOf(saved));
  return numbersOf(original).filter((number) => !kept.has(number)).length <= Number(/\p{L}/u.test(saved));
}
