// Joins assets' blobs into one pack in which equal texts and vtables are stored once. They cannot be taken apart again.
import { Builder } from "flatbuffers";
import { Reader } from "../runtime/format/reader.js";
import type { StoredSlot } from "./tables.js";

/** `entry` has the slots of the table that each blob starts with. */
export function compactPack(blobs: readonly Uint8Array[], entry: readonly StoredSlot[]): Uint8Array {
  const builder = new Builder(blobs.reduce((sum, blob) => sum + blob.length, 1024));
  const texts = new Map<string, number>();
  const entries = blobs.map((blob) => {
    const reader = new Reader(blob);
    return new Copier(reader, builder, texts).table(reader.follow(0), entry);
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

class Copier {
  constructor(
    private readonly reader: Reader,
    private readonly builder: Builder,
    /** The builder can share texts too, but writes nothing for an empty one. */
    private readonly texts: Map<string, number>,
  ) {}

  table(table: number, slots: readonly StoredSlot[]): number {
    const { reader, builder } = this;
    const fields = slots.flatMap((slot) => {
      const at = reader.slot(table, slot.slot);
      if (at === 0) return [];
      const offset = slot.isList ? this.list(reader.follow(at), slot) : slot.width ? undefined : this.item(at, slot);
      return { slot: slot.slot, at, offset, size: offset === undefined ? (slot.width as number) : 4 };
    });
    // The widest go first, and the padding before the table, so that tables with the same fields have the same vtable.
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
    const offset = this.texts.get(text) ?? this.builder.createString(text);
    this.texts.set(text, offset);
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
