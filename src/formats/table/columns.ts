// Reads the names in a header row. A name is an INI name, such as `bite.damage` or `hp +=`, and may also have indexes,
// as `drops[0].item` has.
import type { Operator } from "../document.js";
import type { Cell } from "./grid.js";

export interface Column {
  /** The column's place in its sheet, counted from 0. */
  readonly index: number;
  /** The cell that names the column. */
  readonly cell: Cell;
  /** The cell's text, trimmed. */
  readonly name: string;
  /** The name, cut at its indexes: `loot.drops[0].item` is `["loot.drops", 0, "item"]`. Only the schema cuts at dots. */
  readonly steps: readonly [string, ...(string | number)[]];
  /** True for `name[]`, each of whose cells is one item and is never split. */
  readonly isItem: boolean;
  readonly operator: Operator | undefined;
  /** True if the source's `ignore` option drops the column's values. */
  readonly isIgnored: boolean;
}

const OPERATORS: Readonly<Record<string, Operator>> = { "+=": "add", "*=": "mul", "-=": "remove" };
const INDEXES = /((?:\[\d{1,9}\])+)(?:\.(?=.)|$)/s;

export function columnOf(index: number, cell: Cell, ignores?: (name: string) => boolean): Column {
  const name = cell.text.trim();
  const operator = name.length > 2 && name.endsWith("=") ? OPERATORS[name.slice(-2)] : undefined;
  const bare = operator ? name.slice(0, -2).trimEnd() : name;
  const isItem = bare.length > 2 && bare.endsWith("[]");
  // The schema shows that `drops` is a list, so `drops[].item` says no more than `drops.item`.
  const steps = stepsOf((isItem ? bare.slice(0, -2).trimEnd() : bare).replaceAll("[].", "."));
  const names = steps.flatMap((step) => (typeof step === "string" ? [step, ...step.split(".")] : []));
  return { index, cell, name, steps, isItem, operator, isIgnored: !!ignores && [name, ...names].some(ignores) };
}

function stepsOf(name: string): Column["steps"] {
  const [first = "", ...rest] = name.split(INDEXES);
  // A name that starts with an index, as a footnote does, is only a name.
  if (first === "") return [name];
  const steps = rest.flatMap((part, i): (string | number)[] =>
    i % 2 === 0 ? (part.match(/\d+/g) ?? []).map(Number) : part === "" ? [] : [part.trim()],
  );
  return [first.trim(), ...steps];
}

/** Returns whether a header's text is this name, in any letter case. */
export function isSameName(text: string, name: string): boolean {
  return text.trim().toLowerCase() === name.trim().toLowerCase();
}

/** Returns the letters by which a spreadsheet calls a column: `A` for 0, and `AA` for 26. */
export function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}
