// Decodes and encodes text in encodings other than UTF-8 and UTF-16, through iconv-lite. Node's own decoder garbles
// Korean, and in some versions reads Windows-1252 as Latin-1.
import { createRequire } from "node:module";
import type Iconv from "iconv-lite";

const REPLACEMENT = "\ufffd";
const AFTER_LINE_END = /(?<=[\r\n])/;

/** Loads iconv-lite on first use, since most projects are all UTF-8. */
function iconv(): typeof Iconv {
  return createRequire(import.meta.url)("iconv-lite");
}

/** A byte that means nothing in the code page becomes U+FFFD. */
export function decodeCodePage(bytes: Uint8Array, codePage: string): string {
  // An XML declaration may name ISO-2022-JP, which only Node can read.
  return iconv().encodingExists(codePage) ? iconv().decode(bytes, codePage) : new TextDecoder(codePage).decode(bytes);
}

/**
 * Encodes an edited text. Each line that is also in `original` keeps its bytes, since some code pages have two
 * encodings of one character. Throws a `RangeError` if a changed line has a character that the code page lacks.
 */
export function encodeCodePage(text: string, codePage: string, original: Uint8Array): Uint8Array {
  const originalLines = Buffer.from(original).toString("latin1").split(AFTER_LINE_END);
  const bytesOfLine = new Map<string, Uint8Array[]>();
  for (const line of originalLines.toReversed()) {
    const bytes = Buffer.from(line, "latin1");
    const decoded = decodeCodePage(bytes, codePage);
    if (!bytesOfLine.get(decoded)?.push(bytes)) bytesOfLine.set(decoded, [bytes]);
  }
  const lines = text.split(AFTER_LINE_END);
  return Buffer.concat(lines.map((line) => bytesOfLine.get(line)?.pop() ?? encodeLine(line, codePage)));
}

/** iconv-lite silently writes `?` for a character that the code page lacks, so the bytes are decoded again to check. */
function encodeLine(line: string, codePage: string): Uint8Array {
  const encode = (text: string) => iconv().encode(text, iconv().encodingExists(codePage) ? codePage : "ascii");
  const survives = (text: string) => !text.includes(REPLACEMENT) && decodeCodePage(encode(text), codePage) === text;
  if (survives(line)) return encode(line);
  const letter = [...line].find((each) => !survives(each)) ?? line;
  throw new RangeError(`the file is in ${codePage}, in which bake cannot write "${letter}"; save the file as UTF-8`);
}
