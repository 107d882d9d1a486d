// Every slot that a table in a pack may have, companions and built-in tables included. For walking packs without decoding them.
import {
  definitionAt,
  enumOf,
  KEY_SLOT,
  type Model,
  type Slot,
  slotsOf,
  type TypeRef,
  VALUE_OF_MEMBER,
  VALUE_SLOTS,
} from "../runtime/format/model.js";

export interface StoredSlot {
  readonly slot: number;
  readonly type: TypeRef;
  readonly isList: boolean;
  /** The bytes of a scalar. Text and tables have none. */
  readonly width: number | undefined;
  readonly table: (() => readonly StoredSlot[]) | undefined;
  /** What it is, if it is no companion and no key. */
  readonly own: Slot | undefined;
}

const WIDTHS: Readonly<Record<string, number>> = { boolean: 1, float: 4, integer: 8, number: 8 };

export function widthOf(type: string): number | undefined {
  return WIDTHS[type] ?? (Number(/\d+$/.exec(type)?.[0]) / 8 || undefined);
}

export class Tables {
  private readonly known = new Map<TypeRef, readonly StoredSlot[]>();

  constructor(private readonly model: Model) {}

  of(type: TypeRef): readonly StoredSlot[] {
    let slots = this.known.get(type);
    if (!slots) {
      slots = typeof type === "number" ? this.ofDefinition(type) : this.ofValue();
      this.known.set(type, slots);
    }
    return slots;
  }

  private ofDefinition(index: number): StoredSlot[] {
    const definition = definitionAt(this.model, index);
    const slots = slotsOf(definition).flatMap((own) => [
      this.stored(own, own),
      ...(own.nullSlot === undefined ? [] : [this.stored({ slot: own.nullSlot, type: "boolean" })]),
      ...(own.nullItemsSlot === undefined
        ? []
        : [this.stored({ slot: own.nullItemsSlot, type: "uint32", list: "plain" })]),
    ]);
    return definition.kind === "entry" ? [this.stored(KEY_SLOT), ...slots] : slots;
  }

  private ofValue(): StoredSlot[] {
    const member = [this.stored(KEY_SLOT), this.stored(VALUE_OF_MEMBER)];
    return Object.values<Slot>(VALUE_SLOTS).map((slot) =>
      slot === VALUE_SLOTS.members ? { ...this.stored(slot), table: () => member } : this.stored(slot),
    );
  }

  private stored({ slot, type, list }: Slot, own?: Slot): StoredSlot {
    const width = enumOf(this.model, type) ? 2 : typeof type === "string" ? widthOf(type) : undefined;
    return {
      slot,
      type,
      isList: !!list,
      width,
      table: width || type === "string" ? undefined : () => this.of(type),
      own,
    };
  }
}
