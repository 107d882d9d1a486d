// `Content` is the object that a game reads its assets from. Each call goes to whichever build is current.

import type { MessageValues } from "../format/language/fill-message.js";
import { BUILD_REF, BuildRef } from "./build-ref.js";
import type { AssetType } from "./evolution/type-info.js";
import type { LoadedBuild } from "./loaded-build.js";
import type { LoadOptions, ProgressListener } from "./options.js";

/** An asset's key. Any string is accepted, but not one known to be the key of another type. */
export type Key<Type extends string> = string & { readonly "~keyOf"?: Type };

/** Baked assets, as deeply frozen plain data. `Types` maps each type's name to its value. */
export interface Content<Types = Record<string, unknown>> {
  /** A description of each type: its fields, members, defaults and annotations. */
  readonly types: { readonly [T in keyof Types]: AssetType<Types[T]> };
  /** The tag of the language that assets and scripts are in. It is one of `languages`. */
  readonly language: string;
  /** The tags of the build's languages, the source first. A build that has no languages counts as English. */
  readonly languages: readonly string[];
  /** Returns the asset. Throws a `ContentError` that names the nearest keys if there is none. */
  get<T extends keyof Types & string>(type: T, key: Key<NoInfer<T>>): Types[T];
  /** Returns the asset, or undefined if there is none. */
  find<T extends keyof Types & string>(type: T, key: Key<NoInfer<T>>): Types[T] | undefined;
  /** Returns every key of the type, sorted by UTF-8 bytes. */
  keys<T extends keyof Types & string>(type: T): Key<T>[];
  /** Returns every asset of the type, in the order of `keys`. */
  all<T extends keyof Types & string>(type: T): Types[T][];
  /** Reads a file that an `x-file` field names. `path` is the field's value, or the file's path from bake.json. */
  readFile(path: string): Promise<Uint8Array>;
  /** Returns the URL of the file that `readFile` would read. The URL changes whenever the file's content does. */
  fileUrl(path: string): string;
  /** Returns the data that a processor gave for the file, such as its frame in an atlas, or undefined if none did. */
  fileData<Data = unknown>(path: string): Data;
  /**
   * Reads the packs of these types (by default, of all) ahead, in the loaded packages and in any that is loaded later.
   * Only `lazy` content has any left to read. Throws a `ContentError`, "stale", if the build has been replaced.
   */
  loadTypes(
    types?: readonly ((keyof Types & string) | "Script")[],
    options?: { readonly onProgress?: ProgressListener },
  ): Promise<void>;
  /** Loads the package and those that it needs. Throws a `ContentError`, "stale", if the build has been replaced. */
  loadPackage(name: string, options?: { readonly onProgress?: ProgressListener }): Promise<void>;
  /** Frees a package's assets. Throws a `ContentError` if a loaded package needs it. */
  unloadPackage(name: string): void;
  /**
   * Reads a language's texts, and then gives assets in that language. A tag that the build lacks, such as `de-AT`, gets
   * the more general language. Throws a `ContentError`, "unknown-language", if there is none.
   */
  setLanguage(tag: string, options?: { readonly onProgress?: ProgressListener }): Promise<void>;
  /** Fills an ICU message. Throws a `ContentError`, "bad-message", if it is malformed or lacks a value. */
  format(message: string, values?: MessageValues): string;
}

export class LoadedContent implements Content {
  declare readonly [BUILD_REF]: BuildRef;

  constructor(build: LoadedBuild, options: LoadOptions) {
    // The property is not enumerable, so that logging or spreading the content does not show it.
    Object.defineProperty(this, BUILD_REF, { value: new BuildRef(build, options) });
  }

  get types(): Content["types"] {
    return this[BUILD_REF].current.types;
  }

  get language(): string {
    return this[BUILD_REF].current.language.tag;
  }

  get languages(): string[] {
    return this[BUILD_REF].current.language.tags;
  }

  get(type: string, key: string): unknown {
    return this[BUILD_REF].current.get(type, key);
  }

  find(type: string, key: string): unknown {
    return this[BUILD_REF].current.find(type, key);
  }

  keys(type: string): string[] {
    return this[BUILD_REF].current.keys(type);
  }

  all(type: string): unknown[] {
    return this[BUILD_REF].current.all(type);
  }

  readFile(path: string): Promise<Uint8Array> {
    return this[BUILD_REF].current.files.read(path);
  }

  fileUrl(path: string): string {
    return this[BUILD_REF].current.files.url(path);
  }

  fileData<Data>(path: string): Data {
    return this[BUILD_REF].current.files.data(path) as Data;
  }

  loadTypes(types?: readonly string[], options: { readonly onProgress?: ProgressListener } = {}): Promise<void> {
    return this[BUILD_REF].current.loadTypes(types, options.onProgress);
  }

  loadPackage(name: string, options: { readonly onProgress?: ProgressListener } = {}): Promise<void> {
    return this[BUILD_REF].current.packages.load(name, options.onProgress);
  }

  unloadPackage(name: string): void {
    this[BUILD_REF].current.packages.unload(name);
  }

  setLanguage(tag: string, options: { readonly onProgress?: ProgressListener } = {}): Promise<void> {
    return this[BUILD_REF].current.packages.setLanguage(tag, options.onProgress);
  }

  format(message: string, values: MessageValues = {}): string {
    if (typeof message !== "string") throw new TypeError(`format takes a message as a string, not ${typeof message}`);
    return this[BUILD_REF].current.language.format(message, values);
  }
}
