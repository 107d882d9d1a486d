// Decodes a source file's bytes, and encodes edited text as the file was encoded. Text editors save in more than UTF-8,
// so a byte-order mark, an XML declaration or a PO file's header is obeyed, and then the source's `encoding` option.
// Other bytes that are not UTF-8 are read as Windows-1252.
import { isAscii, isUtf8 } from "node:buffer";
import { type Diagnostic, error, type Report, warning } from "../diagnostics/diagnostic.js";
import { SourceText } from "../diagnostics/source-text.js";
import { decodeCodePage, encodeCodePage, isCodePage } from "./code-pages.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });
const SAVE_AS_UTF8 = "save the file as UTF-8";
const SAVE_WITH_MARK = "save the file as UTF-8 with a byte-order mark";
/** A PO file starts with a comment, a blank line or `msgid`, and its header lies within this many bytes. */
const PO_FIRST_BYTES = [...Buffer.from("#m\r\n")];
const PO_HEAD_SIZE = 2 ** 16;
const PO_HEADER = /^(?:\s|#.*[\r\n])*msgid\s*""\s*msgstr\s*((?:"(?:[^"\\]|\\.)*"\s*)+)/;

/** An encoding that a file is said to have, and what says so. */
interface NamedEncoding {
  readonly name: string;
  readonly by: "mark" | "declaration" | "header" | "option";
}

/** Returns the file's text, or undefined after reporting an error. `encoding` is the source's option of that name. */
export function decodeSource(
  file: string,
  bytes: Uint8Array,
  report: Report,
  encoding?: string,
): SourceText | undefined {
  const named = namedEncoding(bytes, encoding);
  if (named instanceof RangeError) {
    report(error("encoding", file, named.message, SAVE_AS_UTF8));
    return undefined;
  }
  const inCodePage = !!named && !isUnicode(named.name);
  const text = inCodePage ? decodeCodePage(bytes, named.name) : decodeUnicode(bytes, named?.name ?? "utf-8");
  if (text?.slice(0, 256).includes("\0") ?? (!named && bytes.includes(0))) {
    report(error("encoding", file, "this is not text, or it is UTF-16 without a byte-order mark", SAVE_AS_UTF8));
    return undefined;
  }
  if (text !== undefined) {
    const source = new SourceText(file, text);
    const doubt = named && doubtOf(source, bytes, named);
    if (doubt) report(doubt);
    return doubt?.severity === "error" ? undefined : source;
  }
  if (named) {
    report(notAsNamed(new SourceText(file, new TextDecoder(named.name).decode(bytes)), named));
    return undefined;
  }
  const source = new SourceText(file, decodeCodePage(bytes, "windows-1252"));
  const message = "this file is not UTF-8, so it is read as Windows-1252";
  const hint = `${SAVE_AS_UTF8}; or, if it holds records, name its code page in its source's "encoding"`;
  report(warning("encoding", firstBeyondAscii(source), message, hint));
  return source;
}

/**
 * Encodes text as `model` is encoded, byte-order mark included. A new file has an empty `model`. Throws a `RangeError`
 * if that encoding lacks a character.
 */
export function encodeLike(model: Uint8Array, text: string, encoding?: string): Uint8Array {
  const named = namedEncoding(model, encoding);
  if (named instanceof RangeError) throw named;
  const name = named?.name ?? (isUtf8(model) ? "utf-8" : "windows-1252");
  const marked = named?.by === "mark" ? `\ufeff${text}` : text;
  if (name === "utf-8") return Buffer.from(marked);
  if (name === "utf-16le") return Buffer.from(marked, "utf16le");
  if (name === "utf-16be") return Buffer.from(marked, "utf16le").swap16();
  let bytes: Uint8Array;
  try {
    bytes = encodeCodePage(text, name, model);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new RangeError(`${cause.message}; ${encoding === undefined ? SAVE_AS_UTF8 : SAVE_WITH_MARK}`);
  }
  // A file in two encodings no longer looks like UTF-8, so its old text would be garbled without a warning.
  if (looksLikeUtf8(model) && !isUtf8(bytes) && keepsTextBeyondAscii(model, bytes))
    throw new RangeError(`it is read as ${name} and looks like UTF-8, so this could leave it in two encodings`);
  return bytes;
}

export function hasByteOrderMark(bytes: Uint8Array): boolean {
  const named = namedEncoding(bytes, undefined);
  return !(named instanceof RangeError) && named?.by === "mark";
}

/** Returns the name by which a source's `encoding` is read, or undefined if there is no such encoding. */
export function knownEncoding(option: string): string | undefined {
  const [unicode, order] = /^(?:utf[-_ ]?8|(?:cp)?65001)$|^utf[-_ ]?16[-_ ]?(le|be|)$/i.exec(option) ?? [];
  if (unicode) return order === undefined ? "utf-8" : `utf-16${order.toLowerCase() || "le"}`;
  return isCodePage(option) ? option : undefined;
}

function isUnicode(name: string): boolean {
  return name === "utf-8" || name === "utf-16le" || name === "utf-16be";
}

/** Returns what the file or its source says of its encoding, or an error if the one that it names is unsupported. */
function namedEncoding(bytes: Uint8Array, option: string | undefined): NamedEncoding | RangeError | undefined {
  const first = bytes[0];
  const second = bytes[1];
  if (first === 0xef && second === 0xbb && bytes[2] === 0xbf) return { name: "utf-8", by: "mark" };
  if (first === 0xfe && second === 0xff) return { name: "utf-16be", by: "mark" };
  if (first === 0xff && second === 0xfe) {
    return bytes[2] === 0 && bytes[3] === 0
      ? new RangeError("UTF-32 cannot be read")
      : { name: "utf-16le", by: "mark" };
  }
  const charset = PO_FIRST_BYTES.includes(first ?? 0) ? charsetInHeader(bytes) : undefined;
  if (charset !== undefined) return charset instanceof RangeError ? charset : { name: charset, by: "header" };
  const declared = first === 0x3c && second === 0x3f ? declaredEncoding(bytes, option) : undefined;
  if (declared instanceof RangeError) return declared;
  if (declared !== undefined && declared !== "utf-8") return { name: declared, by: "declaration" };
  // Many files declare UTF-8 out of habit, so that declaration counts only if the bytes agree with it.
  if (option === undefined || (declared && isUtf8(bytes))) return undefined;
  const name = knownEncoding(option);
  return name === undefined ? new RangeError(`the encoding "${option}" is unknown`) : { name, by: "option" };
}

/** A name that is unknown is an error, unless the source's option can stand in for it. */
function declaredEncoding(bytes: Uint8Array, option: string | undefined): string | RangeError | undefined {
  const head = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, 200)).toString("latin1");
  const label = /^<\?xml[^>]*?\sencoding\s*=\s*["']([^"']*)/.exec(head)?.[1];
  if (label === undefined) return undefined;
  // The declaration was just read as ASCII, so the file is not UTF-16 or UTF-32 even if the declaration says so.
  if (/^utf-?(?:8|16|32).*\s*$/i.test(label)) return "utf-8";
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return option === undefined ? new RangeError(`the encoding "${label}" is unknown`) : undefined;
  }
}

