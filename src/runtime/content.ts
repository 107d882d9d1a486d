// A loaded build, as the game sees it.
import { ContentError } from "./errors.js";
import type { LinkedFiles } from "./linked-files.js";
import { suggest } from "./nearest.js";
import { lastAtOrBefore, type Pack } from "./pack.js";

/** An asset's key. Any string is accepted, but not one known to be the key of another type. */
export type Key<Type extends string> = string & { readonly "~keyOf"?: Type };

/** Baked assets, as deeply frozen plain data. `Types` maps each type's name to its value. */
export interface Content<Types = Record<string, unknown>> {
  /** The asset. Throws a `ContentError` that names the nearest keys if there is none. */
  get<T extends keyof Types & string>(type: T, key: Key<NoInfer<T>>): Types[T];
  find<T extends keyof Types & string>(type: T, key: Key<NoInfer<T>>): Types[T] | undefined;
  /** Every key of the type, sorted by UTF-8 bytes. */
  keys<T extends keyof Types & string>(type: T): Key<T>[];
  /** Every asset of the type, in the order of `keys`. */
  all<T extends keyof Types & string>(type: T): Types[T][];
  /** A file that an `x-file` field names: by the field's value, or by its path from bake.json. */
  readFile(path: string): Promise<Uint8Array>;
  /** The URL of the same, which changes whenever its content does. */
  fileUrl(path: string): string;
}

interface Shelf {
  readonly packs: readonly Pack[];
  /** Spares a game that asks every frame the two binary searches. */
  readonly found: Map<string, unknown>;
}

export class LoadedContent implements Content {
  readonly #shelves = new Map<string, Shelf>();
  readonly #files: LinkedFiles;

  constructor(packsByType: ReadonlyMap<string, readonly Pack[]>, files: LinkedFiles) {
    this.#files = files;
    for (const [type, packs] of packsByType) this.#shelves.set(type, { packs, found: new Map() });
  }

  get(type: string, key: string): unknown {
    const value = this.find(type, key);
    if (value !== undefined) return value;
    const hint = suggest(String(key), this.keys(type));
    throw new ContentError("unknown-key", `no ${type} is called ${JSON.stringify(key)}${hint}`);
  }

  find(type: string, key: string): unknown {
    const { packs, found } = this.#shelf(type);
    let value = found.get(key);
    if (value === undefined) {
      const wanted = String(key).normalize("NFC");
      const pack = packs[lastAtOrBefore(wanted, packs.length, (i) => (packs[i] as Pack).listing.first)];
      const index = pack?.indexOf(wanted) ?? -1;
      if (!pack || index < 0) return undefined;
      value = pack.value(index);
      found.set(key, value);
    }
    return value;
  }

  keys(type: string): string[] {
    return this.#each(type, (pack, index) => pack.key(index));
  }

  all(type: string): unknown[] {
    return this.#each(type, (pack, index) => pack.value(index));
  }

  readFile(path: string): Promise<Uint8Array> {
    return this.#files.read(path);
  }

  fileUrl(path: string): string {
    return this.#files.url(path);
  }

  #each<T>(type: string, read: (pack: Pack, index: number) => T): T[] {
    const list: T[] = [];
    for (const pack of this.#shelf(type).packs) {
      for (let index = 0; index < pack.listing.count; index += 1) list.push(read(pack, index));
    }
    return list;
  }

  #shelf(type: string): Shelf {
    const shelf = this.#shelves.get(type);
    if (shelf) return shelf;
    const hint = suggest(String(type), [...this.#shelves.keys()]);
    throw new ContentError("unknown-type", `the build has no type called ${JSON.stringify(type)}${hint}`);
  }
}
