// Works out a world's limits from the defaults and from those that the game gives.
import type { Limits } from "./api.js";

export const DEFAULT_LIMITS: Required<Limits> = {
  steps: 10_000_000,
  callDepth: 1000,
  stateChanges: 100,
  textLength: 1_000_000,
  listLength: 1_000_000,
  handlers: 10_000,
  entities: 250_000,
  worldSteps: 60_000_000,
  worldMemory: 250_000_000,
};

/** Limits are capped at the largest integer that engines store unboxed, which keeps counting steps fast. */
const MAX_LIMIT = 2 ** 30 - 1;

/** The default of a limit on the whole world grows with these limits, so that raising one of them is enough. */
const GROWS_WITH = {
  worldSteps: ["steps", "handlers", "entities"],
  worldMemory: ["callDepth", "textLength", "listLength", "handlers", "entities"],
} as const;

export function limitsFrom(given: Partial<Limits> = {}): Required<Limits> {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, limit] of Object.entries(given)) {
    if (limit === undefined) continue;
    if (!(name in limits && limit >= 1)) throw new TypeError(`${name}: ${limit} is not a limit`);
    limits[name as keyof Limits] = name in GROWS_WITH ? Math.floor(limit) : Math.min(Math.floor(limit), MAX_LIMIT) | 0;
  }
  for (const name of ["worldSteps", "worldMemory"] as const) {
    if (given[name] !== undefined) continue;
    for (const other of GROWS_WITH[name]) limits[name] *= Math.ceil(limits[other] / DEFAULT_LIMITS[other]);
  }
  return limits;
}
