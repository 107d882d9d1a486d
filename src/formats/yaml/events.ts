// Parses YAML into js-yaml's events, which carry offsets. js-yaml refuses two things that games' files have and their
// own readers take, so it is given a text of the same length in which those are masked.
import { createRequire } from "node:module";
import type * as JsYaml from "js-yaml";
import { applyEdits, splice } from "../../diagnostics/text-edit.js";
import { MAX_NESTING } from "../limits.js";
import { findFlowCollections } from "./flow-gaps.js";

/** Why js-yaml stopped, in its own words, and the offset at which it did. */
export interface ParseFailure {
  readonly reason: string;
  readonly at: number;
}

/** js-yaml counts keys and scalars as levels too, so its limit only guards the stack, and the exact one is ours. */
const OPTIONS = { maxDepth: MAX_NESTING + 8 };
const MAX_RETRIES = 8;

let library: typeof JsYaml | undefined;

/** Loads js-yaml on first use, since most projects have no YAML. */
export function jsYaml(): typeof JsYaml {
  library ??= createRequire(import.meta.url)("js-yaml") as typeof JsYaml;
  return library;
}

export function parseEvents(written: string): JsYaml.Event[] | ParseFailure {
  // Unity declares its tag handle once for a whole file, although a declaration ends with its document.
  const text = written.startsWith("%") ? written.replace(/^--- !u!/gm, "--- !u-") : written;
  const strict = parseStrictly(text);
  return Array.isArray(strict) || strict.reason !== "deficient indentation" ? strict : (parseLoosely(text) ?? strict);
}

export function parseStrictly(text: string): JsYaml.Event[] | ParseFailure {
  try {
    return jsYaml().parseEvents(text, OPTIONS);
  } catch (cause) {
    if (!(cause instanceof jsYaml().YAMLException)) throw cause;
    return { reason: cause.reason, at: cause.mark?.position ?? 0 };
  }
}

/**
 * Parses a text whose lines between brackets may have any indentation, as when `]` stands below its key. Each such
 * collection is put on one line. A bracket that the parser then finds to be part of a string is left alone on a retry.
 */
function parseLoosely(text: string): JsYaml.Event[] | ParseFailure | undefined {
  const inStrings = new Set<number>();
  for (let retries = 0; retries < MAX_RETRIES; retries += 1) {
    const collections = findFlowCollections(text, inStrings);
    const blanks = collections.flatMap(({ gaps }) =>
      gaps.map(({ start, end }) => splice(start, end, " ".repeat(end - start))),
    );
    const events = parseStrictly(applyEdits(text, blanks) as string);
    if (!Array.isArray(events)) return events;
    const starts = new Set(events.map((event) => ("start" in event ? event.start : -1)));
    const mistaken = collections.filter(({ start }) => !starts.has(start));
    // A scalar is marked `fast` if it has one line, which may be true only of the masked text.
    if (mistaken.length === 0) return events.map((event) => ("fast" in event ? { ...event, fast: false } : event));
    for (const { start } of mistaken) inStrings.add(start);
  }
  return undefined;
}
