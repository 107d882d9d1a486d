// Finds the assets that flatc's code cannot verify or read as it is, however the packs are cut. `bake stats` lists
// them.
import { readKey } from "../runtime/format/decoder.js";
import type { Manifest } from "../runtime/format/manifest.js";
import type { Model } from "../runtime/format/model.js";
import { FlatBufferReader } from "../runtime/format/reader.js";
import { TableSlots } from "./pack/table-slots.js";
import { complexityOf, VERIFIER_MAX_DEPTH, VERIFIER_MAX_TABLES } from "./pack/verifier-limits.js";

/** flatc's C# and Java read a field's offset in its table as a signed 16-bit number. */
const MAX_SIGNED_OFFSET = 2 ** 15 - 1;

/** Each number is present only if it is over its limit. */
export interface OversizedAsset {
  /** The asset's address, `Type:key`. */
  readonly asset: string;
  /** The `max_tables` and the `max_depth` with which the Verifier passes the asset. */
  readonly tables?: number;
  readonly depth?: number;
  /** The largest offset of a field in its table. */
  readonly fieldOffset?: number;
}

export function oversizedAssets(
  manifest: Manifest,
  model: Model,
  bytesOf: (file: string) => Uint8Array,
): OversizedAsset[] {
  const slots = new TableSlots(model);
  const found: OversizedAsset[] = [];
  for (const { type, file, count } of manifest.packs) {
    const reader = new FlatBufferReader(bytesOf(file));
    const entrySlots = slots.of(model.types.find(({ name }) => name === type)?.entry as number);
    const vector = reader.follow(reader.slot(reader.follow(0), 0));
    for (let i = 1; i <= count; i += 1) {
      const entry = reader.follow(vector + 4 * i);
      let fieldOffset = 0;
      const { tables, depth } = complexityOf(reader, entry, entrySlots, (table) => {
        fieldOffset = Math.max(fieldOffset, lastFieldOffsetOf(reader.view, table));
      });
      const excess = {
        ...(1 + tables > VERIFIER_MAX_TABLES && { tables: 1 + tables }),
        ...(1 + depth > VERIFIER_MAX_DEPTH && { depth: 1 + depth }),
        ...(fieldOffset > MAX_SIGNED_OFFSET && { fieldOffset }),
      };
      if (Object.keys(excess).length > 0) found.push({ asset: `${type}:${readKey(reader, entry)}`, ...excess });
    }
  }
  return found;
}

function lastFieldOffsetOf(view: DataView, table: number): number {
  const vtable = table - view.getInt32(table, true);
  let last = 0;
  for (let at = 4; at < view.getUint16(vtable, true); at += 2) last = Math.max(last, view.getUint16(vtable + at, true));
  return last;
}
