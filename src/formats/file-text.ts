// Turns a source file's bytes into text, in its format's own way if the format has one. Everything after this step
// works on text, even for a workbook.
import type { Report } from "../diagnostics/diagnostic.js";
import type { SourceText } from "../diagnostics/source-text.js";
import { decodeSource, encodeLike } from "./encoding.js";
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

/** Tells whether a file's text is what a text editor shows of it. That of a workbook is not. */
export function isTextFile(file: string, options?: FileOptions): boolean {
  return !formatOf(file, options?.format)?.decode;
}

/**
 * Returns the bytes that stand for a text editor's text of a file, whose bytes on disk are `saved`. They keep the
 * file's encoding if that can hold the text, so that the file's diagnostics are those that it will have once saved.
 */
export function bytesOfEditorText(text: string, saved: Uint8Array | undefined, encoding?: string): Uint8Array {
  // An editor may show a file in another encoding as UTF-8. Until it is changed, its true bytes are what is checked.
  if (saved && new TextDecoder().decode(saved) === text) return saved;
  try {
    const bytes = encodeLike(saved ?? new Uint8Array(), text, encoding);
    // Bytes that cannot be decoded at all, as under a misspelt XML declaration, have an error that saving would keep.
    if ((decodeSource("", bytes, () => {}, encoding)?.text ?? text) === text) return bytes;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
  }
  // A byte-order mark counts for more than a declaration or a source's option.
  return Buffer.from(`\ufeff${text}`);
}
