// Finds the entries of a PO file by context or wording. It keeps the file's text and a few numbers for each entry, and
// parses an entry again when it is wanted, since the parsed files of ten large languages would take many times as much.
import { hashOfKey } from "../../../bake/pack/repack.js";
import type { SourceText } from "../../../diagnostics/source-text.js";
import type { ProjectText } from "../../../locale/extract.js";
import type { PoEntry, PoFile } from "../../../locale/po/entries.js";
import { indexEntries } from "../../../locale/po/read.js";
import { PoScanner } from "../../../locale/po/scan.js";

/** An entry is found by its context, or by its source text if it has none. */
const nameOf = ({ context, source }: PoEntry) => context ?? source;

export class PoIndex {
  private readonly text: SourceText;
  private readonly scanner: PoScanner;
  private readonly starts: Uint32Array;
  /** These chain the entries whose names hash alike: the first of each chain, and the one after each entry, or -1. */
  private readonly firsts: Int32Array;
  private readonly nexts: Int32Array;
  private readonly hashes: Uint32Array;

  constructor({ text, header, entries }: PoFile) {
    const live = entries.filter(({ isObsolete }) => !isObsolete);
    this.text = text;
    this.scanner = Object.assign(new PoScanner(text), { header });
    this.starts = Uint32Array.from(live.map(({ start }) => start));
    this.hashes = Uint32Array.from(live.map((entry) => hashOfKey(nameOf(entry))));
    this.firsts = new Int32Array(live.length + 1).fill(-1);
    this.nexts = new Int32Array(live.length);
    for (let i = live.length - 1; i >= 0; i -= 1) {
      const slot = (this.hashes[i] as number) % this.firsts.length;
      this.nexts[i] = this.firsts[slot] as number;
      this.firsts[slot] = i;
    }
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

  /** Returns the contexts, or else source texts, of the entries that may differ from those of an earlier version. */
  namesChangedSince(old: PoIndex): string[] {
    const [count, oldCount] = [this.starts.length, old.starts.length];
    const most = Math.min(count, oldCount);
    let [head, tail] = [0, 0];
    // The header names the charset of escaped bytes, so a new one may change any entry.
    if (this.scanner.header?.translation === old.scanner.header?.translation) {
      while (head < most && this.written(head) === old.written(head)) head += 1;
      while (head + tail < most && this.written(count - 1 - tail) === old.written(oldCount - 1 - tail)) tail += 1;
    }
    return [this, old].flatMap(({ starts, scanner }) =>
      Array.from(starts.subarray(head, starts.length - tail), (start) => nameOf(scanner.entryAt(start))),
    );
  }

  private written(i: number): string {
    return this.text.text.slice(this.starts[i], this.starts[i + 1]);
  }
}
