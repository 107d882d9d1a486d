// The `Encoder` turns plain data into FlatBuffers. It builds closures from the type model, which specialises it to each
// type without eval. Its output depends only on slots and values, and never on the order of the fields in a schema or a
// source.

import { isMembers, jsonTypeOf } from "./data/members.js";
import { childOf } from "./data/paths.js";
import { TypeMismatchError } from "./errors.js";
import {
  definitionAt,
  type EntryDefinition,
  KEY_SLOT,
  type Model,
  type ObjectDefinition,
  type Slot,
  type TableDefinition,
  type TupleDefinition,
  type TypeRef,
  type UnionDefinition,
  VALUE_OF_MEMBER,
  VALUE_SLOTS,
} from "./model.js";
import { compileStoredPattern } from "./patterns.js";
import { behindOffset, enumCodec, inPlace, SCALAR_CODECS } from "./scalar-codecs.js";
import { type Append, type Codec, FlatBufferWriter, type SlotWriter, TablePlan } from "./writer.js";

type Pair = readonly [key: string, value: unknown];

const EMPTY_TABLE = new TablePlan([]);

export class Encoder {
  private readonly writer = new FlatBufferWriter();
  private readonly codecs = new Map<TypeRef, Codec>();

  constructor(private readonly model: Model) {}

  /**
   * Encodes a key and its value as a FlatBuffer of their own, ready to be spliced into a pack. `entry` is the index of
   * the entry's definition. The returned bytes are valid until the next call.
   */
  encode(entry: number, key: string, value: unknown): Uint8Array {
    return this.writer.finish(this.codec(entry).append as Append, [key, value]);
  }

  /** How deeply the tables of the last encoded value nest, at most. The entry's own table counts. */
  get depth(): number {
    return this.writer.deepest;
  }

  private codec(type: TypeRef): Codec {
    if (typeof type === "string" && type !== "value") return SCALAR_CODECS[type];
    let codec = this.codecs.get(type);
    if (!codec) {
      const definition = type === "value" ? undefined : definitionAt(this.model, type);
      if (definition?.kind === "enum") {
        codec = enumCodec(definition);
      } else {
        // The table's encoder is built on first use, so that a type can refer to itself and unused types cost nothing.
        const lazy: { append: Append | undefined } & Codec = behindOffset((writer, value) => {
          lazy.append = definition ? this.table(definition) : this.anyValue();
          return lazy.append(writer, value);
        });
        codec = lazy;
      }
      this.codecs.set(type, codec);
    }
    return codec;
  }

  private table(definition: TableDefinition): Append {
    switch (definition.kind) {
      case "object":
        return this.object(definition);
      case "entry":
        return this.entry(definition);
      case "tuple":
        return this.tuple(definition);
      case "union":
        return this.union(definition);
    }
  }

  private object(definition: ObjectDefinition): Append {
    const { fields, extras, other } = definition;
    const plan = new TablePlan([
      ...fields.flatMap((field) => this.slotWriters(field, field.name)),
      ...this.slotWriters(extras),
      ...this.slotWriters(other),
    ]);
    const appendWith = (slots: ReadonlyMap<string, Slot>): Append => {
      // An object usually has the same members as the previous one, in the same order. Comparing each name with the
      // previous object's is faster than looking it up in the map.
      const lastNames: string[] = [];
      const lastSlots: (Slot | undefined)[] = [];
      let lastCount = 0;
      return (writer, value) => {
        const base = writer.openTable(plan);
        if (isMembers(value)) {
          let undeclared: [string, unknown][] | undefined;
          const { stack } = writer;
          let at = 0;
          for (const name in value) {
            const member = value[name];
            if (at === lastCount || lastNames[at] !== name) {
              lastNames[at] = name;
              lastSlots[at] = slots.get(name);
              lastCount = lastNames.length;
            }
            const slot = lastSlots[at++];
            if (slot !== undefined) {
              // Only null and lists can have nulls to record.
              if (typeof member === "object") setSlot(writer, base, slot, member);
              else stack[base + slot.slot] = member;
            } else if (member !== undefined) {
              if (!extras) throw new TypeMismatchError(`no such field in ${definition.name}`).inside(name);
              undeclared ??= [];
              undeclared.push([name, member]);
            }
          }
          if (extras) stack[base + extras.slot] = undeclared;
        } else {
          if (!other) throw new TypeMismatchError("an object");
          writer.stack[base + other.slot] = value;
        }
        return writer.closeTable(plan, base);
      };
    };
    const typed = appendWith(new Map(fields.map((field) => [field.name, withFixedShape(field)])));
    if (!fields.some((field) => field.loose)) return typed;

    // If a loose field's value does not fit its type, the object is written again with every loose field in `extras`.
    const strictFields = fields.filter((field) => !field.loose);
    const withLooseAsExtras = appendWith(new Map(strictFields.map((field) => [field.name, withFixedShape(field)])));
    return (writer, value) => {
      const mark = writer.mark();
      try {
        return typed(writer, value);
      } catch (error) {
        if (!(error instanceof TypeMismatchError) || strictFields.some((field) => field.name === error.path[0]))
          throw error;
        writer.rewind(mark);
        return withLooseAsExtras(writer, value);
      }
    };
  }

  private entry({ value: typed, other }: Pick<EntryDefinition, "value" | "other">): Append {
    const plan = new TablePlan([...this.slotWriters(KEY_SLOT), ...this.slotWriters(typed), ...this.slotWriters(other)]);
    const slot = withFixedShape(typed);
    const patterns = other?.patterns.map(compileStoredPattern) ?? [];
    return (writer, pair) => {
      // Destructuring would make an iterator, until V8 optimises this.
      const key = (pair as Pair)[0];
      const value = (pair as Pair)[1];
      const base = writer.openTable(plan);
      writer.stack[base] = key;
      setSlot(writer, base, other && !patterns.some((pattern) => pattern.test(key)) ? other : slot, value);
      return writer.closeTable(plan, base);
    };
  }

