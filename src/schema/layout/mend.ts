// Joins the two sides of a lock that git could not merge, or that someone merged by keeping both.
import type { Report } from "../../diagnostics/diagnostic.js";
import { JsonFile } from "../../formats/json/file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { formatLock, LOCK_FILE, type Lock, type LockSlot, type LockTable, readLock } from "./lock.js";

export type ConflictSide = "ours" | "theirs";

export interface Mended {
  readonly text: string;
  /** What became of each slot that both sides had given away. */
  readonly told: readonly string[];
}

const CONFLICT = /^<{7}.*\n([\s\S]*?)(?:^\|{7}.*\n[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}.*\n?/gm;

/**
 * A slot that the sides use differently is retired, unless one is to `keep` it, since code that was generated on the other
 * would misread it. Undefined if an error was reported.
 */
export function mendLock(text: string, keep: ConflictSide | undefined, report: Report): Mended | undefined {
  const sides = ["$1", "$2"].map((side) => {
    // Where both sides' lines were kept, the first lacks its comma.
    const own = text
      .replace(/\r\n?/g, "\n")
      .replace(CONFLICT, side)
      .replace(/\}(?=\s*\n\s*[{"])/g, "},");
    const { value } = JsonFile.read(LOCK_FILE, Buffer.from(own), report) ?? {};
    return isMembers(value) && isMembers(value.types) && isMembers(value.tables) ? value : undefined;
  });
  if (!sides.every((side) => !!side)) return undefined;
  const lock: Lock = { types: new Map(), tables: new Map() };
  const claims = new Map<string, LockSlot[]>();
  for (const { types, tables } of sides) {
    for (const [name, type] of Object.entries(types as object)) if (!lock.types.has(name)) lock.types.set(name, type);
    for (const [key, table] of Object.entries(tables as Record<string, LockTable>)) {
      if (!lock.tables.has(key)) lock.tables.set(key, { ...table, slots: [] });
      if (lock.tables.get(key)?.kind === table.kind) claims.set(key, [...(claims.get(key) ?? []), ...table.slots]);
    }
  }
  const told = [...lock.tables].flatMap(([key, table]) => settle(key, table, claims.get(key) ?? [], keep));
  const names = new Set<string>();
  const distinct = (wish: string): string => {
    let name = wish;
    for (let n = 2; names.has(name); n += 1) name = name.replace(/\d*$/, String(n));
    names.add(name);
    return name;
  };
  for (const table of lock.tables.values()) table.name = distinct(table.name);
  for (const type of lock.types.values()) type.pack = distinct(type.pack);
  const mended = formatLock(lock).replace(
    /"format": \d+/,
    `"format": ${Math.max(...sides.map(({ format }) => Number(format)))}`,
  );
  return readLock(Buffer.from(mended), report) && { text: mended, told };
}

/** Whether they are one slot, which a side may have renamed. */
function areOne(a: LockSlot, b: LockSlot): boolean {
  const namesOf = ({ field, was = [] }: LockSlot) => [field, ...was];
  return (
    a.role === b.role &&
    a.type === b.type &&
    a.table === b.table &&
    namesOf(a).some((name) => namesOf(b).includes(name))
  );
}

function settle(
  key: string,
  { slots }: LockTable,
  claims: readonly LockSlot[],
  keep: ConflictSide | undefined,
): string[] {
  const homeless: LockSlot[] = [];
  for (let number = 0; claims.some(({ slot }) => slot === number); number += 1) {
    const rivals = claims.filter(({ slot }) => slot === number);
    const [ours, theirs] = [rivals[0], rivals.at(-1)] as [LockSlot, LockSlot];
    const isAgreed = rivals.every((each) => areOne(each, ours));
    const latest = (theirs.was?.length ?? 0) > (ours.was?.length ?? 0) ? theirs : ours;
    const winner = isAgreed ? latest : keep && { ours, theirs }[keep];
    slots.push(winner ?? { slot: number, role: "retired", name: `retired${number}`, removed: true });
    if (!isAgreed) homeless.push(...rivals.filter((each) => !winner || !areOne(each, winner)));
  }
  return homeless.flatMap((slot) => {
    const home = slots.find((each) => areOne(each, slot));
    if (!home) slots.push({ ...slot, slot: slots.length });
    const isTold = homeless.find((each) => each.slot === slot.slot && areOne(each, slot)) !== slot;
    return isTold || slot.role === "retired"
      ? []
      : `${key}: ${slot.name} moves from ${slot.slot} to ${home?.slot ?? slots.length - 1}`;
  });
}
