// Parses JSON with `JSON.parse`, which is much faster than the reader in read.ts. `JSON.parse` silently drops repeated
// keys and rounds long integers, so a text that may have either is left to that reader.
import { MAX_NESTING } from "../limits.js";

const QUOTE = 0x22;
const COLON = 0x3a;
const BACKSLASH = 0x5c;

/**
 * Returns the value, or undefined if the text has comments, errors, repeated keys, long integers or too many levels.
 */
export function parseCleanJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  // A repeated key leaves the value with fewer members than the text has.
  const members = countMembers(value, 1);
  return members === countColons(text) || members === countColonsOutsideStrings(text) ? value : undefined;
}

/**
 * Counts members at all depths. A value that is too deep, or may have lost digits, gives NaN, which equals no count.
 */
function countMembers(value: unknown, depth: number): number {
  if (typeof value !== "object") {
    return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? Number.NaN : 0;
  }
  if (value === null) return 0;
  if (depth > MAX_NESTING) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i += 1) count += countMembers(value[i], depth + 1);
  } else {
    for (const name in value) count += 1 + countMembers((value as Record<string, unknown>)[name], depth + 1);
  }
  return count;
}

function countColons(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) count += 1;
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
