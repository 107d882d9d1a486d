// Sets limits on sources, far above real use, so that a runaway file gets an error and cannot exhaust the stack or the
// memory.
import { type Diagnostic, error, type RangeOrFile } from "../diagnostics/diagnostic.js";

export const MAX_NESTING = 256;
/** The number of characters that XML's entities or YAML's aliases may add to one file. */
export const MAX_ENTITY_EXPANSION = 10_000_000;
/** The number of bytes that a workbook may unpack to, and the number of characters that its cells may show. */
export const MAX_WORKBOOK_SIZE = 256 * 2 ** 20;
/** The number of values that YAML's aliases and merge keys may add to one file. */
export const MAX_ALIASED_VALUES = 1_000_000;

export function tooDeep(range: RangeOrFile): Diagnostic {
  return error("too-deep", range, `this is nested more than ${MAX_NESTING} levels deep`);
}
