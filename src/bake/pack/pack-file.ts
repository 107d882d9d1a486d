// Joins blobs into a pack, and splits a pack into blobs again. A pack is an index followed by each asset's blob,
// unchanged. FlatBuffers offsets are relative, so a blob is a valid table wherever it lies.
import { Builder } from "flatbuffers";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { readKey } from "../../runtime/format/decoder.js";
import { lastAtOrBefore } from "../../runtime/format/pack.js";
import { FlatBufferReader } from "../../runtime/format/reader.js";

/** The offset of the entry table in every blob. The table comes straight after the blob's 4-byte root offset. */
const ENTRY_IN_BLOB = 4;

let scratch = new Uint8Array(0);
const builder = new Builder(1024);

/** A pack is joined once for its hash and once to be written, from the same list. */
const plannedPackOf = oncePer((blobs: readonly Uint8Array[]) => {
  const blobBytes = blobs.reduce((sum, blob) => sum + blob.length, 0);
  const index = indexOf(blobs, blobBytes).slice();
  return { index, size: index.length + blobBytes };
});

/** Returns a view of a shared buffer, which the next call overwrites. */
export function joinPack(blobs: readonly Uint8Array[]): Uint8Array {
  const { index, size } = plannedPackOf(blobs);
  if (scratch.length < size) scratch = new Uint8Array(2 * size);
  scratch.set(index);
  for (let i = 0, end = index.length; i < blobs.length; i += 1) {
    const blob = blobs[i] as Uint8Array;
    scratch.set(blob, end);
    end += blob.length;
  }
  return scratch.subarray(0, size);
}

/** Returns the start of a pack, whose offsets point past its end. The blobs stay out, so that they are copied once. */
function indexOf(blobs: readonly Uint8Array[], blobBytes: number): Uint8Array {
  let blobStart = blobBytes;
  builder.clear();
  builder.prep(8, 0);
  // This is the length of a vector that holds the blobs. No field refers to it, and the entries point into it.
  builder.addInt32(blobStart);
  builder.startVector(4, blobs.length, 4);
  for (let i = blobs.length - 1; i >= 0; i -= 1) {
    blobStart -= (blobs[i] as Uint8Array).length;
    builder.writeInt32(builder.offset() + 4 + blobStart + ENTRY_IN_BLOB);
  }
  const entries = builder.endVector();
  builder.startObject(1);
  builder.addFieldOffset(0, entries, 0);
  builder.finish(builder.endObject());
  return builder.asUint8Array();
}

/** Gives a pack's blobs as views of its bytes. The caller must have checked the pack's hash. */
export class PackBlobs {
  private readonly reader: FlatBufferReader;
  private readonly vector: number;
  private readonly keys: (string | undefined)[];

  constructor(private readonly bytes: Uint8Array) {
    const reader = new FlatBufferReader(bytes);
    reader.begin();
    this.reader = reader;
    this.vector = reader.follow(reader.slot(reader.follow(0), 0));
    this.keys = new Array(reader.length(this.vector, 4)).fill(undefined);
  }

  get(key: string): Uint8Array | undefined {
    const index = lastAtOrBefore(key, this.keys.length, (i) => this.keyAt(i));
    return index >= 0 && this.keyAt(index) === key ? this.blobAt(index) : undefined;
  }

  /** Returns every blob by its key. */
  split(): Map<string, Uint8Array> {
    const blobs = new Map<string, Uint8Array>();
    for (let i = 0; i < this.keys.length; i += 1) blobs.set(this.keyAt(i), this.blobAt(i));
    return blobs;
  }

  private keyAt(index: number): string {
    this.keys[index] ??= readKey(this.reader, this.entryAt(index));
    return this.keys[index];
  }

  private blobAt(index: number): Uint8Array {
    const end = index + 1 < this.keys.length ? this.entryAt(index + 1) - ENTRY_IN_BLOB : this.bytes.length;
    return this.bytes.subarray(this.entryAt(index) - ENTRY_IN_BLOB, end);
  }

  private entryAt(index: number): number {
    return this.reader.follow(this.vector + 4 + 4 * index);
  }
}

export function splitPack(bytes: Uint8Array): Map<string, Uint8Array> {
  return new PackBlobs(bytes).split();
}
