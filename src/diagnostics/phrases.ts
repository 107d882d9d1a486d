// Formats the values, lists and counts in messages, so that all messages write them alike.
import type { Note, Suggestion } from "./diagnostic.js";

const MAX_QUOTED_LENGTH = 60;
const MAX_CHOICES = 10;

/** Returns a value for a message. Text is quoted, and shortened if long. A list or an object is only named. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shortened(value));
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : "an object";
}

export function shortened(text: string): string {
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
}

/** Joins choices as "a, b or c". A long list is cut short, and ends as in "or 12 more". */
export function either(choices: readonly string[], word = "or"): string {
  if (choices.length > MAX_CHOICES) {
    return `${choices.slice(0, MAX_CHOICES - 2).join(", ")} ${word} ${choices.length - MAX_CHOICES + 2} more`;
  }
  return choices.length > 1 ? `${choices.slice(0, -1).join(", ")} ${word} ${choices.at(-1)}` : (choices[0] ?? "");
}

/** Returns a number with its noun, as in "1 item" or "1,200 items". */
export function count(number: number, noun: string): string {
  // The commas are put in by hand, because `toLocaleString` takes 15 ms to load its locale data.
  return `${String(number).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Returns a hint that suggests `right` for `wrong` and carries the fix, or undefined if there is no `right`. */
export function didYouMean(wrong: string, right: string | undefined): (Suggestion & Note) | undefined {
  return right === undefined ? undefined : { message: `did you mean ${quote(right)}?`, wrong, right };
}