  private tuple({ items, rest }: TupleDefinition): Append {
    const plan = new TablePlan([...items.flatMap((item, i) => this.slotWriters(item, i)), ...this.slotWriters(rest)]);
    const slots = items.map(withFixedShape);
    const restSlot = rest && withFixedShape(rest);
    return (writer, value) => {
      const list = asList(value);
      const base = writer.openTable(plan);
      for (let i = 0; i < slots.length && i < list.length; i += 1) {
        if (list[i] === undefined) throw new TypeMismatchError("a value").inside(i);
        setSlot(writer, base, slots[i] as Slot, list[i]);
      }
      if (list.length > slots.length || (restSlot && slots.length === 0)) {
        if (!restSlot) throw new TypeMismatchError(`at most ${slots.length} items`);
        setSlot(writer, base, restSlot, slots.length === 0 ? list : Array.from(list).slice(slots.length));
      }
      return writer.closeTable(plan, base);
    };
  }

  private union({ name, tag, members, other }: UnionDefinition): Append {
    const plan = new TablePlan([...members.flatMap((member) => this.slotWriters(member)), ...this.slotWriters(other)]);
    const byTag = new Map<unknown, Slot>();
    const byType = new Map<unknown, Slot>();
    for (const member of members) {
      if (member.tags) for (const value of member.tags) byTag.set(value, withFixedShape(member));
      else byType.set(member.json, withFixedShape(member));
    }
    return (writer, value) => {
      const tagged = tag !== undefined && isMembers(value);
      const slot = (tagged ? byTag.get(childOf(value, tag)) : byType.get(jsonTypeOf(value))) ?? other;
      if (!slot) throw new TypeMismatchError(`a member of ${name}`);
      const base = writer.openTable(plan);
      setSlot(writer, base, slot, value);
      return writer.closeTable(plan, base);
    };
  }

  /** Encodes any JSON value as a `Value` table. */
  private anyValue(): Append {
    const { members, ...plain } = VALUE_SLOTS;
    const plan = new TablePlan([
      ...Object.values(plain).flatMap((slot) => this.slotWriters(slot)),
      { slot: members.slot, codec: vectorOf(behindOffset(this.entry({ value: VALUE_OF_MEMBER }))), step: undefined },
    ]);
    return (writer, value) => {
      const base = writer.openTable(plan);
      const type = jsonTypeOf(value);
      if (type === undefined) throw new TypeMismatchError("a value that JSON can hold");
      if (typeof value === "bigint") writer.stack[base + (value < 2n ** 63n ? plain.int64 : plain.uint64).slot] = value;
      else if (type === "object") writer.stack[base + members.slot] = Object.entries(value as object);
      else if (type !== "null") writer.stack[base + plain[type === "array" ? "items" : type].slot] = value;
      return writer.closeTable(plan, base);
    };
  }

  /** Returns the writer of a slot, and the writers of the slots that record its nulls. */
  private slotWriters(slot: Slot | undefined, step?: string | number): SlotWriter[] {
    if (!slot) return [];
    const item = this.codec(slot.type);
    const own = slot.list ? vectorOf(slot.nullItemsSlot === undefined ? item : orBlank(item, slot.type)) : item;
    const slotWriters = [{ slot: slot.slot, codec: own, step }];
    if (slot.nullSlot !== undefined) slotWriters.push({ slot: slot.nullSlot, codec: SCALAR_CODECS.boolean, step });
    if (slot.nullItemsSlot !== undefined) {
      slotWriters.push({ slot: slot.nullItemsSlot, codec: vectorOf(SCALAR_CODECS.uint32), step });
    }
    return slotWriters;
  }
}

/** Copies a slot into an object of one fixed shape. Slots parsed from JSON have many shapes, which slows `setSlot`. */
function withFixedShape({ slot, type, nullSlot, nullItemsSlot }: Slot): Slot {
  return { slot, type, nullSlot, nullItemsSlot };
}

/** Sets a slot's value in the open table at `base`, and records any nulls in the slots meant for them. */
function setSlot(writer: FlatBufferWriter, base: number, slot: Slot, value: unknown): void {
  if (value === null && slot.nullSlot !== undefined) {
    writer.stack[base + slot.nullSlot] = true;
    return;
  }
  writer.stack[base + slot.slot] = value;
  if (slot.nullItemsSlot !== undefined && Array.isArray(value) && value.includes(null)) {
    writer.stack[base + slot.nullItemsSlot] = value.flatMap((item, i) => (item === null ? [i] : []));
  }
}

function asList(value: unknown): ArrayLike<unknown> {
  if (!Array.isArray(value) && jsonTypeOf(value) !== "array") throw new TypeMismatchError("a list");
  return value as ArrayLike<unknown>;
}

function vectorOf(item: Codec): Codec {
  return behindOffset((writer, value) => writer.vector(asList(value), item));
}

/** Writes a null item as zero, empty text or an empty table, since a vector has no holes. */
function orBlank(codec: Codec, type: TypeRef): Codec {
  if (codec.put) {
    const { put } = codec;
    return inPlace(codec.size, (view, at, value) => {
      if (value !== null) put(view, at, value);
    });
  }
  return behindOffset((writer, value) => {
    if (value !== null) return codec.append(writer, value);
    return type === "string" ? writer.string("") : writer.closeTable(EMPTY_TABLE, writer.openTable(EMPTY_TABLE));
  });
}
