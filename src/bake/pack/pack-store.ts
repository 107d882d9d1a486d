// The list of each type's packs, as of the last build. The blobs of unchanged assets are read back from the published
// packs when they are needed, so the cache does not store them a second time.
import type { OutFolder } from "../out-folder.js";
import { joinPack, splitPack } from "./pack-file.js";
import { type BlobChanges, type PackedType, type PackInfo, type RepackResult, repack } from "./repack.js";

export interface StoredPack extends PackInfo {
  readonly package: string;
}

export interface TypePacks {
  /** The hash of the layout that the packs were encoded with. */
  readonly layoutHash: string;
  /** The packs, sorted by package and then by first key. */
  readonly packs: readonly StoredPack[];
}

export class PackStore {
  private readonly byType: Map<string, TypePacks>;
  /**
   * The blobs of each pack that may not be in the out folder, by file: its build failed, is still under way, or is a
   * release, which publishes other packs.
   */
  private readonly unpublished = new Map<string, readonly Uint8Array[]>();

  /** The arguments are what `packsByType` and `unpublishedPacks` gave for the cache. */
  constructor(byType: Iterable<[string, TypePacks]> = [], unpublishedPacks: Iterable<[string, Uint8Array]> = []) {
    this.byType = new Map(byType);
    for (const [file, bytes] of unpublishedPacks) this.unpublished.set(file, [...splitPack(bytes).values()]);
  }

  packsByType(): [string, TypePacks][] {
    return [...this.byType];
  }

  unpublishedPacks(): Map<string, Uint8Array> {
    return new Map(Array.from(this.unpublished, ([file, blobs]) => [file, joinPack(blobs).slice()]));
  }

  packsOf(type: string): readonly StoredPack[] {
    return this.byType.get(type)?.packs ?? [];
  }

  /** Returns a pack's bytes, or undefined if it is published. The next pack to be joined overwrites the bytes. */
  unpublishedBytes(file: string): Uint8Array | undefined {
    const blobs = this.unpublished.get(file);
    return blobs && joinPack(blobs);
  }

  /** Returns a pack's bytes for the caller to keep, or undefined if its published file is missing or damaged. */
  bytesOf(pack: PackInfo, out: OutFolder): Uint8Array | undefined {
    return this.unpublishedBytes(pack.file)?.slice() ?? out.read(pack);
  }

  /** Returns why the type's packs cannot be updated and must be made from nothing, or undefined if they can be. */
  whyUnusable(type: string, layoutHash: string, out: OutFolder): string | undefined {
    if (this.byType.get(type)?.layoutHash !== layoutHash) return "its layout changed";
    const lost = this.packsOf(type).find((pack) => !this.unpublished.has(pack.file) && !out.has(pack));
    return lost && `${out.pathOf(lost.file)} is missing or damaged`;
  }

  /**
   * Applies `changes`, which are grouped by the package that each asset is in now, and returns the keys whose blobs are
   * new. If an old pack is needed and cannot be read, the store forgets the type and returns undefined.
   */
  update(
    packed: PackedType,
    layoutHash: string,
    changes: ReadonlyMap<string, BlobChanges>,
    isComplete: boolean,
    out: OutFolder,
  ): string[] | undefined {
    if (changes.size === 0 && !isComplete) return [];
    const type = packed.name;
    const old = this.packsOf(type);
    const results: (RepackResult & { readonly package: string })[] = [];
    for (const name of [...new Set([...old.map((pack) => pack.package), ...changes.keys()])].sort()) {
      const oldPacks = old.filter((pack) => pack.package === name);
      const own = isComplete || oldPacks.length === 0 ? changes.get(name) : withMovesOut(name, changes);
      const result = repack(packed, oldPacks, own ?? new Map(), isComplete, (pack) => this.bytesOf(pack, out));
      if (!result) {
        this.forget(type);
        return undefined;
      }
      results.push({ ...result, package: name });
    }
    const packs = results.flatMap((result) => result.packs.map((pack) => ({ ...pack, package: result.package })));
    const kept = new Set(packs.map(({ file }) => file));
    for (const { file } of old) if (!kept.has(file)) this.unpublished.delete(file);
    for (const { newPacks } of results) for (const [file, blobs] of newPacks) this.unpublished.set(file, blobs);
    this.byType.set(type, { layoutHash, packs });
    // `flatMap` is several times as slow for long lists.
    return ([] as string[]).concat(...results.map(({ bakedKeys }) => bakedKeys));
  }

  keepOnly(isWanted: (type: string) => boolean): void {
    for (const type of this.byType.keys()) if (!isWanted(type)) this.forget(type);
  }

  /** Frees the blobs that are held in memory, now that the out folder has every pack. */
  markPublished(): void {
    this.unpublished.clear();
  }

  private forget(type: string): void {
    for (const { file } of this.packsOf(type)) this.unpublished.delete(file);
    this.byType.delete(type);
  }
}

/** Returns a package's changes, and a removal for each key that changed in another, since it may have moved there. */
function withMovesOut(name: string, changes: ReadonlyMap<string, BlobChanges>): BlobChanges | undefined {
  const own = changes.get(name);
  const elsewhere = [...changes].flatMap(([other, blobs]) => (other === name ? [] : [...blobs.keys()]));
  return elsewhere.length > 0 ? new Map([...elsewhere.map((key) => [key, undefined] as const), ...(own ?? [])]) : own;
}