/** Returns the encoding that the header names, if the bytes are a PO file's. */
function charsetInHeader(bytes: Uint8Array): string | RangeError | undefined {
  const head = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, PO_HEAD_SIZE));
  const header = head.includes("msgstr") ? PO_HEADER.exec(head.toString("latin1"))?.[1] : undefined;
  const label = header && /charset\s*=\s*([\w.:-]+)/i.exec(header.replace(/"\s*"/g, ""))?.[1];
  // Templates have the word CHARSET in place of a name, and translators often leave it there.
  if (!label || label === "CHARSET") return undefined;
  if (/^(?:utf-?(?:8|16|32).*|(?:us-)?ascii)$/i.test(label)) return "utf-8";
  return knownEncoding(label) ?? new RangeError(`the encoding "${label}" is unknown`);
}

/** Returns undefined if the bytes are not valid in the encoding. */
function decodeUnicode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return (encoding === "utf-8" ? utf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Returns a diagnostic if the bytes, which could be decoded, seem to be in another encoding than the named one. */
function doubtOf(source: SourceText, bytes: Uint8Array, named: NamedEncoding): Diagnostic | undefined {
  const { name, by } = named;
  if (isUnicode(name)) {
    // Every format's syntax is ASCII, which in UTF-16 has zero bytes.
    const lacksZeros = by === "option" && name !== "utf-8" && bytes.length > 0 && !bytes.includes(0);
    return lacksZeros ? notAsNamed(source, named) : undefined;
  }
  const hasBadBytes = source.text.includes("\ufffd");
  if (!looksLikeUtf8(bytes)) return hasBadBytes ? notAsNamed(source, named) : undefined;
  const [why, hint] =
    by === "option"
      ? [`its source's "encoding" says`, `if it is, save it as ${name}, or as UTF-8 with a byte-order mark`]
      : ["it declares", `if it is, declare ${by === "header" ? "charset=UTF-8" : 'encoding="UTF-8"'}`];
  const message = `this is read as ${name}, as ${why}, but it looks like UTF-8`;
  return (hasBadBytes && by !== "declaration" ? error : warning)("encoding", firstBeyondAscii(source), message, hint);
}

function looksLikeUtf8(bytes: Uint8Array): boolean {
  return !isAscii(bytes) && isUtf8(bytes);
}

function keepsTextBeyondAscii(before: Uint8Array, after: Uint8Array): boolean {
  const wordsOf = (bytes: Uint8Array) =>
    Buffer.from(bytes)
      .toString("latin1")
      .match(/[\x80-\xff]+/g) ?? [];
  const kept = new Set<string>(wordsOf(after));
  return wordsOf(before).some((word) => kept.has(word));
}

/** Returns the error for bytes that are invalid in the named encoding, at the first that the decoder replaced. */
function notAsNamed(source: SourceText, { name, by }: NamedEncoding): Diagnostic {
  const at = Math.max(0, source.text.indexOf("\ufffd"));
  const claim = by === "option" ? `the source's "encoding" says that this file is` : "this file says that it is";
  return error("encoding", source.range(at, at + 1), `${claim} ${name}, and here it is not`);
}

function firstBeyondAscii(source: SourceText) {
  const at = source.text.search(/[^\0-\x7f]/);
  return source.range(at, at + 1);
}
