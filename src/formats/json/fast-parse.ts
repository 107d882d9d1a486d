// Parses JSON with `JSON.parse`, which is much faster than the reader in read.ts. `JSON.parse` silently drops repeated
// keys and rounds long integers, so a text that may have either is left to that reader.
import { MAX_NESTING } from "../limits.js";
import { withoutComments } from "./comments.js";

/** Matches the start of most comments, and does not match a URL. */
const COMMENT_START = /(?<!:)\/[/*]/;
const MAX_EXACT = Number.MAX_SAFE_INTEGER;
const SPACE = 0x20;
const QUOTE = 0x22;
const COLON = 0x3a;
const BACKSLASH = 0x5c;

/** Returns the value, or undefined if the text has errors, repeated keys, long integers or too many levels. */
export function parseCleanJson(text: string): unknown {
  // A failed parse is wasted work, so a text that seems to have comments is not tried as it is.
  const isCommented = text.includes("/") && COMMENT_START.test(text);
  let strict = text;
  let value = isCommented ? undefined : parseOrNothing(text);
  if (value === undefined) {
    // The located reader reports a merge conflict even inside a comment.
    if (text.includes("<<<<<<<")) return undefined;
    try {
      strict = withoutComments(text);
    } catch {
      // A string with millions of escapes overflows the stack of the regular expression.
      return undefined;
    }
    value = parseOrNothing(strict);
    if (value === undefined) return undefined;
  }
  // A repeated key leaves the value with fewer members than the text has.
  const members = countMembers([value], 0);
  return members === countColonsAfterQuotes(strict) || members === countColonsOutsideStrings(strict)
    ? value
    : undefined;
}

function parseOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Counts members at all depths. A value that is too deep, or may have lost digits, gives NaN, which equals no count.
 * Scalars are tested in the loops, since a call for each would cost more than the test.
 */
function countMembers(container: object, depth: number): number {
  if (depth > MAX_NESTING) return Number.NaN;
  let count = 0;
  if (Array.isArray(container)) {
    for (let i = 0; i < container.length; i += 1) {
      const item: unknown = container[i];
      if (typeof item === "number") {
        if (item > MAX_EXACT || item < -MAX_EXACT) return Number.NaN;
      } else if (typeof item === "object" && item !== null) count += countMembers(item, depth + 1);
    }
    return count;
  }
  for (const name in container) {
    const member = (container as Record<string, unknown>)[name];
    count += 1;
    if (typeof member === "number") {
      if (member > MAX_EXACT || member < -MAX_EXACT) return Number.NaN;
    } else if (typeof member === "object" && member !== null) count += countMembers(member, depth + 1);
  }
  return count;
}

/** Counts the colon of every member, and of the colons in strings only the few that also follow a quote. */
function countColonsAfterQuotes(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) {
    let before = at - 1;
    let unit = text.charCodeAt(before);
    while (unit <= SPACE) unit = text.charCodeAt(--before);
    if (unit === QUOTE) count += 1;
  }
  return count;
}

function countColonsOutsideStrings(text: string): number {
  let count = 0;
  let inString = false;
  for (let i = 0; i < text.length; i += 1) {
    const unit = text.charCodeAt(i);
    if (unit === QUOTE) inString = !inString;
    else if (unit === BACKSLASH) i += 1;
    else if (unit === COLON && !inString) count += 1;
  }
  return count;
}
