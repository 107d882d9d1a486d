// `FlatBufferWriter` writes FlatBuffers front to back into one reused buffer. A table comes first and its children
// follow, so every offset points forward, as the format demands, and nothing has to be moved.

import { isWellFormed } from "./data/utf8.js";
import { TypeMismatchError } from "./errors.js";
import { MAX_TABLE_DEPTH } from "./model.js";

/** Stores a scalar at a byte offset that is already reserved. */
export type Put = (view: DataView, at: number, value: unknown) => void;
/** Appends a string, vector or table, and returns its byte offset. */
export type Append = (writer: FlatBufferWriter, value: unknown) => number;

/** How one type is written: directly with `put`, or with `append` and an offset that points to the result. */
export type Codec =
  | { readonly size: number; readonly put: Put; readonly append: undefined }
  | { readonly size: 4; readonly put: undefined; readonly append: Append };

export interface SlotWriter {
  readonly slot: number;
  readonly codec: Codec;
  /** The field name or index to add to the path of a `TypeMismatchError` from this slot. */
  readonly step: string | number | undefined;
}

/** The slots of one kind of table. They are written widest first, so that aligning the first aligns them all. */
export class TablePlan {
  readonly slotWriters: readonly SlotWriter[];
  /** The slot of each writer. Most are empty in a table, and this list finds that out sooner. */
  readonly slots: readonly number[];
  readonly slotCount: number;
  /** An upper bound on the bytes of one table, with its vtable and padding. */
  readonly largestSize: number;
  /**
   * The first `vtableCount` items are the byte offsets of the vtables written for this plan. They are valid only while
   * `generation` is the writer's.
   */
  readonly vtables: number[] = [];
  vtableCount = 0;
  generation = -1;

  constructor(slotWriters: readonly SlotWriter[]) {
    this.slotWriters = slotWriters.toSorted((a, b) => b.codec.size - a.codec.size || a.slot - b.slot);
    this.slots = this.slotWriters.map(({ slot }) => slot);
    this.slotCount = slotWriters.reduce((count, slotWriter) => Math.max(count, slotWriter.slot + 1), 0);
    this.largestSize =
      slotWriters.reduce((size, slotWriter) => size + slotWriter.codec.size + 2, 24) + 2 * this.slotCount;
  }
}

const utf8 = new TextEncoder();
/** Bounds the search for a vtable to share, which would be quadratic in a long list of irregular tables. */
const VTABLES_COMPARED = 16;
const START: Mark = { end: 0, top: 0, depth: 0 };

export class FlatBufferWriter {
  bytes = new Uint8Array(1 << 16);
  view = new DataView(this.bytes.buffer);
  end = 0;
  private capacity = this.bytes.length;
  /**
   * The values of the open tables. A table's value for a slot is at `base + slot`, where `openTable` gave `base`. All
   * is undefined from `top` on, so that opening a table costs nothing for the slots that it leaves empty.
   */
  readonly stack: unknown[] = [];
  /** From each open table's `base` on, the writers of the slots that it fills, in the order of its plan. */
  private readonly filled: (SlotWriter | undefined)[] = [];
  /** How deeply the tables of the last FlatBuffer nest, at most. */
  deepest = 0;
  private top = 0;
  private depth = 0;
  /** Counts the rewinds, each of which may erase vtables that plans remember. */
  private generation = 0;

  /** Writes a whole FlatBuffer, padded to a multiple of 8. The bytes are valid until the next call. */
  finish(append: Append, value: unknown): Uint8Array {
    this.rewind(START);
    this.deepest = 0;
    this.end = 4;
    const root = append(this, value);
    this.view.setUint32(0, root, true);
    if (this.end + 8 > this.capacity) this.grow(8);
    this.end = (this.end + 7) & ~7;
    return this.bytes.subarray(0, this.end);
  }

  mark(): Mark {
    return { end: this.end, top: this.top, depth: this.depth };
  }

  /** Erases what was written after `mark`. The buffer is kept zero past `end`, so padding never has to be written. */
  rewind(mark: Mark): void {
    this.bytes.fill(0, mark.end, this.end);
    for (let i = mark.top; i < this.top; i += 1) this.stack[i] = undefined;
    this.end = mark.end;
    this.top = mark.top;
    this.depth = mark.depth;
    this.generation += 1;
  }

  /** Starts a table: the caller sets `stack[base + slot]` for each value, then calls `closeTable`. */
  openTable(plan: TablePlan): number {
    const depth = ++this.depth;
    if (depth > MAX_TABLE_DEPTH) throw new TypeMismatchError("less nesting, and no value that holds itself");
    if (depth > this.deepest) this.deepest = depth;
    const base = this.top;
    const top = base + plan.slotCount;
    this.top = top;
    while (this.stack.length < top) {
      this.stack.push(undefined);
      this.filled.push(undefined);
    }
    return base;
  }

