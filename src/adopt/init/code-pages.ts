// Proposes the `encoding` of the files that are not UTF-8.
import { createRequire } from "node:module";
import type Chardet from "chardet";

/** With fewer bytes than this beyond ASCII, a file says too little of its code page, and goes with the other files. */
const LEAST_TELLING_BYTES = 40;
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

/** Returns the likeliest code page of each file. */
export function guessCodePages(files: ReadonlyMap<string, Uint8Array>): Map<string, string> {
  if (files.size === 0) return new Map();
  const samples = Array.from(files, ([file, bytes]) => [file, proseIn(bytes)] as const);
  const shared = guess(samples.map(([, sample]) => sample).join(" "));
  const isTelling = (sample: string) => sample.replace(/[\0-\x7f]/g, "").length >= LEAST_TELLING_BYTES;
  return new Map(samples.map(([file, sample]) => [file, isTelling(sample) ? guess(sample) : shared]));
}

/** Returns the values that have bytes beyond ASCII, since names and markup would make any file look English. */
function proseIn(bytes: Uint8Array): string {
  const parts = Buffer.from(bytes)
    .toString("latin1")
    .split(/[\r\n=<>"]/);
  return parts.filter((part) => /[\x80-\xff]/.test(part)).join(" ");
}

function guess(sample: string): string {
  const chardet: typeof Chardet = createRequire(import.meta.url)("chardet");
  const matches = chardet.analyse(Buffer.from(sample.slice(0, MAX_SAMPLE_BYTES), "latin1"));
  const name = matches.map((match) => match.name.toLowerCase()).find((each) => !/^(utf|ascii|iso-2022)/.test(each));
  return WINDOWS_FORMS.get(name ?? "iso-8859-1") ?? (name as string);
}
