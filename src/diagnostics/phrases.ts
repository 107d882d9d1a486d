// The pieces that messages are made of.
import type { Note, Suggestion } from "./diagnostic.js";

const LONGEST_QUOTE = 60;
const LONGEST_CHOICE = 10;

/** A value as it would be typed, shortened if it is long. */
export function quote(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : "an object";
}

/** "a, b or c" */
export function either(choices: readonly string[], word = "or"): string {
  if (choices.length > LONGEST_CHOICE) {
    return `${choices.slice(0, LONGEST_CHOICE - 2).join(", ")} ${word} ${choices.length - LONGEST_CHOICE + 2} more`;
  }
  return choices.length > 1 ? `${choices.slice(0, -1).join(", ")} ${word} ${choices.at(-1)}` : (choices[0] ?? "");
}

export function count(number: number, noun: string): string {
  // Not toLocaleString, which loads locale data for 15 ms.
  return `${String(number).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${number === 1 ? "" : "s"}`;
}

/** `right` is the nearest name to `wrong`, if any is near. */
export function didYouMean(wrong: string, right: string | undefined): (Suggestion & Note) | undefined {
  return right === undefined ? undefined : { message: `did you mean ${quote(right)}?`, wrong, right };
}
