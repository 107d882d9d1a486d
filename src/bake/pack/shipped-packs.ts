// The packs that a build ships. An ordinary build ships those of the `PackStore` as they are. A release ships as few
// compacted packs for each type and package as pass the Verifier, with only the assets that its roots lead to.
import type { PackListing } from "../../runtime/format/manifest.js";
import type { OutFolder } from "../out-folder.js";
import type { BuildPlan } from "../plan.js";
import { compactPack } from "./compact.js";
import { splitPack } from "./pack-file.js";
import type { PackStore } from "./pack-store.js";
import { describePack } from "./repack.js";
import { TableSlots } from "./table-slots.js";
import { cutToFit } from "./verifier-limits.js";

export interface ShippedPack extends PackListing {
  /** Returns the bytes, or undefined if the out folder has the pack already. Another pack's call may overwrite them. */
  bytes(): Uint8Array | undefined;
}

export function shippedPacks(
  { setup, model, rootTables }: BuildPlan,
  store: PackStore,
  out: OutFolder,
  isShipped: (type: string, key: string) => boolean,
): ShippedPack[] {
  const tables = new TableSlots(model);
  return model.types.flatMap(({ name: type, entry }): ShippedPack[] => {
    const root = rootTables.get(type) as string;
    const packs = store.packsOf(type);
    if (!setup.target?.options.release)
      return packs.map((pack) => ({ ...pack, type, root, bytes: () => store.unpublishedBytes(pack.file) }));
    return [...new Set(packs.map((pack) => pack.package))].flatMap((name) => {
      const assets = packs
        .filter((pack) => pack.package === name)
        .flatMap((pack) => [...splitPack(store.bytesOf(pack, out) as Uint8Array)])
        .flatMap(([key, blob]) => (isShipped(type, key) ? { key, blob } : []));
      return cutToFit(assets, tables.of(entry)).map((part) => {
        const blobs = part.map(({ blob }) => blob);
        const bytes = compactPack(blobs, tables.of(entry));
        const pack = describePack(type, part[0]?.key as string, blobs.length, bytes);
        return { ...pack, type, package: name, root, bytes: () => bytes };
      });
    });
  });
}
