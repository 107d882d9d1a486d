// The `Decoder` turns FlatBuffers tables into deeply frozen plain data. It builds closures from the type model, which
// specialises it to each type without eval.

import { type Members, setMember } from "./data/members.js";
import {
  definitionAt,
  enumOf,
  type Model,
  type NumberType,
  type ObjectDefinition,
  type Slot,
  type TableDefinition,
  type TupleDefinition,
  type TypeRef,
  VALUE_OF_MEMBER,
  VALUE_SLOTS,
} from "./model.js";
import { BYTE_WIDTHS, shortestFloat, TYPED_ARRAYS } from "./numbers.js";
import type { FlatBufferReader } from "./reader.js";

/** Reads the value stored at the byte offset `at`: a scalar, or whatever the offset stored there points to. */
type Read = (reader: FlatBufferReader, at: number) => unknown;
/** Reads from the table that starts at the byte offset `table`. Returns undefined if the value is absent. */
type ReadFrom = (reader: FlatBufferReader, table: number) => unknown;

const SCALAR_READS: Readonly<Record<NumberType | "boolean" | "string", Read>> = {
  boolean: ({ view }, at) => view.getUint8(at) !== 0,
  int8: ({ view }, at) => view.getInt8(at),
  uint8: ({ view }, at) => view.getUint8(at),
  int16: ({ view }, at) => view.getInt16(at, true),
  uint16: ({ view }, at) => view.getUint16(at, true),
  int32: ({ view }, at) => view.getInt32(at, true),
  uint32: ({ view }, at) => view.getUint32(at, true),
  integer: ({ view }, at) => {
    const low = view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    // Small integers skip the floating-point sum, whose result would be boxed.
    return high === low >> 31 ? low : high * 2 ** 32 + (low >>> 0);
  },
  int64: ({ view }, at) => view.getBigInt64(at, true),
  uint64: ({ view }, at) => view.getBigUint64(at, true),
  float: ({ view }, at) => shortestFloat(view.getFloat32(at, true)),
  number: ({ view }, at) => view.getFloat64(at, true),
  string: (reader, at) => reader.string(at),
};

export class Decoder {
  private readonly reads = new Map<TypeRef, Read>();

  constructor(private readonly model: Model) {}

  /** Makes the function that reads the value of an entry, given the entry's byte offset. */
  entryValue(entry: number): ReadFrom {
    const definition = definitionAt(this.model, entry);
    if (definition.kind !== "entry") throw new RangeError(`${definition.name} is no entry`);
    const { value, other } = definition;
    return required(other ? firstPresent([this.slot(value), this.slot(other)]) : this.slot(value));
  }

  private read(type: TypeRef): Read {
    if (typeof type === "string" && type !== "value") return SCALAR_READS[type];
    let read = this.reads.get(type);
    if (!read) {
      const definition = type === "value" ? undefined : definitionAt(this.model, type);
      if (definition?.kind === "enum") {
        const names: string[] = [];
        for (const { name, number } of definition.members) names[number] = name;
        read = ({ view }, at) =>
          names[view.getUint16(at, true)] ?? throwDamaged(`an unknown member of ${definition.name}`);
      } else {
        // The table's decoder is built on first use, so that a type can refer to itself and opening a build is cheap.
        let readTable: ReadFrom | undefined;
        read = (reader, at) => {
          readTable ??= definition ? this.table(definition) : this.anyValue();
          reader.enter();
          const value = readTable(reader, reader.follow(at));
          reader.leave();
          return value;
        };
      }
      this.reads.set(type, read);
    }
    return read;
  }

  private table(definition: TableDefinition): ReadFrom {
    switch (definition.kind) {
      case "object":
        return this.object(definition);
      case "tuple":
        return this.tuple(definition);
      case "union": {
        const slots = definition.other ? [...definition.members, definition.other] : definition.members;
        return required(firstPresent(slots.map((slot) => this.slot(slot))));
      }
      case "entry":
        return throwDamaged("an entry outside a map");
    }
  }

  private object({ fields, extras, other }: ObjectDefinition): ReadFrom {
    const fieldReads = fields.map((field) => ({
      name: field.name,
      entry: 4 + 2 * field.slot,
      read: this.stored(field),
      // A nullable field, or one named `__proto__`, takes a slower path, so that the loop below stays short for the
      // rest.
      slowRead: hasNullSlots(field) || field.name === "__proto__" ? this.slot(field) : undefined,
    }));
    const addExtras = extras && addMembers(extras.slot, this.entryValue(extras.type as number));
    const readOther = other && this.slot(other);
    return (reader, table) => {
      const notAnObject = readOther?.(reader, table);
      if (notAnObject !== undefined) return notAnObject;
      const { view } = reader;
      const vtable = table - view.getInt32(table, true);
      const vtableSize = view.getUint16(vtable, true);
      const object: Members = {};
      for (const field of fieldReads) {
        if (field.slowRead !== undefined) {
          const value = field.slowRead(reader, table);
          if (value !== undefined) setMember(object, field.name, value);
        } else if (field.entry < vtableSize) {
          const offset = view.getUint16(vtable + field.entry, true);
          if (offset !== 0) object[field.name] = field.read(reader, table + offset);
        }
      }
      addExtras?.(reader, table, object);
      return Object.freeze(object);
    };
  }

