// Joins the two sides of a bake.lock that git could not merge, or that someone merged by keeping both sides' lines.
import type { Report } from "../../diagnostics/diagnostic.js";
import { JsonFile } from "../../formats/json/file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { formatLock, LOCK_FILE, type Lock, type LockSlot, type LockTable, readLock } from "./lock.js";

export type ConflictSide = "ours" | "theirs";

export interface MendedLock {
  readonly text: string;
  /** A line for the user about each field that had to move, because both sides had used its slot. */
  readonly moves: readonly string[];
}

const CONFLICT = /^<{7}.*\n([\s\S]*?)(?:^\|{7}.*\n[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}.*\n?/gm;

/**
 * Returns the joined lock, or undefined after reporting an error. A slot that the sides use for different fields is
 * retired, since code that was generated on one side would misread the other's data. If `keep` names a side, that side
 * keeps the slot instead.
 */
export function mendLock(text: string, keep: ConflictSide | undefined, report: Report): MendedLock | undefined {
  // "$1" and "$2" are the groups of `CONFLICT` that hold our lines and theirs.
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
  const candidates = new Map<string, LockSlot[]>();
  for (const { types, tables } of sides) {
    for (const [name, type] of Object.entries(types as object)) if (!lock.types.has(name)) lock.types.set(name, type);
    for (const [key, table] of Object.entries(tables as Record<string, LockTable>)) {
      if (!lock.tables.has(key)) lock.tables.set(key, { ...table, slots: [] });
      if (lock.tables.get(key)?.kind === table.kind)
        candidates.set(key, [...(candidates.get(key) ?? []), ...table.slots]);
    }
  }
  const told = [...lock.tables].flatMap(([key, table]) => mergeSlots(key, table, candidates.get(key) ?? [], keep));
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
  return readLock(Buffer.from(mended), report) && { text: mended, moves: told };
}

/** Whether two slots are for the same field, which one side may have renamed. */
function isSameField(a: LockSlot, b: LockSlot): boolean {
  const namesOf = ({ field, was = [] }: LockSlot) => [field, ...was];
  return (
    a.role === b.role &&
    a.type === b.type &&
    a.table === b.table &&
    namesOf(a).some((name) => namesOf(b).includes(name))
  );
}

/** Fills a table with the slots of both sides, and returns a line for each field that moved. */
function mergeSlots(
  key: string,
  { slots }: LockTable,
  candidates: readonly LockSlot[],
  keep: ConflictSide | undefined,
): string[] {
  const displaced: LockSlot[] = [];
  for (let number = 0; candidates.some(({ slot }) => slot === number); number += 1) {
    const contenders = candidates.filter(({ slot }) => slot === number);
    const [ours, theirs] = [contenders[0], contenders.at(-1)] as [LockSlot, LockSlot];
    const isAgreed = contenders.every((each) => isSameField(each, ours));
    const latest = (theirs.was?.length ?? 0) > (ours.was?.length ?? 0) ? theirs : ours;
    const winner = isAgreed ? latest : keep && { ours, theirs }[keep];
    slots.push(winner ?? { slot: number, role: "retired", name: `retired${number}`, removed: true });
    if (!isAgreed) displaced.push(...contenders.filter((each) => !winner || !isSameField(each, winner)));
  }
  return displaced.flatMap((slot) => {
    const existing = slots.find((each) => isSameField(each, slot));
    if (!existing) slots.push({ ...slot, slot: slots.length });
    const isRepeat = displaced.find((each) => each.slot === slot.slot && isSameField(each, slot)) !== slot;
    return isRepeat || slot.role === "retired"
      ? []
      : `${key}: ${slot.name} moves from ${slot.slot} to ${existing?.slot ?? slots.length - 1}`;
  });
}
