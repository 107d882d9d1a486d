// A `Pack` is one loaded pack file. It finds entries by key, and decodes each when it is first asked for.

import { compareUtf8 } from "./data/utf8.js";
import { readKey } from "./decoder.js";
import { damagedError } from "./errors.js";
import type { PackListing } from "./manifest.js";
import { FlatBufferReader } from "./reader.js";

export class Pack {
  private readonly reader: FlatBufferReader;
  /** The byte offset of the vector of entries, which are sorted by key. */
  private readonly entries: number;
  /** The values decoded so far, by index. A live reload passes them on to the packs of the next build. */
  values: unknown[] | undefined;

  constructor(
    readonly listing: PackListing,
    readonly bytes: Uint8Array,
    private readonly readValue: (reader: FlatBufferReader, entry: number) => unknown,
  ) {
    const reader = new FlatBufferReader(bytes);
    this.reader = reader;
    try {
      reader.begin();
      this.entries = reader.follow(reader.slot(reader.follow(0), 0));
      if (reader.length(this.entries, 4) !== listing.count) throw new RangeError("a wrong number of entries");
    } catch (cause) {
      throw this.packDamaged(cause);
    }
  }

  /** Returns the index of `key`, or -1. */
  indexOf(key: string): number {
    const index = lastAtOrBefore(key, this.listing.count, (i) => this.key(i));
    return index >= 0 && this.key(index) === key ? index : -1;
  }

  key(index: number): string {
    try {
      return readKey(this.reader, this.entry(index));
    } catch (cause) {
      throw this.packDamaged(cause);
    }
  }

  value(index: number): unknown {
    this.values ??= new Array<unknown>(this.listing.count);
    let value = this.values[index];
    if (value === undefined) {
      value = this.decode(index, this.reader);
      this.values[index] = value;
    }
    return value;
  }

  /** Decodes an entry anew, through a reader of this pack's bytes. */
  decode(index: number, reader: FlatBufferReader): unknown {
    try {
      reader.begin();
      return this.readValue(reader, this.entry(index));
    } catch (cause) {
      throw this.packDamaged(cause);
    }
  }

  /** Returns the byte offset of an entry's table. */
  entry(index: number): number {
    return this.reader.follow(this.entries + 4 + 4 * index);
  }

  private packDamaged(cause: unknown): Error {
    return damagedError(this.listing.file, "the pack is damaged", cause);
  }
}

/** Searches `count` sorted keys for the last that is not after `key`. Returns its index, or -1 if all are after. */
export function lastAtOrBefore(key: string, count: number, keyAt: (index: number) => string): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareUtf8(keyAt(middle), key) <= 0) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
