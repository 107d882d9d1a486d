// Finds the entries of a PO file by context or wording. It keeps the file's text and a few numbers for each entry, and
// parses an entry again when it is wanted, since the parsed files of ten large languages would take many times as much.
import { hashOfKey } from "../../../bake/pack/repack.js";
import { SourceText } from "../../../diagnostics/source-text.js";
import { catchParseError } from "../../../formats/parse-error.js";
import type { ProjectText } from "../../../locale/extract.js";
import { headerField, keyOf, type PoEntry, type PoFile } from "../../../locale/po/entries.js";
import { indexEntries } from "../../../locale/po/read.js";
import { PoScanner } from "../../../locale/po/scan.js";

/** An entry is found by its context, or by its source text if it has none. */
const nameOf = ({ context, source }: PoEntry) => context ?? source;
const hashOf = (entry: PoEntry) => hashOfKey(nameOf(entry));
/** A file's errors are left for the watcher to report. */
const ignore = () => {};

export class PoIndex {
  private readonly scanner: PoScanner;
  /** These chain the entries whose names hash alike: the first of each chain, and the one after each entry, or -1. */
  private readonly firsts: Int32Array;
  private readonly nexts: Int32Array;

  /** `starts` and `hashes` have a number for each entry that is not obsolete. */
  private constructor(
    private readonly text: SourceText,
    header: PoEntry | undefined,
    private readonly starts: readonly number[],
    private readonly hashes: readonly number[],
  ) {
    this.scanner = Object.assign(new PoScanner(text), { header });
    this.firsts = new Int32Array(starts.length + 1).fill(-1);
    this.nexts = new Int32Array(starts.length);
    for (let i = starts.length - 1; i >= 0; i -= 1) {
      const slot = (hashes[i] as number) % this.firsts.length;
      this.nexts[i] = this.firsts[slot] as number;
      this.firsts[slot] = i;
    }
  }

  /** Returns undefined if the file has errors. */
  static of(text: SourceText): PoIndex | undefined {
    const scanner = new PoScanner(text);
    const entries = liveEntriesOf(scanner);
    const starts = entries?.map(({ start }) => start);
    return entries && starts && new PoIndex(text, scanner.header, starts, entries.map(hashOf));
  }

  /** Returns the file as if it had only the entries that these texts could use, or once did. */
  partFor(texts: readonly ProjectText[]): PoFile {
    const { text, scanner } = this;
    const names = new Set(texts.flatMap(({ context, source }) => [context, source]));
    const entries: PoEntry[] = [];
    for (const name of names) {
      const hash = hashOfKey(name);
      for (let i = this.firsts[hash % this.firsts.length] as number; i >= 0; i = this.nexts[i] as number) {
        const entry = this.hashes[i] === hash ? scanner.entryAt(this.starts[i] as number) : undefined;
        if (entry && nameOf(entry) === name) entries.push(entry);
      }
    }
    return { text, header: scanner.header, entries, byKey: indexEntries(text, entries, () => {}) };
  }

  /**
   * Indexes a new version of the file by parsing only the part that differs, and gives the names of the entries there.
   * Returns undefined if the change may reach further, as a new charset does, or if that part has errors.
   */
  withText(text: SourceText): { index: PoIndex; names: string[] } | undefined {
    const { starts, hashes, scanner } = this;
    const [old, now] = [this.text.text, text.text];
    // Translators' tools put a new date in the header each time that they save.
    const header = scanner.header && catchParseError(ignore, () => new PoScanner(text).entryAt(0));
    const headerEnd = scanner.header?.end ?? 0;
    const [lead, shift] = [(header?.end ?? 0) - headerEnd, now.length - old.length];
    const startOf = (i: number) => starts[i] ?? old.length;
    const isKept = (from: number, to: number, by: number) => old.slice(from, to) === now.slice(from + by, to + by);
    if (starts.length === 0 || headerEnd > startOf(0) || !isKept(headerEnd, startOf(0), lead)) return undefined;
    if (scanner.header && !areAlikeHeaders(scanner.header, header)) return undefined;
    let [first, end] = [0, starts.length];
    while (first < end - 1 && isKept(startOf(first), startOf(first + 1), lead)) first += 1;
    const partStart = startOf(first) + lead;
    const canDropLast = () => end > first && startOf(end - 1) + shift >= partStart;
    while (canDropLast() && isKept(startOf(end - 1), startOf(end), shift)) end -= 1;
    // A new comment belongs to the entry after it, so that one is parsed too.
    end = Math.min(end + 1, starts.length);
    const part = new SourceText(text.file, now.slice(partStart, startOf(end) + shift));
    const partScanner = Object.assign(new PoScanner(part), { header });
    const entries = liveEntriesOf(partScanner);
    const endsWithEntry = end === starts.length || part.text.slice(entries?.at(-1)?.end).trim() === "";
    if (!entries || partScanner.header !== header || !endsWithEntry) return undefined;
    const newStarts = starts
      .slice(0, first)
      .map((start) => start + lead)
      .concat(
        entries.map(({ start }) => partStart + start),
        starts.slice(end).map((start) => start + shift),
      );
    const index = new PoIndex(
      text,
      header,
      newStarts,
      hashes.slice(0, first).concat(entries.map(hashOf), hashes.slice(end)),
    );
    const replaced = starts.slice(first, end).map((start) => scanner.entryAt(start));
    return { index, names: replaced.concat(entries).map(nameOf) };
  }
}

function areAlikeHeaders(old: PoEntry, now: PoEntry | undefined): boolean {
  const typeOf = (header: PoEntry) => headerField({ header }, "Content-Type");
  return !!now && keyOf(now) === "" && !now.isObsolete && typeOf(now) === typeOf(old);
}

function liveEntriesOf(scanner: PoScanner): PoEntry[] | undefined {
  return catchParseError(ignore, () => scanner.scan())?.filter(({ isObsolete }) => !isObsolete);
}
