// Each type's packs, as of the last run. The packs are the cache of blobs too, so no asset is stored twice.
import type { EncodedType } from "./encoding.js";
import { type LinkedPack, relink } from "./link.js";
import type { OutFolder } from "./out-folder.js";
import { joinPack } from "./pack-file.js";

export interface Shelf {
  /** The hash of the layout that the packs were encoded with. */
  readonly layout: string;
  readonly packs: readonly LinkedPack[];
}

export class Shelves {
  /** `unpublished` has the blobs of packs that are not in the out folder, because their build failed or is not done. */
  constructor(
    readonly byType = new Map<string, Shelf>(),
    readonly unpublished = new Map<string, readonly Uint8Array[]>(),
  ) {}

  packsOf(type: string): readonly LinkedPack[] {
    return this.byType.get(type)?.packs ?? [];
  }

  /** The bytes last until the next call. */
  unpublishedBytes(file: string): Uint8Array | undefined {
    const blobs = this.unpublished.get(file);
    return blobs && joinPack(blobs);
  }

  /** Why the type's packs cannot be built upon, if they cannot. */
  faultOf(type: string, layout: string, out: OutFolder): string | undefined {
    if (this.byType.get(type)?.layout !== layout) return "its layout changed";
    const lost = this.packsOf(type).find((pack) => !this.unpublished.has(pack.file) && !out.has(pack));
    return lost && `${out.pathOf(lost.file)} is missing or damaged`;
  }

  /** Returns the keys whose blobs changed; undefined, with the shelf dropped, if an old pack could not be read. */
  update(type: string, layout: string, { blobs }: EncodedType, isWhole: boolean, out: OutFolder): string[] | undefined {
    if (blobs.size === 0 && !isWhole) return [];
    const old = this.packsOf(type);
    const linked = relink(
      type,
      old,
      blobs,
      isWhole,
      (pack) => this.unpublishedBytes(pack.file)?.slice() ?? out.read(pack),
    );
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
