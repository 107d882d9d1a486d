// Joins blobs into a pack for a release, in which equal strings and vtables are stored only once. Its assets share
// bytes, so `splitPack` cannot take it apart again.
import { Builder } from "flatbuffers";
import { FlatBufferReader } from "../../runtime/format/reader.js";
import type { StoredSlot } from "./table-slots.js";

/** `entrySlots` are the slots of the table that each blob starts with. */
export function compactPack(blobs: readonly Uint8Array[], entrySlots: readonly StoredSlot[]): Uint8Array {
  const builder = new Builder(blobs.reduce((sum, blob) => sum + blob.length, 1024));
  const strings = new Map<string, number>();
  const entries = blobs.map((blob) => {
    const reader = new FlatBufferReader(blob);
    return new BlobCopier(reader, builder, strings).table(reader.follow(0), entrySlots);
  });
  const vector = vectorOf(builder, entries);
  builder.startObject(1);
  builder.addFieldOffset(0, vector, 0);
  builder.finish(builder.endObject());
  return builder.asUint8Array();
}

function vectorOf(builder: Builder, offsets: readonly number[]): number {
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.toReversed()) builder.addOffset(offset);
  return builder.endVector();
}

/** Copies the tables of one blob into the builder. `table`, `item` and `list` return the offset of their copy. */
class BlobCopier {
  constructor(
    private readonly reader: FlatBufferReader,
    private readonly builder: Builder,
    /**
     * The offset of each string written so far. The builder's `createSharedString` would write nothing for an empty
     * one.
     */
    private readonly strings: Map<string, number>,
  ) {}

  table(table: number, slots: readonly StoredSlot[]): number {
    const { reader, builder } = this;
    const fields = slots.flatMap((slot) => {
      const at = reader.slot(table, slot.slot);
      if (at === 0) return [];
      const offset = slot.isList ? this.list(reader.follow(at), slot) : slot.width ? undefined : this.item(at, slot);
      return { slot: slot.slot, at, offset, size: offset === undefined ? (slot.width as number) : 4 };
    });
    // Writing the widest fields first, with the padding outside the table, gives tables with the same fields one
    // vtable.
    fields.sort((a, b) => b.size - a.size);
    builder.prep(Math.max(4, fields[0]?.size ?? 0), 0);
    builder.startObject(fields.reduce((most, { slot }) => Math.max(most, slot + 1), 0));
    for (const { slot, at, offset, size } of fields) {
      if (offset === undefined) this.bytes(at, size, size);
      else builder.addOffset(offset);
      builder.slot(slot);
    }
    return builder.endObject();
  }

  private item(at: number, { table }: StoredSlot): number {
    if (table) return this.table(this.reader.follow(at), table());
    const text = this.reader.string(at);
    const offset = this.strings.get(text) ?? this.builder.createString(text);
    this.strings.set(text, offset);
    return offset;
  }

  private list(vector: number, slot: StoredSlot): number {
    const { builder } = this;
    const length = this.reader.view.getUint32(vector, true);
    if (!slot.width)
      return vectorOf(
        builder,
        Array.from({ length }, (_, i) => this.item(vector + 4 + 4 * i, slot)),
      );
    builder.startVector(slot.width, length, slot.width);
    this.bytes(vector + 4, length * slot.width, 1);
    return builder.endVector();
  }

  private bytes(start: number, count: number, alignment: number): void {
    this.builder.prep(alignment, count - alignment);
    for (let i = count - 1; i >= 0; i -= 1) this.builder.writeInt8(this.reader.view.getInt8(start + i));
  }
}
