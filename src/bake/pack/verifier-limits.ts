// FlatBuffers' Verifier refuses a buffer with too many tables, or with tables nested too deeply. This file measures
// assets as it does, and cuts lists of them so that a game can verify each pack with the default options.
import { FlatBufferReader } from "../../runtime/format/reader.js";
import type { StoredSlot } from "./table-slots.js";

export const VERIFIER_MAX_TABLES = 1_000_000;
export const VERIFIER_MAX_DEPTH = 64;

/** A table takes at least its own 4 bytes and the 4 of an offset to it, so a short blob cannot have many. */
const MIN_TABLE_BYTES = 8;

/** An asset's tables. The counts leave out the pack's root table, which adds one to each. */
export interface Complexity {
  readonly tables: number;
  readonly depth: number;
}

/** Measures the table at the byte offset `root`, and all that it holds. `onTable` gets the offset of each. */
export function complexityOf(
  reader: FlatBufferReader,
  root: number,
  rootSlots: readonly StoredSlot[],
  onTable?: (table: number) => void,
): Complexity {
  let tables = 0;
  let depth = 0;
  const visit = (table: number, slots: readonly StoredSlot[], level: number): void => {
    tables += 1;
    depth = Math.max(depth, level);
    onTable?.(table);
    for (const stored of slots) {
      const at = stored.table ? reader.slot(table, stored.slot) : 0;
      if (!stored.table || at === 0) continue;
      const inner = stored.table();
      const first = stored.isList ? reader.follow(at) + 4 : at;
      const length = stored.isList ? reader.view.getUint32(first - 4, true) : 1;
      for (let i = 0; i < length; i += 1) visit(reader.follow(first + 4 * i), inner, level + 1);
    }
  };
  visit(root, rootSlots, 1);
  return { tables, depth };
}

/**
 * Cuts assets, in their order, into as few lists as pass the Verifier. An asset that fails even alone is kept apart
 * from those that pass, so that it does not make their pack fail. No asset nests deeper than `depthLimit`.
 */
export function cutToFit<T extends { readonly blob: Uint8Array }>(
  assets: readonly T[],
  entrySlots: readonly StoredSlot[],
  depthLimit = depthLimitOf(entrySlots),
): (readonly T[])[] {
  const mayBeTooMany = assets.reduce((sum, { blob }) => sum + blob.length, 0) >= MIN_TABLE_BYTES * VERIFIER_MAX_TABLES;
  const mayBeTooDeep = depthLimit >= VERIFIER_MAX_DEPTH;
  if (!mayBeTooMany && !mayBeTooDeep) return assets.length > 0 ? [assets] : [];
  const parts: T[][] = [];
  let partTables = 0;
  let isPartTooDeep = false;
  for (const asset of assets) {
    const mustMeasure = mayBeTooMany || (mayBeTooDeep && asset.blob.length >= MIN_TABLE_BYTES * VERIFIER_MAX_DEPTH);
    const reader = mustMeasure ? new FlatBufferReader(asset.blob) : undefined;
    const { tables, depth } = reader ? complexityOf(reader, reader.follow(0), entrySlots) : { tables: 0, depth: 0 };
    const isTooDeep = 1 + depth > VERIFIER_MAX_DEPTH;
    if (parts.length === 0 || partTables + tables > VERIFIER_MAX_TABLES || isTooDeep !== isPartTooDeep) {
      parts.push([]);
      partTables = 1;
      isPartTooDeep = isTooDeep;
    }
    parts.at(-1)?.push(asset);
    partTables += tables;
  }
  return parts;
}

const depthLimits = new WeakMap<readonly StoredSlot[], number>();

/** Returns how deeply a table with these slots can nest. It is infinite for a type that can hold itself. */
function depthLimitOf(slots: readonly StoredSlot[]): number {
  let limit = depthLimits.get(slots);
  if (limit === undefined) {
    // A table that is met again while it is being measured holds itself.
    depthLimits.set(slots, Number.POSITIVE_INFINITY);
    limit = 1 + slots.reduce((most, { table }) => Math.max(most, table ? depthLimitOf(table()) : 0), 0);
    depthLimits.set(slots, limit);
  }
  return limit;
}
