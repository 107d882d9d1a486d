// Finds the slot that the lock has for a field or an enum member, under its name or a former one, or else adds a slot.
import type { LockSlot, LockTable } from "./lock.js";
import { retireNamesakes, withoutCount } from "./renames.js";

/** A finder serves one visit to a table, and gives out no slot twice. */
export class SlotFinder {
  private readonly slots: LockSlot[];
  private readonly byKey = new Map<string, LockSlot>();
  /** The slots with former ids, in this table and its predecessors. A new slot for the same field inherits the ids. */
  private readonly renamedSlots: LockSlot[];
  private readonly taken = new Set<LockSlot>();

  /** Every slot that is given out is added to `used`. */
  constructor(
    table: LockTable,
    predecessors: readonly LockTable[],
    private readonly used: Set<LockSlot>,
  ) {
    const { slots, kind } = table;
    this.slots = slots;
    // A later entry replaces an earlier one. So a slot's own name wins over a name in `also`, and a slot that is in use
    // wins over a tombstone.
    for (const slot of slots)
      if (slot.also) for (const field of Object.keys(slot.also)) this.byKey.set(keyOf({ ...slot, field }), slot);
    for (const slot of slots) if (slot.removed) this.byKey.set(keyOf(slot), slot);
    for (const slot of slots) if (!slot.removed) this.byKey.set(keyOf(slot), slot);
    const tables = [table, ...predecessors.filter((each) => each.kind === kind)];
    this.renamedSlots = tables.flatMap((each) => each.slots.filter(({ was }) => was));
  }

  /** `fields` has the names that the slot may be locked under, and a new slot gets the first. */
  take(
    role: string | undefined,
    fields: readonly (string | undefined)[] = [undefined],
    type?: string,
    formerNames: readonly string[] = [],
  ): LockSlot {
    const own = formerNames.length === 0 ? this.byKey.get(keyOf({ role, field: fields[0], type })) : undefined;
    const slot = own && !this.taken.has(own) ? own : this.findOrAdd(role, fields, type, formerNames);
    this.taken.add(slot);
    this.used.add(slot);
    return slot;
  }

  private findOrAdd(
    role: string | undefined,
    fields: readonly (string | undefined)[],
    type: string | undefined,
    formerNames: readonly string[],
  ): LockSlot {
    const { slots } = this;
    const retired = retireNamesakes(slots, fields[0] as string, formerNames);
    const names = [...fields, ...formerNames.toReversed()];
    let locked = names
      .flatMap((field) => this.byKey.get(keyOf({ role, field, type })) ?? [])
      .filter((each) => !retired.includes(each));
    if (locked.length === 0 && formerNames.length > 0 && !slots.some(({ field }) => names.includes(field))) {
      // Two git branches may have given the field different new names. Then only a former id connects it to its slot.
      const hadFormerName = ({ was }: LockSlot) => was?.some((id) => formerNames.includes(withoutCount(id)));
      locked = slots.filter((each) => each.role === role && each.type === type && hadFormerName(each));
    }
    const slot = locked.find((each) => !this.taken.has(each)) ?? {
      slot: slots.length,
      role,
      field: fields[0],
      type,
      name: "",
      was: this.renamedSlots.find((each) => each.role === role && names.includes(each.field))?.was,
    };
    slots[slot.slot] = slot;
    return slot;
  }
}

function keyOf({ role, field, type }: Partial<LockSlot>): string {
  return `${role}\0${type}\0${typeof field}\0${field}`;
}
