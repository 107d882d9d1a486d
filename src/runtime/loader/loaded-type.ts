// A `LoadedType` holds the packs of one asset type in the loaded packages, and looks keys up across them. The manifest
// gives each pack's first key, so a look-up opens at most one pack in each package.

import { compareUtf8 } from "../format/data/utf8.js";
import { ContentError } from "../format/errors.js";
import type { PackListing } from "../format/manifest.js";
import { lastAtOrBefore, type Pack } from "../format/pack.js";
import type { PackCache } from "./pack-cache.js";
import type { BytesByFile } from "./read-files.js";

/** A pack of a loaded package. In a lazy build, `pack` is absent until it is first needed. */
export interface ListedPack {
  readonly listing: PackListing;
  pack: Pack | undefined;
}

export class LoadedType {
  /** The assets found so far, by the key as the game gave it, so that asking every frame costs no search. */
  readonly cache = new Map<string, unknown>();
  /** The packs of each loaded package, in key order. */
  private readonly byPackage = new Map<string, ListedPack[]>();

  constructor(
    private readonly openPack: (listing: PackListing) => Pack,
    private readonly valueAt = (pack: Pack, index: number): unknown => pack.value(index),
  ) {}

  get listed(): ListedPack[] {
    return [...this.byPackage.values()].flat();
  }

  add(listed: ListedPack): void {
    const name = listed.listing.package;
    if (!this.byPackage.get(name)?.push(listed)) this.byPackage.set(name, [listed]);
  }

  dropPackage(name: string): void {
    if (this.byPackage.delete(name)) this.cache.clear();
  }

  open(listed: ListedPack): Pack {
    listed.pack ??= this.openPack(listed.listing);
    return listed.pack;
  }

  /** Returns the packs that have been read. */
  packsIn(cache: PackCache): Pack[] {
    return this.listed.filter(({ listing }) => cache.has(listing)).map((listed) => this.open(listed));
  }

  /** Visits each asset that has been decoded with no translations. */
  forEachDecoded(visit: (key: string, value: unknown) => void): void {
    for (const { pack } of this.listed)
      pack?.values?.forEach((value, index) => {
        if (value !== undefined) visit(pack.key(index), value);
      });
  }

  /** Returns the packs whose range of keys includes `key`. */
  candidatesFor(key: string): ListedPack[] {
    return [...this.byPackage.values()].flatMap((packs) => candidateAmong(packs, key) ?? []);
  }

  find(key: string): unknown {
    for (const packs of this.byPackage.values()) {
      const listed = candidateAmong(packs, key);
      const pack = listed && this.open(listed);
      const index = pack?.indexOf(key) ?? -1;
      if (pack && index >= 0) return this.valueAt(pack, index);
    }
    return undefined;
  }

  keys(): string[] {
    const keys = this.mapEntries((pack, index) => pack.key(index));
    return this.byPackage.size > 1 ? keys.sort(compareUtf8) : keys;
  }

  /** Returns the keys to suggest for a wrong one. A pack that cannot be read must not hide that the key is wrong. */
  keysForHint(): string[] {
    return this.listed.flatMap((listed) => {
      try {
        const pack = this.open(listed);
        return Array.from({ length: pack.listing.count }, (_, index) => pack.key(index));
      } catch (cause) {
        if (cause instanceof ContentError) return [];
        throw cause;
      }
    });
  }

  all(): unknown[] {
    if (this.byPackage.size <= 1) return this.mapEntries(this.valueAt);
    const entries = this.mapEntries((pack, index) => ({ key: pack.key(index), value: this.valueAt(pack, index) }));
    return entries.sort((a, b) => compareUtf8(a.key, b.key)).map(({ value }) => value);
  }

  private mapEntries<T>(read: (pack: Pack, index: number) => T): T[] {
    const list: T[] = [];
    for (const pack of this.listed.map((listed) => this.open(listed))) {
      for (let index = 0; index < pack.listing.count; index += 1) list.push(read(pack, index));
    }
    return list;
  }
}

/** Opens the packs that are in `bytes`, and returns the function that adds all the listed packs to their types. */
export function prepareListed(
  types: ReadonlyMap<string, LoadedType>,
  listings: readonly PackListing[],
  bytes: BytesByFile,
  open: (listing: PackListing, bytes: Uint8Array) => Pack,
): () => void {
  const packs = listings.map((listing) => {
    const read = bytes.get(listing.file);
    return { listing, pack: read && open(listing, read) };
  });
  return () => {
    for (const listed of packs) types.get(listed.listing.type)?.add(listed);
  };
}

function candidateAmong(packs: readonly ListedPack[], key: string): ListedPack | undefined {
  return packs[lastAtOrBefore(key, packs.length, (i) => (packs[i] as ListedPack).listing.first)];
}