  private tuple({ items, rest }: TupleDefinition): ReadFrom {
    const readRest = rest && this.slot(rest);
    if (readRest && items.length === 0) return (reader, table) => readRest(reader, table) ?? Object.freeze([]);
    const reads = items.map((item) => this.slot(item));
    return (reader, table) => {
      const list: unknown[] = [];
      for (const read of reads) {
        const item = read(reader, table);
        if (item === undefined) break;
        list.push(item);
      }
      const more = readRest?.(reader, table);
      return Object.freeze(more ? list.concat(more) : list);
    };
  }

  private anyValue(): ReadFrom {
    const { members, ...plain } = VALUE_SLOTS;
    const readPlain = firstPresent(Object.values(plain).map((slot) => this.slot(slot)));
    const add = addMembers(members.slot, required(this.slot(VALUE_OF_MEMBER)));
    return (reader, table) => {
      if (reader.slot(table, members.slot) === 0) return readPlain(reader, table) ?? null;
      const object: Members = {};
      add(reader, table, object);
      return Object.freeze(object);
    };
  }

  /** Makes the function that reads a slot from its table, with the nulls that other slots record for it. */
  private slot(slot: Slot): ReadFrom {
    const { slot: own, nullSlot, nullItemsSlot } = slot;
    const read = this.stored(slot);
    const readItem = this.read(slot.type);
    const itemSize = this.sizeOf(slot.type);
    const readIndexes = vectorOf(SCALAR_READS.uint32, 4);
    return (reader, table) => {
      const at = reader.slot(table, own);
      if (at === 0) return nullSlot !== undefined && reader.slot(table, nullSlot) !== 0 ? null : undefined;
      const nullsAt = nullItemsSlot === undefined ? 0 : reader.slot(table, nullItemsSlot);
      if (nullsAt === 0) return read(reader, at);
      const first = reader.follow(at) + 4;
      const nulls = new Set((readIndexes(reader, nullsAt) as number[]).map((index) => first + index * itemSize));
      return vectorOf((_, item) => (nulls.has(item) ? null : readItem(reader, item)), itemSize)(reader, at);
    };
  }

  /** Makes the function that reads only what the slot itself stores, and ignores nulls. */
  private stored({ type, list }: Slot): Read {
    if (list === "packed") return typedArrayOf(type as keyof typeof TYPED_ARRAYS);
    return list ? vectorOf(this.read(type), this.sizeOf(type)) : this.read(type);
  }

  private sizeOf(type: TypeRef): number {
    if (typeof type === "number") return enumOf(this.model, type) ? 2 : 4;
    if (type === "string" || type === "value") return 4;
    return type === "boolean" ? 1 : BYTE_WIDTHS[type];
  }
}

function hasNullSlots(slot: Slot): boolean {
  return slot.nullSlot !== undefined || slot.nullItemsSlot !== undefined;
}

function throwDamaged(what: string): never {
  throw new RangeError(what);
}

function required(read: ReadFrom): ReadFrom {
  return (reader, table) => {
    const value = read(reader, table);
    return value === undefined ? throwDamaged("a table without its value") : value;
  };
}

function firstPresent(reads: readonly ReadFrom[]): ReadFrom {
  return (reader, table) => {
    for (const read of reads) {
      const value = read(reader, table);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}

function vectorOf(read: Read, itemSize: number): Read {
  return (reader, at) => {
    const vector = reader.follow(at);
    const length = reader.length(vector, itemSize);
    const list = new Array<unknown>(length);
    for (let i = 0; i < length; i += 1) list[i] = read(reader, vector + 4 + i * itemSize);
    return Object.freeze(list);
  };
}

/** A packed list is a view of the pack's bytes. It is copied only if those are not aligned for its type. */
function typedArrayOf(type: keyof typeof TYPED_ARRAYS): Read {
  const View = TYPED_ARRAYS[type];
  const size = View.BYTES_PER_ELEMENT;
  return (reader, at) => {
    const vector = reader.follow(at);
    const length = reader.length(vector, size);
    const buffer = reader.bytes.buffer as ArrayBuffer;
    const start = reader.bytes.byteOffset + vector + 4;
    return start % size === 0 ? new View(buffer, start, length) : new View(buffer.slice(start, start + length * size));
  };
}

/** Makes the function that adds the entries in a table's `slot` to an object. */
function addMembers(
  slot: number,
  readValue: ReadFrom,
): (reader: FlatBufferReader, table: number, object: Members) => void {
  return (reader, table, object) => {
    const at = reader.slot(table, slot);
    if (at === 0) return;
    const vector = reader.follow(at);
    const length = reader.length(vector, 4);
    for (let i = 0; i < length; i += 1) {
      const entry = reader.follow(vector + 4 + 4 * i);
      setMember(object, readKey(reader, entry), readValue(reader, entry));
    }
  };
}

export function readKey(reader: FlatBufferReader, entry: number): string {
  return reader.string(reader.slot(entry, 0) || throwDamaged("an entry without a key"));
}
