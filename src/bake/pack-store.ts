// Each type's packs, as of the last run. The packs are the cache of blobs too, so no asset is stored twice.

import { type Blobs, type LinkedPack, relink } from "./link.js";
import type { OutFolder } from "./out-folder.js";
import { joinPack } from "./pack-file.js";

type ShelvedPack = LinkedPack & { readonly package: string };

export interface TypePacks {
  /** The hash of the layout that the packs were encoded with. */
  readonly layout: string;
  /** By package, and then by key. */
  readonly packs: readonly ShelvedPack[];
}

export class PackStore {
  /** `unpublished` has the blobs of packs that are not in the out folder, because their build failed, is not done, or is a release. */
  constructor(
    readonly byType = new Map<string, TypePacks>(),
    readonly unpublished = new Map<string, readonly Uint8Array[]>(),
  ) {}

  packsOf(type: string): readonly ShelvedPack[] {
    return this.byType.get(type)?.packs ?? [];
  }

  /** The bytes last until the next call. */
  unpublishedBytes(file: string): Uint8Array | undefined {
    const blobs = this.unpublished.get(file);
    return blobs && joinPack(blobs);
  }

  bytesOf(pack: LinkedPack, out: OutFolder): Uint8Array | undefined {
    return this.unpublishedBytes(pack.file)?.slice() ?? out.read(pack);
  }

  /** Why the type's packs cannot be built upon, if they cannot. */
  faultOf(type: string, layout: string, out: OutFolder): string | undefined {
    if (this.byType.get(type)?.layout !== layout) return "its layout changed";
    const lost = this.packsOf(type).find((pack) => !this.unpublished.has(pack.file) && !out.has(pack));
    return lost && `${out.pathOf(lost.file)} is missing or damaged`;
  }

  /**
   * `blobs` are by the package that each asset is in now. Returns the keys whose blobs changed; undefined, with the shelf
   * dropped, if an old pack could not be read.
   */
  update(
    type: string,
    layout: string,
    blobs: ReadonlyMap<string, Blobs>,
    isWhole: boolean,
    out: OutFolder,
  ): string[] | undefined {
    if (blobs.size === 0 && !isWhole) return [];
    const old = this.packsOf(type);
    const parts = [...new Set([...old.map((pack) => pack.package), ...blobs.keys()])].sort().map((name) => {
      const own = old.filter((pack) => pack.package === name);
      // Any key that changed may have left this package.
      const elsewhere =
        isWhole || own.length === 0
          ? []
          : [...blobs].flatMap(([other, each]) => (other === name ? [] : [...each.keys()]));
      const changes: Blobs = blobs.get(name) ?? new Map();
      const all =
        elsewhere.length > 0 ? new Map([...elsewhere.map((key) => [key, undefined] as const), ...changes]) : changes;
      const part = relink(type, own, all, isWhole, (pack) => this.bytesOf(pack, out));
      return part && { ...part, packs: part.packs.map((pack) => ({ ...pack, package: name })) };
    });
    const linked = parts.every((part) => !!part)
      ? {
          packs: parts.flatMap(({ packs }) => packs),
          written: parts.flatMap(({ written }) => [...written]),
          baked: parts.flatMap(({ baked }) => baked),
        }
      : undefined;
    const kept = new Set(linked?.packs.map(({ file }) => file));
    for (const { file } of old) if (!kept.has(file)) this.unpublished.delete(file);
    for (const [file, inside] of linked?.written ?? []) this.unpublished.set(file, inside);
    if (linked) this.byType.set(type, { layout, packs: linked.packs });
    else this.byType.delete(type);
    return linked?.baked;
  }

  keepOnly(isWanted: (type: string) => boolean): void {
    for (const [type, { packs }] of this.byType) {
      if (isWanted(type)) continue;
      this.byType.delete(type);
      for (const { file } of packs) this.unpublished.delete(file);
    }
  }
}
