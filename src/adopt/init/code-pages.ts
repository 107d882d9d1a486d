// Proposes the `encoding` of the files that are not UTF-8.
import { createRequire } from "node:module";
import type Chardet from "chardet";
import { decodeCodePage } from "../../formats/code-pages.js";

/** A file gets a code page of its own if chardet scores that this much higher than the one of all files together. */
const CLEAR_LEAD = 10;
const FALLBACK = "windows-1252";
/** A guess gains nothing from more text than this. */
const MAX_SAMPLE_BYTES = 100_000;

/** Files are saved in Windows' code pages, which have more letters than the standards that they extend. */
const WINDOWS_FORMS = new Map([
  ["iso-8859-1", "windows-1252"],
  ["iso-8859-2", "windows-1250"],
  ["iso-8859-7", "windows-1253"],
  ["iso-8859-8", "windows-1255"],
  ["iso-8859-9", "windows-1254"],
]);

/** Returns the likeliest code page of each file. A short text says little, so a file goes with the rest if it can. */
export function guessCodePages(files: ReadonlyMap<string, Uint8Array>): Map<string, string> {
  if (files.size === 0) return new Map();
  const samples = Array.from(files, ([file, bytes]) => [file, proseIn(bytes)] as const);
  const [shared = FALLBACK] = scoresOf(samples.map(([, sample]) => sample).join(" ")).keys();
  const choose = (sample: string) => {
    const scores = scoresOf(sample);
    const [[own, score] = [shared, 0]] = scores;
    return score - (scores.get(shared) ?? Number.NEGATIVE_INFINITY) >= CLEAR_LEAD ? own : shared;
  };
  return new Map(samples.map(([file, sample]) => [file, choose(sample)]));
}

/** Returns the values that have bytes beyond ASCII, since names and markup would make any file look English. */
function proseIn(bytes: Uint8Array): string {
  const parts = Buffer.from(bytes)
    .toString("latin1")
    .split(/[\r\n=<>"]/);
  return parts
    .filter((part) => /[\x80-\xff]/.test(part))
    .map((part) => `${part} `)
    .join("");
}

/** Returns how sure chardet is of each code page that can decode the sample, from 0 to 100 and the surest first. */
function scoresOf(sample: string): Map<string, number> {
  const chardet: typeof Chardet = createRequire(import.meta.url)("chardet");
  const bytes = Buffer.from(sample.slice(0, sample.lastIndexOf(" ", MAX_SAMPLE_BYTES) + 1) || sample, "latin1");
  const scores = new Map<string, number>();
  for (const { name, confidence } of chardet.analyse(bytes)) {
    const codePage = WINDOWS_FORMS.get(name.toLowerCase()) ?? name.toLowerCase();
    if (/^(utf|ascii|iso-2022)/.test(codePage) || scores.has(codePage)) continue;
    if (!decodeCodePage(bytes, codePage).includes("\ufffd")) scores.set(codePage, confidence);
  }
  return scores;
}
