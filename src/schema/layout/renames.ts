// Records renamed fields in the lock. The lock keeps former names for good, so that saves and shipped games still work
// after `x-was` is taken out of the schema.
//
// A name that was given up may be used again for something else. So a field is known by an id, which is its name with a
// count if another field had that name before, as in `name (2)`.
import type { VersionedName } from "../../runtime/format/model.js";
import { toIdentifier } from "./identifiers.js";
import type { Lock, LockSlot, LockTable } from "./lock.js";

/** Records that a field, an enum member or a union's variant has taken a slot. */
export interface SlotClaim {
  readonly slot: LockSlot;
  /** The field's names today. Only a union's variant has several, one for each tag. */
  readonly names: readonly string[];
  readonly formerNames: readonly string[];
  /** The field's entry in the model, to which its `id` and `was` are still to be added. */
  readonly named?: VersionedName | undefined;
}

/** Returns the name in an id. */
export function withoutCount(id: string): string {
  return id.replace(/ \(\d+\)$/, "");
}

/** Returns the id of the field that has a name now: the first that is no slot's former id. */
function idOf(name: string, slots: readonly LockSlot[]): string {
  const given = new Set(slots.flatMap(({ was = [] }) => was));
  let id = name;
  for (let n = 2; given.has(id); n += 1) id = `${name} (${n})`;
  return id;
}

/**
 * Retires the tombstones that have the name which a field is being renamed to, so that the field is not taken for the
 * deleted one. Returns the retired slots.
 */
export function retireNamesakes(slots: readonly LockSlot[], name: string, formerNames: readonly string[]): LockSlot[] {
  const isRenaming = formerNames.some((former) => slots.some(({ field, removed }) => field === former && !removed));
  const namesakes = isRenaming ? slots.filter(({ field }) => field === name) : [];
  if (namesakes.length === 0 || !namesakes.every(({ removed }) => removed)) return [];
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

/** Returns the tables that held a field's data before its type changed. Its new table inherits their former ids. */
export function predecessorsOf(
  tables: Lock["tables"],
  slot: LockSlot,
  formerNames: readonly string[],
  parent: LockTable,
  predecessorsOfParent: readonly LockTable[],
): LockTable[] {
  const behind = (slots: readonly LockSlot[]) => slots.flatMap(({ table = "" }) => tables.get(table) ?? []);
  const isSameField = ({ role, field }: LockSlot) =>
    role === slot.role && (field === slot.field || formerNames.includes(field as string));
  const own = behind([parent, ...predecessorsOfParent].flatMap(({ slots }) => slots.filter(isSameField)));
  // A union may have been put around the value, or taken away.
  const found = new Set([...own, ...(parent.kind === "union" ? predecessorsOfParent : [])]);
  for (const { kind, slots } of found) if (kind === "union") for (const inner of behind(slots)) found.add(inner);
  return [...found];
}

/** Applies renames to a table. It must run after all the objects that share the table have taken their slots. */
export function settleRenames({ slots }: LockTable, claims: readonly SlotClaim[]): void {
  const hasHistory =
    slots.some(({ was, also }) => was || also) || claims.some(({ formerNames }) => formerNames.length > 0);
  if (!hasHistory) return;
  // Settling a claim searches the whole table, so the names that no rename has touched are passed over.
  const hasOtherName = ({ slot, names }: SlotClaim) => !names.includes(slot.field as string);
  const touched = new Set([
    ...slots.flatMap(({ field, was }) => (was ? [field] : [])),
    ...claims
      .filter((claim) => claim.formerNames.length > 0 || hasOtherName(claim))
      .flatMap(({ slot, names, formerNames }) => [slot.field, ...names, ...formerNames]),
  ]);
  for (const claim of claims) if (touched.has(claim.slot.field)) renameSlot(claim, slots, claims);
  const shared = new Set(claims.filter(hasOtherName).map(({ slot }) => slot));
  const withHistory = slots.filter((slot) => slot.was || slot.also || shared.has(slot));
  for (const claim of claims) recordFormerIds(claim, withHistory);
}

/** Gives a slot its field's name of today, unless some user of the table still has the old one, and updates `was`. */
function renameSlot(
  { slot, names, formerNames }: SlotClaim,
  slots: readonly LockSlot[],
  claims: readonly SlotClaim[],
): void {
  const isInUse = (name: string) => claims.some(({ names }) => names.includes(name));
  const [name] = names as [string];
  // Two git branches may have renamed two different fields to one name. Such fields differ in `was[0]`, their oldest
  // former id, and their histories must not be merged.
  const unrelated = claims
    .map((each) => each.slot)
    .filter((each) => each.field === slot.field && each.was?.[0] !== slot.was?.[0]);
  // The slot's null flags, and the slots that its field had under other types, are renamed with it.
  const related = slots
    .filter(
      ({ field }) => field === slot.field || (field !== undefined && formerNames.includes(field) && !isInUse(field)),
    )
    .filter((each) => !unrelated.includes(each));
  const was = new Set(related.flatMap((each) => each.was ?? []));
  const isRenamed = !claims.some((each) => each.names.includes(slot.field as string) && !unrelated.includes(each.slot));
  if (!isInUse(slot.field as string) && !formerNames.includes(slot.field as string))
    was.add(idOf(slot.field as string, slots));
  for (const former of formerNames.filter((each) => !isInUse(each))) {
    const isLocked = related.some(({ field }) => field === former);
    if (isLocked || ![...was].some((id) => withoutCount(id) === former)) was.add(idOf(former, slots));
  }
  const field = isRenamed ? name : (slot.field as string);
  for (const each of related) {
    // A slot in use gets an empty name, for names.ts to fill. A tombstone keeps one for the day that its type returns.
    const tombstoneName = each.role ? each.name : toIdentifier(field);
    if (each.field !== field) Object.assign(each, { field, name: each.removed ? tombstoneName : "" });
    each.was = was.size > 0 && (!each.role || each.role === "tagged") ? [...was] : undefined;
  }
}

/** Writes a field's id and former ids into the model, and into `also` if the slot is locked under another name. */
function recordFormerIds({ slot, names, formerNames, named }: SlotClaim, slots: readonly LockSlot[]): void {
  const [name] = names as [string];
  const id = idOf(name, slots);
  const before = slots.flatMap(({ also = {} }) => (Object.hasOwn(also, name) && also[name]) || []);
  const hasOtherName = !names.includes(slot.field as string);
  if (hasOtherName) slot.also = { ...slot.also, [name]: [...new Set([...before, ...formerNames])] };
  const all = new Set([...(slot.was ?? []), ...before, ...(hasOtherName ? formerNames : [])]);
  const was = all.size > 0 ? [...all] : undefined;
  if (named) Object.assign(named, { id: id === named.name ? undefined : id, was });
}
