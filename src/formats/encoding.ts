// Bytes to text, in the encodings that editors really save.
import { isAscii, isUtf8 } from "node:buffer";
import { type Diagnostic, error, type Report, warning } from "../diagnostics/diagnostic.js";
import { SourceText } from "../diagnostics/source-text.js";
import { decodeCodePage, encodeCodePage } from "./code-pages.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });
const SAVE_AS_UTF8 = "save the file as UTF-8";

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

/** Text in the encoding of other bytes, with their byte-order mark. Throws a `RangeError` if it cannot be. */
export function encodeLike(model: Uint8Array, text: string): Uint8Array {
  const named = namedEncoding(model);
  const encoding = typeof named === "string" ? named : isUtf8(model) ? "utf-8" : "windows-1252";
  if (encoding === "utf-8") return Buffer.from(named ? `\ufeff${text}` : text);
  if (encoding === "utf-16le") return Buffer.from(`\ufeff${text}`, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(`\ufeff${text}`, "utf16le").swap16();
  return encodeCodePage(text, encoding, model);
}

/** The encoding that a byte-order mark or an XML declaration names; an error if that cannot be read. */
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
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    const { encoding } = new TextDecoder(label.replace(/^utf-?(8|16|32).*/i, "utf-8"));
    return encoding === "utf-8" ? undefined : encoding;
  } catch {
    return new RangeError(`the encoding "${label}" is unknown`);
  }
}

/** Undefined if the bytes are not valid in the encoding. */
function decodeUnicode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return (encoding === "utf-8" ? utf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The error points to the first byte that the decoder replaced. */
function notAsDeclared(source: SourceText, encoding: string): Diagnostic {
  const at = Math.max(0, source.text.indexOf("\ufffd"));
  return error("encoding", source.range(at, at + 1), `this file says that it is ${encoding}, and here it is not`);
}

function firstBeyondAscii(source: SourceText) {
  const at = source.text.search(/[^\0-\x7f]/);
  return source.range(at, at + 1);
}
