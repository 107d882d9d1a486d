// Bounded reads from one FlatBuffer. Every fault throws a RangeError, as DataView's own checks do.
import { MAX_TABLE_DEPTH } from "./model.js";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const SHORT_TEXT = 40;
/** One array for each short length, so that `fromCharCode` needs no new one. */
const codeUnits = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => new Array<number>(length).fill(0));

export class Reader {
  readonly view: DataView;
  private budget = 0;
  private depth = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  /**
   * Call before decoding a value. Damaged offsets can make tables share children, and a small file stand for a vast
   * value; a sound one has fewer tables and items than bytes.
   */
  begin(): void {
    this.budget = this.bytes.length;
    this.depth = 0;
  }

  enter(): void {
    if (--this.budget < 0 || ++this.depth > MAX_TABLE_DEPTH) throw new RangeError("tables that hold each other");
  }

  leave(): void {
    this.depth -= 1;
  }

  follow(at: number): number {
    return at + this.view.getUint32(at, true);
  }

  /** The position of a table's slot, or 0 if it is absent. */
  slot(table: number, slot: number): number {
    const vtable = table - this.view.getInt32(table, true);
    const entry = 4 + 2 * slot;
    const offset = entry < this.view.getUint16(vtable, true) ? this.view.getUint16(vtable + entry, true) : 0;
    return offset === 0 ? 0 : table + offset;
  }

  /** The length of the vector at `vector`, whose items start 4 bytes on. */
  length(vector: number, itemSize: number): number {
    const length = this.view.getUint32(vector, true);
    this.budget -= length;
    if (vector + 4 + length * itemSize > this.bytes.length || this.budget < 0) {
      throw new RangeError("a list that runs past the end");
    }
    return length;
  }

  /** The string that the offset at `at` points to. */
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
