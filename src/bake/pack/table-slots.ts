// Lists every slot that a table in a pack may have, so that packs can be walked without being decoded. The model leaves
// some implicit: keys, the slots that record nulls, and those of the built-in table for any JSON value.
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
} from "../../runtime/format/model.js";

export interface StoredSlot {
  readonly slot: number;
  readonly type: TypeRef;
  readonly isList: boolean;
  /** The size of a scalar in bytes. It is undefined for a string or a table, which is stored behind an offset. */
  readonly width: number | undefined;
  /** Returns the slots of the table that this slot points to. It is a function because types can be recursive. */
  readonly table: (() => readonly StoredSlot[]) | undefined;
  /** The slot as the model declares it. It is undefined for the slots that the model leaves implicit. */
  readonly declared: Slot | undefined;
}

const WIDTHS: Readonly<Record<string, number>> = { boolean: 1, float: 4, integer: 8, number: 8 };

/** Returns the size in bytes of a built-in scalar type, or undefined for any other type. */
export function widthOf(type: string): number | undefined {
  return WIDTHS[type] ?? (Number(/\d+$/.exec(type)?.[0]) / 8 || undefined);
}

export class TableSlots {
  private readonly byType = new Map<TypeRef, readonly StoredSlot[]>();

  constructor(private readonly model: Model) {}

  of(type: TypeRef): readonly StoredSlot[] {
    let slots = this.byType.get(type);
    if (!slots) {
      slots = typeof type === "number" ? this.ofDefinition(type) : this.ofValue();
      this.byType.set(type, slots);
    }
    return slots;
  }

  private ofDefinition(index: number): StoredSlot[] {
    const definition = definitionAt(this.model, index);
    const slots = slotsOf(definition).flatMap((declared) => [
      this.describe(declared, declared),
      ...(declared.nullSlot === undefined ? [] : [this.describe({ slot: declared.nullSlot, type: "boolean" })]),
      ...(declared.nullItemsSlot === undefined
        ? []
        : [this.describe({ slot: declared.nullItemsSlot, type: "uint32", list: "plain" })]),
    ]);
    return definition.kind === "entry" ? [this.describe(KEY_SLOT), ...slots] : slots;
  }

  private ofValue(): StoredSlot[] {
    const member = [this.describe(KEY_SLOT), this.describe(VALUE_OF_MEMBER)];
    return Object.values<Slot>(VALUE_SLOTS).map((slot) =>
      slot === VALUE_SLOTS.members ? { ...this.describe(slot), table: () => member } : this.describe(slot),
    );
  }

  private describe({ slot, type, list }: Slot, declared?: Slot): StoredSlot {
    const width = enumOf(this.model, type) ? 2 : typeof type === "string" ? widthOf(type) : undefined;
    return {
      slot,
      type,
      isList: !!list,
      width,
      table: width || type === "string" ? undefined : () => this.of(type),
      declared,
    };
  }
}
