// Enforces the limits that keep a script from hanging the game or using up its memory.
import type { Limits } from "./api.js";
import { Fault, type List, textOf, type Value } from "./values.js";

export const DEFAULT_LIMITS: Limits = {
  steps: 10_000_000,
  callDepth: 1000,
  stateChanges: 100,
  textLength: 1_000_000,
  listLength: 1_000_000,
  handlers: 10_000,
  entities: 250_000,
};

/** How many steps each slow operation costs. A call, or one pass of a loop, costs one. */
export const STEP_COSTS = { handler: 10, native: 10, print: 100, spawn: 100 } as const;
/** Work on a list or a text costs one step for this many items or characters. */
const ITEMS_PER_STEP = 16;
/** Limits are capped at the largest integer that engines store unboxed, which keeps counting steps fast. */
const MAX_LIMIT = 2 ** 30 - 1;

export class Meter {
  readonly limits: Limits;
  /** How many steps the running entity has left. */
  stepsLeft = 0;

  constructor(given: Partial<Limits> = {}) {
    const limits = { ...DEFAULT_LIMITS };
    for (const [name, limit] of Object.entries(given)) {
      if (limit === undefined) continue;
      if (!(name in limits && limit >= 1)) throw new TypeError(`${name}: ${limit} is not a limit`);
      limits[name as keyof Limits] = Math.min(Math.floor(limit), MAX_LIMIT) | 0;
    }
    this.limits = limits;
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw this.stepLimitFault();
  }

  spendOnItems(items: number): void {
    this.spend((items / ITEMS_PER_STEP) | 0);
  }

  stepLimitFault(): Fault {
    return new Fault(`this takes more than ${this.limits.steps} steps in one update; does a loop never end?`);
  }

  /** Returns the value as text, and faults if the text is longer than the limit. */
  checkedText(value: Value): string {
    const { textLength } = this.limits;
    const text = typeof value === "string" ? value : textOf(value, textLength);
    if (text.length > textLength) throw new Fault(`this text is longer than ${textLength} characters`);
    return text;
  }

  /** Returns the list, and faults if `growth` more items would make it larger than the limit. */
  checkedList(list: List, growth = 0): List {
    const { listLength } = this.limits;
    if (list.size + growth > listLength) throw new Fault(`this list has more than ${listLength} items`);
    return list;
  }
}
