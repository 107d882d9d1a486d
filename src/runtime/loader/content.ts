// A loaded build, as the game sees it.

import { suggest } from "../format/data/nearest.js";
import { childOf } from "../format/data/paths.js";
import { ContentError } from "../format/errors.js";
import type { Manifest } from "../format/manifest.js";
import type { Model } from "../format/model.js";
import type { ScriptError } from "../vm/api.js";
import type { RunningWorld } from "../vm/world.js";
import { type AssetType, reflect } from "./evolution/reflection.js";
import type { LinkedFiles } from "./linked-files.js";
import type { ContentReader, LoadOptions } from "./load.js";
import type { LoadedType } from "./loaded-type.js";
import type { LoadedPackages, Progress } from "./packages.js";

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
  /** Loads the package and those that it needs. Throws a `ContentError`, "stale", if the build has been replaced. */
  loadPackage(name: string, options?: { readonly onProgress?: Progress }): Promise<void>;
  /** Throws a `ContentError` if a loaded package needs it. */
  unloadPackage(name: string): void;
}

/** What the package's other entries need of a loaded build. They have their own copies of this file. */
export interface Internals {
  /** Under the names that the game knows. */
  readonly model: Model;
  /** The same assets under the build's own names, which are those that its scripts use. */
  readonly asBaked: Content | undefined;
  readonly manifest: Manifest;
  readonly shelves: ReadonlyMap<string, LoadedType>;
  readonly packages: LoadedPackages;
  readonly files: LinkedFiles;
  readonly reader: ContentReader;
  readonly options: LoadOptions;
  /** Where worlds and a live link find each other. */
  readonly running: { readonly worlds: Set<RunningWorld>; onScriptError?(error: ScriptError): void };
}

const INTERNALS = Symbol.for("gamebake.internals");

export function internalsOf(content: object): Internals {
  const internals = (content as { [INTERNALS]?: Internals } | undefined)?.[INTERNALS];
  if (internals) return internals;
  throw new TypeError("this is not content; give what `loadContent` or `load` resolves to");
}

/** All that content knows is in its internals, so this makes it another build in one step. */
export function replaceInternals(content: object, internals: Internals): void {
  Object.defineProperty(content, INTERNALS, { value: internals, configurable: true });
}

/** The key that an asset has today. */
export function currentKey({ manifest: { redirects } }: Internals, type: string, key: string): string {
  const normal = String(key).normalize("NFC");
  return (childOf(childOf(redirects, type), normal) as string | undefined) ?? normal;
}

export class LoadedContent implements Content {
  declare readonly [INTERNALS]: Internals;
  #reflected: { readonly model: Model; readonly types: Content["types"] } | undefined;

  constructor(internals: Internals) {
    replaceInternals(this, internals);
  }

  get types(): Content["types"] {
    const { model } = this[INTERNALS];
    if (this.#reflected?.model !== model) this.#reflected = { model, types: reflect(model) };
    return this.#reflected.types;
  }

  get(type: string, key: string): unknown {
    const value = this.find(type, key);
    if (value !== undefined) return value;
    const hint = suggest(String(key), this.keys(type));
    const absent = this[INTERNALS].packages.absentWith(type).map((name) => JSON.stringify(name));
    const unloaded = absent.length > 0 ? ` (not loaded: the package ${absent.join(", and ")})` : "";
    throw new ContentError("unknown-key", `no ${type} is called ${JSON.stringify(key)}${unloaded}${hint}`);
  }

  find(type: string, key: string): unknown {
    const shelf = this.#shelf(type);
    let value = shelf.found.get(key);
    if (value === undefined) {
      value = shelf.find(currentKey(this[INTERNALS], type, key));
      if (value !== undefined) shelf.found.set(key, value);
    }
    return value;
  }

  keys(type: string): string[] {
    return this.#shelf(type).keys();
  }

  all(type: string): unknown[] {
    return this.#shelf(type).all();
  }

  readFile(path: string): Promise<Uint8Array> {
    return this[INTERNALS].files.read(path);
  }

  fileUrl(path: string): string {
    return this[INTERNALS].files.url(path);
  }

  loadPackage(name: string, options: { readonly onProgress?: Progress } = {}): Promise<void> {
    return this[INTERNALS].packages.load(name, options.onProgress);
  }

  unloadPackage(name: string): void {
    this[INTERNALS].packages.unload(name);
  }

  #shelf(type: string): LoadedType {
    const shelf = this[INTERNALS].shelves.get(type);
    if (shelf) return shelf;
    const hint = suggest(String(type), [...this[INTERNALS].shelves.keys()]);
    throw new ContentError("unknown-type", `the build has no type called ${JSON.stringify(type)}${hint}`);
  }
}
