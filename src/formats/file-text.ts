// Turns a source file's bytes into text, in its format's own way if the format has one. Everything after this step
// works on text, even for a workbook.
import type { Report } from "../diagnostics/diagnostic.js";
import type { SourceText } from "../diagnostics/source-text.js";
import { decodeSource } from "./encoding.js";
import type { FileOptions } from "./format.js";
import { formatOf } from "./registry.js";

/** Returns undefined after reporting an error. */
export function decodeFile(
  file: string,
  bytes: Uint8Array,
  report: Report,
  options: FileOptions = { isWhole: true },
): SourceText | undefined {
  const decode = formatOf(file, options.format)?.decode;
  return decode ? decode(file, bytes, report, options) : decodeSource(file, bytes, report, options.encoding);
}
