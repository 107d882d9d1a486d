// This class reads from one FlatBuffer that may be damaged. A read out of bounds, or of a malformed table, throws a
// `RangeError`, as DataView's own checks do.
import { MAX_TABLE_DEPTH } from "./model.js";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const SHORT_TEXT = 40;
/** One reusable array for each short length, so that decoding short ASCII text allocates no array. */
const codeUnits = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => new Array<number>(length).fill(0));

export class FlatBufferReader {
  readonly view: DataView;
  private budget = 0;
  private depth = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  /**
   * Resets the limits, and must be called before each value is decoded. Damaged offsets can make tables share children,
   * so that a small file decodes to a vast value. A sound value has fewer tables and items than the file has bytes.
   */
  begin(): void {
    this.budget = this.bytes.length;
    this.depth = 0;
  }

  /** Counts a table against the limits on size and depth. Call `leave` when the table has been read. */
  enter(): void {
    if (--this.budget < 0 || ++this.depth > MAX_TABLE_DEPTH) throw new RangeError("tables that hold each other");
  }

  leave(): void {
    this.depth -= 1;
  }

  /** Returns the byte offset that the relative offset stored at `at` points to. */
  follow(at: number): number {
    return at + this.view.getUint32(at, true);
  }

  /** Returns the byte offset of a table's slot, or 0 if the slot is absent. */
  slot(table: number, slot: number): number {
    const vtable = table - this.view.getInt32(table, true);
    const entry = 4 + 2 * slot;
    const offset = entry < this.view.getUint16(vtable, true) ? this.view.getUint16(vtable + entry, true) : 0;
    return offset === 0 ? 0 : table + offset;
  }

  /** Returns the number of items in the vector at `vector`. The items start 4 bytes later. */
  length(vector: number, itemSize: number): number {
    const length = this.view.getUint32(vector, true);
    this.budget -= length;
    if (vector + 4 + length * itemSize > this.bytes.length || this.budget < 0) {
      throw new RangeError("a list that runs past the end");
    }
    return length;
  }

  /** Returns the string that the offset at `at` points to. */
  string(at: number): string {
    const { bytes } = this;
    const start = this.follow(at) + 4;
    const length = this.view.getUint32(start - 4, true);
    if (bytes[start + length] !== 0) throw new RangeError("text without an end");
    if (length <= SHORT_TEXT) {
      const units = codeUnits[length] as number[];
      let seen = 0;
      for (let i = 0; i < length; i += 1) {
        const byte = bytes[start + i] as number;
        units[i] = byte;
        seen |= byte;
      }
      if (seen < 128) return String.fromCharCode.apply(null, units);
    }
    return utf8.decode(bytes.subarray(start, start + length));
  }
}
