// Renames in the lock. It remembers former names for good, so that saves and shipped games outlast `x-was`.
//
// A name that was given up may be used again, for something else. Its second bearer is known as `name (2)`.
import type { Named } from "../../runtime/model.js";
import { toIdentifier } from "./identifiers.js";
import type { LockSlot, LockTable } from "./lock.js";

/** A field, a member or a tag that has taken a slot. */
export interface Claim {
  readonly slot: LockSlot;
  /** Today's name first. A union's member may have several. */
  readonly names: readonly string[];
  readonly formerNames: readonly string[];
  /** What the model says of it, to be completed. */
  readonly named?: Named | undefined;
}

export function withoutCount(id: string): string {
  return id.replace(/ \(\d+\)$/, "");
}

function idOf(name: string, slots: readonly LockSlot[]): string {
  const given = new Set(slots.flatMap(({ was = [] }) => was));
  let id = name;
  for (let n = 2; given.has(id); n += 1) id = `${name} (${n})`;
  return id;
}

/** Once every place that shares the table has made its claims. */
export function settleRenames({ slots }: LockTable, claims: readonly Claim[]): void {
  const isInUse = (name: string) => claims.some(({ names }) => names.includes(name));
  const hasHistory = slots.some(({ was }) => was) || claims.some(({ formerNames }) => formerNames.length > 0);
  if (!hasHistory) return;
  for (const { slot, names, formerNames } of claims) {
    const [name] = names as [string];
    // Its companions, and the slots that it had as other types, go with it.
    const family = slots.filter(
      ({ field }) => field === slot.field || (field !== undefined && formerNames.includes(field) && !isInUse(field)),
    );
    const was = new Set(family.flatMap((each) => each.was ?? []));
    const isRenamed = !isInUse(slot.field as string);
    if (isRenamed && !formerNames.includes(slot.field as string)) was.add(idOf(slot.field as string, slots));
    for (const former of formerNames.filter((each) => !isInUse(each))) {
      const isLocked = family.some(({ field }) => field === former);
      if (isLocked || ![...was].some((id) => withoutCount(id) === former)) was.add(idOf(former, slots));
    }
    const field = isRenamed ? name : (slot.field as string);
    for (const each of family) {
      // A tombstone's name is there for the day that its type returns.
      const wish = each.role ? each.name : toIdentifier(field);
      if (each.field !== field) Object.assign(each, { field, name: each.removed ? wish : "" });
      each.was = was.size > 0 && (!each.role || each.role === "tagged") ? [...was] : undefined;
    }
  }
  for (const { slot, names, formerNames, named } of claims) {
    const id = idOf(names[0] as string, slots);
    const was = names.includes(slot.field as string) ? slot.was : [...(slot.was ?? []), ...formerNames];
    if (named) Object.assign(named, { id: id === named.name ? undefined : id, was });
  }
}
