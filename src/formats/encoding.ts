// Bytes to text, in the encodings that editors really save.
import { error, type Report, warning } from "../diagnostics/diagnostic.js";
import { SourceText } from "../diagnostics/source-text.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });
const SAVE_AS_UTF8 = "save the file as UTF-8";

/** Bytes 0x80 to 0x9F. Node's own decoder reads this encoding as Latin-1 in some versions. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function decodeSource(file: string, bytes: Uint8Array, report: Report): SourceText | undefined {
  const named = namedEncoding(bytes);
  if (named instanceof RangeError) {
    report(error("encoding", file, named.message, SAVE_AS_UTF8));
    return undefined;
  }
  const text = decode(bytes, named ?? "utf-8");
  if (text?.slice(0, 256).includes("\0") ?? (!named && bytes.includes(0))) {
    report(error("encoding", file, "this is not text, or it is UTF-16 without a byte-order mark", SAVE_AS_UTF8));
    return undefined;
  }
  if (text !== undefined) {
    const source = new SourceText(file, text);
    if (named && !named.startsWith("utf-") && /[^\0-\x7f]/.test(text) && decode(bytes, "utf-8") !== undefined) {
      const message = `this is read as ${named}, as it declares, but it looks like UTF-8`;
      report(warning("encoding", firstBeyondAscii(source), message, 'if it is, declare encoding="UTF-8"'));
    }
    return source;
  }
  if (named) {
    const lenient = new SourceText(file, new TextDecoder(named).decode(bytes));
    const at = Math.max(0, lenient.text.indexOf("\ufffd"));
    report(error("encoding", lenient.span(at, at + 1), `this file says that it is ${named}, and here it is not`));
    return undefined;
  }
  const source = new SourceText(file, fromWindows1252(bytes));
  const message = "this file is not UTF-8, so it is read as Windows-1252";
  report(warning("encoding", firstBeyondAscii(source), message, SAVE_AS_UTF8));
  return source;
}

/** Text in the encoding of other bytes, with their byte-order mark. Throws a `RangeError` if it cannot be. */
export function encodeLike(model: Uint8Array, text: string): Uint8Array {
  const named = namedEncoding(model);
  const encoding = typeof named === "string" ? named : decode(model, "utf-8") === undefined ? "windows-1252" : "utf-8";
  if (encoding === "utf-8") return Buffer.from(named ? `\ufeff${text}` : text);
  if (encoding === "utf-16le") return Buffer.from(`\ufeff${text}`, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(`\ufeff${text}`, "utf16le").swap16();
  const bytes = new Map(Array.from({ length: 256 }, (_, byte) => [decode(Uint8Array.of(byte), encoding), byte]));
  return Uint8Array.from([...text], (letter) => {
    const byte = bytes.get(letter);
    if (byte !== undefined) return byte;
    throw new RangeError(`the file is in ${encoding}, in which bake cannot write "${letter}"; ${SAVE_AS_UTF8}`);
  });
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
  const label = /^<\?xml[^>]*?\sencoding\s*=\s*["']([^"']*)/.exec(fromWindows1252(bytes.subarray(0, 200)))?.[1];
  if (label === undefined) return undefined;
  try {
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    const { encoding } = new TextDecoder(label.replace(/^utf-?(8|16|32).*/i, "utf-8"));
    return encoding === "utf-8" ? undefined : encoding;
  } catch {
    return new RangeError(`the encoding "${label}" is unknown`);
  }
}

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  if (encoding === "windows-1252") return fromWindows1252(bytes);
  try {
    return (encoding === "utf-8" ? utf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

function fromWindows1252(bytes: Uint8Array): string {
  const latin1 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  return latin1.replace(/[\x80-\x9f]/g, (letter) => WINDOWS_1252[letter.charCodeAt(0) - 0x80] as string);
}

function firstBeyondAscii(source: SourceText) {
  const at = source.text.search(/[^\0-\x7f]/);
  return source.span(at, at + 1);
}