  /** Writes the table's scalars, then its vtable, then its children. Returns the table's byte offset. */
  closeTable(plan: TablePlan, base: number): number {
    const { slots, slotWriters, largestSize } = plan;
    const start = this.end;
    if (start + largestSize > this.capacity) this.grow(largestSize);
    const { stack, filled, view } = this;
    let table = (start + 3) & ~3;
    let size = 4;
    let slotCount = 0;
    let filledEnd = base;
    // The children are among the slots of `filled` from `firstChild` to `childrenEnd`, which all have 4 bytes.
    let firstChild = 0;
    let firstChildOffset = 0;
    let childrenEnd = 0;
    let current: SlotWriter | undefined;
    // `end` moves past the table now, so that a rewind after a mismatch erases the scalars already written.
    this.end = start + largestSize;
    try {
      for (let i = 0, count = slots.length; i < count; i += 1) {
        const slot = slots[i] as number;
        const value = stack[base + slot];
        if (value === undefined) continue;
        current = slotWriters[i] as SlotWriter;
        const { size: width, put } = current.codec;
        // A table starts with a 4-byte offset, so its 8-byte values are aligned if it starts 4 past a multiple of 8.
        if (size === 4 && width === 8) table |= 4;
        if (put !== undefined) {
          put(view, table + size, value);
          stack[base + slot] = undefined;
        } else {
          if (childrenEnd === 0) {
            firstChild = filledEnd;
            firstChildOffset = size;
          }
          childrenEnd = filledEnd + 1;
        }
        filled[filledEnd++] = current;
        size += width;
        if (slot >= slotCount) slotCount = slot + 1;
      }
      this.end = table + size;
      view.setInt32(table, table - this.vtable(plan, slotCount, size, base, filledEnd), true);

      for (let i = firstChild, at = table + firstChildOffset; i < childrenEnd; i += 1, at += 4) {
        current = filled[i] as SlotWriter;
        const { append } = current.codec;
        if (append === undefined) continue;
        const index = base + current.slot;
        const child = append(this, stack[index]);
        this.view.setUint32(at, child - at, true);
        stack[index] = undefined;
      }
    } catch (error) {
      throw withStep(error, current?.step);
    }
    this.top = base;
    this.depth -= 1;
    return table;
  }

  vector(items: ArrayLike<unknown>, codec: Codec): number {
    const { length } = items;
    const { size, put } = codec;
    if (this.end + 16 + length * size > this.capacity) this.grow(16 + length * size);
    const vector = size === 8 ? ((this.end + 3) & ~3) | 4 : (this.end + 3) & ~3;
    this.view.setUint32(vector, length, true);
    this.end = vector + 4 + length * size;
    let i = 0;
    try {
      for (let at = vector + 4; i < length; i += 1, at += size) {
        if (put !== undefined) {
          put(this.view, at, items[i]);
        } else {
          const child = (codec.append as Append)(this, items[i]);
          this.view.setUint32(at, child - at, true);
        }
      }
    } catch (error) {
      throw withStep(error, i);
    }
    return vector;
  }

  string(text: string): number {
    const { length } = text;
    const { end } = this;
    if (end + 8 + 3 * length > this.capacity) this.grow(8 + 3 * length);
    const { bytes } = this;
    const at = (end + 3) & ~3;
    const first = at + 4;
    let size = 0;
    // Copying short ASCII here beats a call into the native encoder.
    if (length < 96) {
      for (; size < length; size += 1) {
        const unit = text.charCodeAt(size);
        if (unit > 127) break;
        bytes[first + size] = unit;
      }
    }
    if (size < length) size = utf8.encodeInto(text, bytes.subarray(first)).written;
    this.view.setUint32(at, size, true);
    this.end = first + size + 1;
    if (size !== length && !isWellFormed(text)) throw new TypeMismatchError("text without half a surrogate pair");
    return at;
  }

  /**
   * Returns the byte offset of a vtable for the slots of `filled` from `first` to `end`. An equal vtable that was
   * written recently is shared.
   */
  private vtable(plan: TablePlan, slots: number, tableSize: number, first: number, end: number): number {
    const { view, filled, generation } = this;
    const { vtables } = plan;
    const vtableCount = plan.generation === generation ? plan.vtableCount : 0;
    const header = (4 + 2 * slots) | (tableSize << 16);
    for (let i = vtableCount - 1; i >= 0 && i >= vtableCount - VTABLES_COMPARED; i -= 1) {
      const known = vtables[i] as number;
      if (view.getInt32(known, true) !== header) continue;
      // A table of the same size that has all of these slots has no other, and has them at the same offsets.
      let at = first;
      while (at < end && view.getUint16(known + 4 + 2 * (filled[at] as SlotWriter).slot, true) !== 0) at += 1;
      if (at === end) return known;
    }
    const vtable = (this.end + 1) & ~1;
    view.setInt32(vtable, header, true);
    for (let at = first, offset = 4; at < end; at += 1) {
      const { slot, codec } = filled[at] as SlotWriter;
      view.setUint16(vtable + 4 + 2 * slot, offset, true);
      offset += codec.size;
    }
    this.end = vtable + 4 + 2 * slots;
    vtables[vtableCount] = vtable;
    plan.vtableCount = vtableCount + 1;
    plan.generation = generation;
    return vtable;
  }

  /** Makes room for `size` bytes past `end`. Callers check first, since a call costs much before V8 optimises them. */
  private grow(size: number): void {
    if (this.end + size > 2 ** 30) throw new TypeMismatchError("a value that bakes to less than 1 GiB");
    const grown = new Uint8Array(Math.max(this.end + size, 2 * this.bytes.length));
    grown.set(this.bytes);
    this.bytes = grown;
    this.capacity = grown.length;
    this.view = new DataView(grown.buffer);
  }
}

interface Mark {
  readonly end: number;
  readonly top: number;
  readonly depth: number;
}

function withStep(error: unknown, step: string | number | undefined): unknown {
  return error instanceof TypeMismatchError && step !== undefined ? error.inside(step) : error;
}
