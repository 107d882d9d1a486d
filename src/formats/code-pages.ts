// Decodes and encodes text in encodings other than UTF-8 and UTF-16, through iconv-lite. Node's own decoder garbles
// Korean, and in some versions reads Windows-1252 as Latin-1.
import { createRequire } from "node:module";
import type Iconv from "iconv-lite";

const REPLACEMENT = "\ufffd";
const AFTER_LINE_END = /(?<=[\r\n])/;

let library: typeof Iconv | undefined;

/** Loads iconv-lite on first use, since most projects are all UTF-8. */
function iconv(): typeof Iconv {
  library ??= createRequire(import.meta.url)("iconv-lite") as typeof Iconv;
  return library;
}

/** Tells whether the name is that of a code page. iconv-lite also knows names such as "hex", which are none. */
export function isCodePage(name: string): boolean {
  const syntax = '<a b="1+2">\n';
  return iconv().encodingExists(name) && iconv().encode(syntax, name).toString("latin1") === syntax;
}

/** A byte that means nothing in the code page becomes U+FFFD. */
export function decodeCodePage(bytes: Uint8Array, codePage: string): string {
  // An XML declaration may name ISO-2022-JP, which only Node can read.
  return iconv().encodingExists(codePage) ? iconv().decode(bytes, codePage) : new TextDecoder(codePage).decode(bytes);
}

/**
 * Encodes an edited text. Some code pages have two encodings of one character, so each line that is also in `original`
 * keeps its bytes, and so do the characters that stay in a changed line. Throws a `RangeError` if a changed line has a
 * character that the code page lacks.
 */
export function encodeCodePage(text: string, codePage: string, original: Uint8Array): Uint8Array {
  const originalLines = Buffer.from(original).toString("latin1").split(AFTER_LINE_END);
  const parts = originalLines.map((line) => Buffer.from(line, "latin1"));
  const bytesOfLine = stacksOf(parts.map((bytes) => [decodeCodePage(bytes, codePage), bytes]));
  const lines = text.split(AFTER_LINE_END);
  const kept = lines.map((line) => bytesOfLine.get(line)?.pop());
  const reused = new Set(kept);
  const changed = parts.filter((bytes) => !reused.has(bytes));
  const bytesOfLetter = unusualLetters(Buffer.concat(changed), codePage);
  const encodeChanged = (line: string) =>
    bytesOfLetter
      ? Buffer.concat(Array.from(line, (letter) => bytesOfLetter.get(letter)?.pop() ?? encodeText(letter, codePage)))
      : encodeText(line, codePage);
  return Buffer.concat(lines.map((line, i) => kept[i] ?? encodeChanged(line)));
}

type DecodedPart = readonly [text: string, bytes: Uint8Array];

/** Groups the parts by their text, so that `pop` gives those with one text in the order of the file. */
function stacksOf(parts: readonly DecodedPart[]): Map<string, Uint8Array[]> {
  const stacks = new Map<string, Uint8Array[]>();
  for (const [text, bytes] of parts.toReversed()) if (!stacks.get(text)?.push(bytes)) stacks.set(text, [bytes]);
  return stacks;
}

/** Returns the bytes of each letter, or undefined if iconv-lite would write the same bytes anyway. */
function unusualLetters(bytes: Buffer, codePage: string): Map<string, Uint8Array[]> | undefined {
  if (!iconv().encodingExists(codePage)) return undefined;
  if (iconv().encode(decodeCodePage(bytes, codePage), codePage).equals(bytes)) return undefined;
  const decoder = iconv().getDecoder(codePage);
  const letters: DecodedPart[] = [];
  for (let start = 0, end = 1; end <= bytes.length; end += 1) {
    const letter = decoder.write(bytes.subarray(end - 1, end));
    if (letter === "") continue;
    if (!letter.includes(REPLACEMENT)) letters.push([letter, bytes.subarray(start, end)]);
    start = end;
  }
  return stacksOf(letters);
}

/** iconv-lite silently writes `?` for a character that the code page lacks, so the bytes are decoded again to check. */
function encodeText(whole: string, codePage: string): Uint8Array {
  const encode = (text: string) => iconv().encode(text, iconv().encodingExists(codePage) ? codePage : "ascii");
  const survives = (text: string) => !text.includes(REPLACEMENT) && decodeCodePage(encode(text), codePage) === text;
  if (survives(whole)) return encode(whole);
  const letter = [...whole].find((each) => !survives(each)) ?? whole;
  throw new RangeError(`the file is in ${codePage}, in which bake cannot write "${letter}"`);
}
