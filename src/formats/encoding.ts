// Decodes a source file's bytes, and encodes edited text as the file was encoded. Text editors save in more than UTF-8,
// so a byte-order mark or an XML declaration is obeyed, and other bytes that are not UTF-8 are read as Windows-1252.
import { isAscii, isUtf8 } from "node:buffer";
import { type Diagnostic, error, type Report, warning } from "../diagnostics/diagnostic.js";
import { SourceText } from "../diagnostics/source-text.js";
import { decodeCodePage, encodeCodePage } from "./code-pages.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });
const SAVE_AS_UTF8 = "save the file as UTF-8";

/** Returns the file's text, or undefined after reporting an error. */
export function decodeSource(file: string, bytes: Uint8Array, report: Report): SourceText | undefined {
  const named = namedEncoding(bytes);
  if (named instanceof RangeError) {
    report(error("encoding", file, named.message, SAVE_AS_UTF8));
    return undefined;
  }
  const isCodePage = !!named && !named.startsWith("utf-");
  const text = isCodePage ? decodeCodePage(bytes, named) : decodeUnicode(bytes, named ?? "utf-8");
  if (text?.slice(0, 256).includes("\0") ?? (!named && bytes.includes(0))) {
    report(error("encoding", file, "this is not text, or it is UTF-16 without a byte-order mark", SAVE_AS_UTF8));
    return undefined;
  }
  if (text !== undefined) {
    const source = new SourceText(file, text);
    if (isCodePage && !isAscii(bytes) && isUtf8(bytes)) {
      const message = `this is read as ${named}, as it declares, but it looks like UTF-8`;
      report(warning("encoding", firstBeyondAscii(source), message, 'if it is, declare encoding="UTF-8"'));
    } else if (isCodePage && text.includes("\ufffd")) {
      report(notAsDeclared(source, named));
      return undefined;
    }
    return source;
  }
  if (named) {
    report(notAsDeclared(new SourceText(file, new TextDecoder(named).decode(bytes)), named));
    return undefined;
  }
  const source = new SourceText(file, decodeCodePage(bytes, "windows-1252"));
  const message = "this file is not UTF-8, so it is read as Windows-1252";
  report(warning("encoding", firstBeyondAscii(source), message, SAVE_AS_UTF8));
  return source;
}

/**
 * Encodes text as `model` is encoded, byte-order mark included. Throws a `RangeError` if that encoding lacks a
 * character.
 */
export function encodeLike(model: Uint8Array, text: string): Uint8Array {
  const named = namedEncoding(model);
  const encoding = typeof named === "string" ? named : isUtf8(model) ? "utf-8" : "windows-1252";
  if (encoding === "utf-8") return Buffer.from(named ? `\ufeff${text}` : text);
  if (encoding === "utf-16le") return Buffer.from(`\ufeff${text}`, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(`\ufeff${text}`, "utf16le").swap16();
  return encodeCodePage(text, encoding, model);
}

/** Returns the encoding that a byte-order mark or an XML declaration names, or an error if that one is unsupported. */
function namedEncoding(bytes: Uint8Array): string | RangeError | undefined {
  const first = bytes[0];
  const second = bytes[1];
  if (first === 0xef && second === 0xbb && bytes[2] === 0xbf) return "utf-8";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  if (first === 0xff && second === 0xfe) {
    return bytes[2] === 0 && bytes[3] === 0 ? new RangeError("UTF-32 cannot be read") : "utf-16le";
  }
  if (first !== 0x3c || second !== 0x3f) return undefined;
  const head = Buffer.from(bytes.subarray(0, 200)).toString("latin1");
  const label = /^<\?xml[^>]*?\sencoding\s*=\s*["']([^"']*)/.exec(head)?.[1];
  if (label === undefined) return undefined;
  try {
    // The declaration was just read as ASCII, so the file is not UTF-16 or UTF-32 even if the declaration says so.
    const { encoding } = new TextDecoder(label.replace(/^utf-?(8|16|32).*/i, "utf-8"));
    return encoding === "utf-8" ? undefined : encoding;
  } catch {
    return new RangeError(`the encoding "${label}" is unknown`);
  }
}

/** Returns undefined if the bytes are not valid in the encoding. */
function decodeUnicode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return (encoding === "utf-8" ? utf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Returns the error for bytes that are invalid in the declared encoding, at the first that the decoder replaced. */
function notAsDeclared(source: SourceText, encoding: string): Diagnostic {
  const at = Math.max(0, source.text.indexOf("\ufffd"));
  return error("encoding", source.range(at, at + 1), `this file says that it is ${encoding}, and here it is not`);
}

function firstBeyondAscii(source: SourceText) {
  const at = source.text.search(/[^\0-\x7f]/);
  return source.range(at, at + 1);
}
