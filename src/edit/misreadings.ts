// Says why a value that was written came back as another, for the message that refuses the edit.
import { quote } from "../diagnostics/phrases.js";
import { childOf } from "../runtime/format/data/paths.js";

/** Finds a string in `wanted` that was read back as a number or a boolean, as happens where text has no quotes. */
export function whyRetyped(wanted: unknown, read: unknown): string | undefined {
  if (typeof wanted === "object" && wanted !== null)
    return Object.entries(wanted)
      .map(([name, inner], index) => whyRetyped(inner, childOf(read, Array.isArray(wanted) ? index : name)))
      .find(Boolean);
  const kind = typeof read === "bigint" ? "number" : typeof read;
  if (typeof wanted !== "string" || (kind !== "number" && kind !== "boolean")) return undefined;
  return `the text ${quote(wanted)} would be read back as a ${kind}, since the field takes ${kind}s too`;
}
