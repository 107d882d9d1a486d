// What goes into a build: the shelves as they are, or for a release, what its roots reach, linked again for size.

import { digestOf } from "../files/digest.js";
import type { FileLink } from "../repo/catalog.js";
import type { Project } from "../repo/project.js";
import { reached } from "../repo/reach.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import type { PackListing } from "../runtime/format/manifest.js";
import { compactPack } from "./compact.js";
import { storedFile } from "./link.js";
import type { OutFolder } from "./out-folder.js";
import { splitPack } from "./pack-file.js";
import type { PackStore } from "./pack-store.js";
import type { Plan } from "./plan.js";
import { Tables } from "./tables.js";

export interface Contents {
  readonly description: Plan["description"];
  /** `bytes` gives nothing for a pack that is in the out folder already. */
  readonly packs: readonly (Omit<PackListing, "root"> & { bytes(): Uint8Array | undefined })[];
  readonly links: readonly FileLink[];
  /** Of an asset that the target gets. */
  has(type: string, key: string): boolean;
}

export function contentsOf(project: Project, plan: Plan, packStore: PackStore, out: OutFolder): Contents {
  const { setup, catalogs } = project;
  const kept = reached(project);
  const has = (type: string, key: string) => !kept || !!kept.get(type)?.has(key);
  const links = kept
    ? [...kept.values()].flatMap((entries) => [...entries.values()].flatMap(({ files }) => files))
    : [...catalogs.values()].flatMap(({ linkedFiles }) => Array.from(linkedFiles.values(), ({ link }) => link));
  const sorted = [...new Map(links.map((link) => [link.join("\0"), link]))].sort(([a], [b]) => compareUtf8(a, b));
  const tables = new Tables(plan.model);
  const packs = plan.model.types.flatMap(({ name: type, entry }): Contents["packs"] => {
    const shelved = packStore.packsOf(type);
    if (!setup.target?.options.release)
      return shelved.map((pack) => ({ type, ...pack, bytes: () => packStore.unpublishedBytes(pack.file) }));
    return [...new Set(shelved.map((pack) => pack.package))].flatMap((name) => {
      const assets = shelved
        .filter((pack) => pack.package === name)
        .flatMap((pack) => [...splitPack(packStore.bytesOf(pack, out) as Uint8Array)])
        .filter(([key]) => has(type, key));
      const [first] = assets[0] ?? [];
      if (first === undefined) return [];
      const bytes = compactPack(
        assets.map(([, blob]) => blob),
        tables.of(entry),
      );
      const stored = storedFile("packs", type, ".bin", digestOf(bytes), bytes.length);
      return { type, package: name, first, count: assets.length, ...stored, bytes: () => bytes };
    });
  });
  // A type without sources is there for saves.
  const description = kept
    ? plan.describe((type) => kept.has(type) || setup.types.get(type)?.sources.length === 0)
    : plan.description;
  return { description, packs, links: sorted.map(([, link]) => link), has };
}
