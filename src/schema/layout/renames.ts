// Renames in the lock. It remembers former names for good, so that saves and shipped games outlast `x-was`.
//
// A name that was given up may be used again, for something else. Its second bearer is known as `name (2)`.
import type { Named } from "../../runtime/format/model.js";
import { toIdentifier } from "./identifiers.js";
import type { Lock, LockSlot, LockTable } from "./lock.js";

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

/** A field that is renamed to the name of a deleted one must not be taken for it. Gives the slots that were retired. */
export function retireNamesakes(slots: readonly LockSlot[], name: string, formerNames: readonly string[]): LockSlot[] {
  const isRenaming = formerNames.some((former) => slots.some(({ field, removed }) => field === former && !removed));
  const namesakes = isRenaming ? slots.filter(({ field }) => field === name) : [];
  if (!namesakes.every(({ removed }) => removed)) return [];
  const id = idOf(name, slots);
  return namesakes.map((each) =>
    Object.assign(each, {
      role: "retired",
      field: undefined,
      name: `retired${each.slot}`,
      was: [...(each.was ?? []), id],
    }),
  );
}

/** The tables that held what a new one will, before the field that leads to it was retyped. */
export function forerunnersOf(
  tables: Lock["tables"],
  slot: LockSlot,
  formerNames: readonly string[],
  parent: LockTable,
  forerunnersOfParent: readonly LockTable[],
): LockTable[] {
  const behind = (slots: readonly LockSlot[]) => slots.flatMap(({ table = "" }) => tables.get(table) ?? []);
  const isSamePlace = ({ role, field }: LockSlot) =>
    role === slot.role && (field === slot.field || formerNames.includes(field as string));
  const own = behind([parent, ...forerunnersOfParent].flatMap(({ slots }) => slots.filter(isSamePlace)));
  // A union may have been put around the value, or taken away.
  const found = new Set([...own, ...(parent.kind === "union" ? forerunnersOfParent : [])]);
  for (const { kind, slots } of found) if (kind === "union") for (const inner of behind(slots)) found.add(inner);
  return [...found];
}

/** Once every place that shares the table has made its claims. */
export function settleRenames({ slots }: LockTable, claims: readonly Claim[]): void {
  const hasHistory =
    slots.some(({ was, also }) => was || also) || claims.some(({ formerNames }) => formerNames.length > 0);
  if (!hasHistory) return;
  for (const claim of claims) renameSlot(claim, slots, claims);
  for (const claim of claims) recordFormerIds(claim, slots);
}

/** Gives a slot its field's name of today, unless some user of the table still has the old one, and updates `was`. */
function renameSlot({ slot, names, formerNames }: Claim, slots: readonly LockSlot[], claims: readonly Claim[]): void {
  const isInUse = (name: string) => claims.some(({ names }) => names.includes(name));
  const [name] = names as [string];
  // Two branches may have given one name to two fields.
  const strangers = claims
    .map((each) => each.slot)
    .filter((each) => each.field === slot.field && each.was?.[0] !== slot.was?.[0]);
  // Its companions, and the slots that it had as other types, go with it.
  const family = slots
    .filter(
      ({ field }) => field === slot.field || (field !== undefined && formerNames.includes(field) && !isInUse(field)),
    )
    .filter((each) => !strangers.includes(each));
  const was = new Set(family.flatMap((each) => each.was ?? []));
  const isRenamed = !claims.some((each) => each.names.includes(slot.field as string) && !strangers.includes(each.slot));
  if (!isInUse(slot.field as string) && !formerNames.includes(slot.field as string))
    was.add(idOf(slot.field as string, slots));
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

/** Writes a field's id and former ids into the model, and into `also` if the slot is locked under another name. */
function recordFormerIds({ slot, names, formerNames, named }: Claim, slots: readonly LockSlot[]): void {
  const [name] = names as [string];
  const id = idOf(name, slots);
  const before = slots.flatMap(({ also = {} }) => (Object.hasOwn(also, name) && also[name]) || []);
  const hasOtherName = !names.includes(slot.field as string);
  if (hasOtherName) slot.also = { ...slot.also, [name]: [...new Set([...before, ...formerNames])] };
  const all = new Set([...(slot.was ?? []), ...before, ...(hasOtherName ? formerNames : [])]);
  const was = all.size > 0 ? [...all] : undefined;
  if (named) Object.assign(named, { id: id === named.name ? undefined : id, was });
}
