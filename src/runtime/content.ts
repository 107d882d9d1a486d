// A loaded build, as the game sees it.

import { ContentError } from "./errors.js";
import { type AssetType, reflect } from "./evolution/reflection.js";
import type { LinkedFiles } from "./linked-files.js";
import type { Manifest } from "./manifest.js";
import type { Model } from "./model.js";
import { suggest } from "./nearest.js";
import { lastAtOrBefore, type Pack } from "./pack.js";
import { childOf } from "./values.js";

/** An asset's key. Any string is accepted, but not one known to be the key of another type. */
export type Key<Type extends string> = string & { readonly "~keyOf"?: Type };

/** Baked assets, as deeply frozen plain data. `Types` maps each type's name to its value. */
export interface Content<Types = Record<string, unknown>> {
  /** What each type is made of. */
  readonly types: { readonly [T in keyof Types]: AssetType<Types[T]> };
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

/** What the package's other entries need of a loaded build. They have their own copies of this file. */
export interface Internals {
  /** Under the names that the game knows. */
  readonly model: Model;
  /** The same assets under the build's own names, which are those that its scripts use. */
  readonly asBaked: Content | undefined;
  readonly redirects: Manifest["redirects"];
}

const INTERNALS = Symbol.for("gamebake.internals");

export function internalsOf(content: object): Internals {
  return (
    (content as { [INTERNALS]?: Internals })[INTERNALS] ?? {
      model: { types: [], definitions: [] },
      asBaked: undefined,
      redirects: undefined,
    }
  );
}

/** The key that an asset has today. */
export function currentKey({ redirects }: Internals, type: string, key: string): string {
  const normal = String(key).normalize("NFC");
  return (childOf(childOf(redirects, type), normal) as string | undefined) ?? normal;
}

export class LoadedContent implements Content {
  readonly #shelves = new Map<string, Shelf>();
  readonly #files: LinkedFiles;
  readonly #internals: Internals;
  #types: Content["types"] | undefined;

  constructor(packsByType: ReadonlyMap<string, readonly Pack[]>, files: LinkedFiles, internals: Internals) {
    this.#files = files;
    this.#internals = internals;
    Object.defineProperty(this, INTERNALS, { value: internals });
    for (const [type, packs] of packsByType) this.#shelves.set(type, { packs, found: new Map() });
  }

  get types(): Content["types"] {
    this.#types ??= reflect(this.#internals.model);
    return this.#types;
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
      const wanted = currentKey(this.#internals, type, key);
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
