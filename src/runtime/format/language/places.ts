// Finds where a pack refers to the string at a place in an asset, so that decoding can put a translation there. The
// result is an offset, so it also serves a game that knows the fields by earlier names.

import { fromPointer } from "../data/paths.js";
import { readKey } from "../decoder.js";
import {
  definitionAt,
  type EntryDefinition,
  type Model,
  type Slot,
  slotsOf,
  type TypeRef,
  VALUE_OF_MEMBER,
  VALUE_SLOTS,
} from "../model.js";
import { FlatBufferReader } from "../reader.js";

/** A value in a pack. `at` is the byte offset of the reference to it. */
interface Stored {
  readonly at: number;
  readonly type: TypeRef;
  readonly isList: boolean;
}

/** Reads one asset of a pack, with some of its strings replaced. */
export class TranslatingReader extends FlatBufferReader {
  /** The translations, by the offset of the reference. A release shares equal strings, but never a reference. */
  private readonly translations = new Map<number, string>();
  /** The offsets of the entries of each map that a place has led through, by key. */
  private readonly maps = new Map<number, Map<string, number>>();

  /** `model` must have the build's own names. `entry` is the byte offset of the asset's entry. */
  constructor(
    bytes: Uint8Array,
    private readonly model: Model,
    private readonly entry: number,
    private readonly entryType: number,
  ) {
    super(bytes);
  }

  /** Throws a `RangeError` unless the asset has a string at the JSON pointer. */
  translate(pointer: string, translation: string): void {
    this.begin();
    let stored = this.unwrapped(this.firstPresent(this.entry, slotsOf(definitionAt(this.model, this.entryType))));
    for (const step of fromPointer(pointer)) stored = stored && this.unwrapped(this.child(stored, step));
    if (stored?.type !== "string" || stored.isList) throw new RangeError(`no string is at ${pointer}`);
    this.translations.set(stored.at, translation);
  }

  override string(at: number): string {
    return this.translations.get(at) ?? super.string(at);
  }

  /** Passes through the tables that only wrap a value: unions, `Value`, and an object's slot for a non-object. */
  private unwrapped(stored: Stored | undefined): Stored | undefined {
    if (!stored || stored.isList) return stored;
    const slots = this.wrappingSlots(stored.type);
    const inner = slots.length > 0 ? this.firstPresent(this.follow(stored.at), slots) : undefined;
    if (inner) this.enter();
    const result = inner ? this.unwrapped(inner) : stored;
    if (inner) this.leave();
    return result;
  }

  private wrappingSlots(type: TypeRef): Slot[] {
    if (typeof type === "string") return type === "value" ? [VALUE_SLOTS.string, VALUE_SLOTS.items] : [];
    const definition = definitionAt(this.model, type);
    if (definition.kind === "union") return slotsOf(definition);
    return definition.kind === "object" && definition.other ? [definition.other] : [];
  }

  private child(stored: Stored, step: string): Stored | undefined {
    const { at, type, isList } = stored;
    if (isList) return this.item(stored, Number(step));
    if (type === "value") return this.member(this.follow(at), VALUE_SLOTS.members, [VALUE_OF_MEMBER], step);
    const definition = typeof type === "number" ? definitionAt(this.model, type) : undefined;
    const table = this.follow(at);
    if (definition?.kind === "tuple") {
      const { items, rest } = definition;
      const own = items[Number(step)];
      const stored = this.firstPresent(table, [own ?? rest]);
      return own ? stored : stored && this.item(stored, Number(step) - items.length);
    }
    if (definition?.kind !== "object") return undefined;
    const { fields, extras } = definition;
    const field = this.firstPresent(table, [fields.find(({ name }) => name === step)]);
    if (field || !extras) return field;
    return this.member(
      table,
      extras,
      slotsOf(definitionAt(this.model, extras.type as number) as EntryDefinition),
      step,
    );
  }

  private item({ at, type }: Stored, index: number): Stored | undefined {
    const vector = this.follow(at);
    const isInList = Number.isInteger(index) && index >= 0 && index < this.view.getUint32(vector, true);
    return isInList ? { at: vector + 4 + 4 * index, type, isList: false } : undefined;
  }

  private member(table: number, { slot }: Slot, valueSlots: readonly Slot[], key: string): Stored | undefined {
    const at = this.slot(table, slot);
    if (at === 0) return undefined;
    let entries = this.maps.get(at);
    if (!entries) {
      const vector = this.follow(at);
      const offsets = Array.from({ length: this.length(vector, 4) }, (_, i) => this.follow(vector + 4 + 4 * i));
      entries = new Map(offsets.map((entry) => [readKey(this, entry), entry]));
      this.maps.set(at, entries);
    }
    const entry = entries.get(key);
    return entry === undefined ? undefined : this.firstPresent(entry, valueSlots);
  }

  private firstPresent(table: number, slots: readonly (Slot | undefined)[]): Stored | undefined {
    for (const slot of slots) {
      const at = slot ? this.slot(table, slot.slot) : 0;
      if (slot && at !== 0) return { at, type: slot.type, isList: !!slot.list };
    }
    return undefined;
  }
}
