// A `LoadedType` holds the loaded packs of one asset type, and looks keys up across them.

import { compareUtf8 } from "../format/data/utf8.js";
import { lastAtOrBefore, type Pack } from "../format/pack.js";

export class LoadedType {
  /** The assets found so far, by the key as the game gave it, so that asking every frame costs no search. */
  readonly cache = new Map<string, unknown>();
  /** The packs of each loaded package, in key order. */
  private readonly byPackage = new Map<string, Pack[]>();

  get packs(): Pack[] {
    return [...this.byPackage.values()].flat();
  }

  add(pack: Pack): void {
    const name = pack.listing.package;
    if (!this.byPackage.get(name)?.push(pack)) this.byPackage.set(name, [pack]);
  }

  dropPackage(name: string): void {
    if (this.byPackage.delete(name)) this.cache.clear();
  }

  find(key: string): unknown {
    for (const packs of this.byPackage.values()) {
      const pack = packs[lastAtOrBefore(key, packs.length, (i) => (packs[i] as Pack).listing.first)];
      const index = pack?.indexOf(key) ?? -1;
      if (pack && index >= 0) return pack.value(index);
    }
    return undefined;
  }

  keys(): string[] {
    const keys = this.mapEntries((pack, index) => pack.key(index));
    return this.byPackage.size > 1 ? keys.sort(compareUtf8) : keys;
  }

  all(): unknown[] {
    if (this.byPackage.size <= 1) return this.mapEntries((pack, index) => pack.value(index));
    const entries = this.mapEntries((pack, index) => ({ key: pack.key(index), value: pack.value(index) }));
    return entries.sort((a, b) => compareUtf8(a.key, b.key)).map(({ value }) => value);
  }

  private mapEntries<T>(read: (pack: Pack, index: number) => T): T[] {
    const list: T[] = [];
    for (const pack of this.packs) {
      for (let index = 0; index < pack.listing.count; index += 1) list.push(read(pack, index));
    }
    return list;
  }
}
