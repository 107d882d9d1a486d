// A `LoadedBuild` is one build in memory: its manifest, its type model, and the packs of its loaded packages. It stands
// for the same build all its life. To reload, the live link opens another one (see build-ref.ts).

import { suggest } from "../format/data/nearest.js";
import { childOf } from "../format/data/paths.js";
import { Decoder } from "../format/decoder.js";
import { ContentError } from "../format/errors.js";
import type { Manifest, PackListing } from "../format/manifest.js";
import type { Model } from "../format/model.js";
import { Pack } from "../format/pack.js";
import { reflect } from "./evolution/reflection.js";
import type { AssetType } from "./evolution/type-info.js";
import type { LoadedLanguage } from "./language.js";
import type { LinkedFiles } from "./linked-files.js";
import { LoadedType, prepareListed } from "./loaded-type.js";
import type { ContentReader, ProgressListener } from "./options.js";
import { EVERY_TYPE } from "./pack-cache.js";
import type { AssetHolder, LoadedPackages } from "./packages.js";
import type { BytesByFile } from "./read-files.js";
import { TranslatedAssets } from "./translated-assets.js";

/** The parts of a build that do not depend on the names under which it is decoded. */
export interface BuildParts {
  readonly manifest: Manifest;
  readonly packages: LoadedPackages;
  readonly files: LinkedFiles;
  readonly reader: ContentReader;
}

type ReadValue = ReturnType<Decoder["entryValue"]>;

export class LoadedBuild implements BuildParts, AssetHolder {
  readonly manifest: Manifest;
  readonly packages: LoadedPackages;
  readonly files: LinkedFiles;
  readonly reader: ContentReader;
  readonly translatedAssets: ReadonlyMap<string, TranslatedAssets>;
  private readonly loadedTypes: ReadonlyMap<string, LoadedType>;
  private readonly valueReaders: ReadonlyMap<string, ReadValue>;
  private reflection: Readonly<Record<string, AssetType>> | undefined;

  constructor(
    { manifest, packages, files, reader }: BuildParts,
    /** The type model that assets are decoded by. Its fields and members have the names that the game knows. */
    readonly model: Model,
    /** The same assets under the build's own names. It is present only if the game knows some by other names. */
    readonly asBaked?: LoadedBuild,
  ) {
    this.manifest = manifest;
    this.packages = packages;
    this.files = files;
    this.reader = reader;
    const decoder = new Decoder(model);
    this.valueReaders = new Map(model.types.map(({ name, entry }) => [name, decoder.entryValue(entry)]));
    const open = (listing: PackListing) => this.openPack(listing, packages.cache.get(listing));
    const bakedModel = asBaked?.model ?? model;
    this.translatedAssets = new Map(
      bakedModel.types.map((type) => [type.name, new TranslatedAssets(type, bakedModel)]),
    );
    this.loadedTypes = new Map(
      Array.from(this.translatedAssets, ([name, assets]) => [
        name,
        new LoadedType(open, (pack, index) => assets.valueAt(pack, index, packages.language)),
      ]),
    );
    packages.addHolder(this);
  }

  get language(): LoadedLanguage {
    return this.packages.language;
  }

  get types(): Readonly<Record<string, AssetType>> {
    this.reflection ??= reflect(this.model);
    return this.reflection;
  }

  get typeNames(): string[] {
    return [...this.loadedTypes.keys()];
  }

  get(type: string, key: string): unknown {
    const value = this.find(type, key);
    if (value !== undefined) return value;
    const hint = suggest(String(key), this.loadedType(type).keysForHint());
    const absent = this.packages.unloadedWithType(type).map((name) => JSON.stringify(name));
    const unloaded = absent.length > 0 ? ` (not loaded: the package ${absent.join(", and ")})` : "";
    throw new ContentError("unknown-key", `no ${type} is called ${JSON.stringify(key)}${unloaded}${hint}`);
  }

  find(type: string, key: string): unknown {
    const loaded = this.loadedType(type);
    let value = loaded.cache.get(key);
    if (value === undefined) {
      this.packages.cache.checkUsable(type);
      value = loaded.find(this.currentKey(type, key));
      if (value !== undefined) loaded.cache.set(key, value);
    }
    return value;
  }

  keys(type: string): string[] {
    return this.usableType(type).keys();
  }

  all(type: string): unknown[] {
    return this.usableType(type).all();
  }

  async loadTypes(types: readonly string[] | undefined, onProgress?: ProgressListener): Promise<void> {
    if (types === undefined) return this.packages.loadTypes(new Set([...this.typeNames, EVERY_TYPE]), onProgress);
    if (!Array.isArray(types)) throw new TypeError('loadTypes takes a list of type names, such as ["Weapon"]');
    // This call throws if the build has no such type.
    for (const type of types) this.loadedType(type);
    await this.packages.loadTypes(new Set(types), onProgress);
  }

  /** Returns the key under which an asset is stored: in NFC, and after the redirect that a rename may have left. */
  currentKey(type: string, key: string): string {
    const normal = String(key).normalize("NFC");
    return (childOf(childOf(this.manifest.redirects, type), normal) as string | undefined) ?? normal;
  }

  /** Returns a type's packs that are in memory. A type that the build lacks has none. */
  packsOf(type: string): Pack[] {
    return this.loadedTypes.get(type)?.packsIn(this.packages.cache) ?? [];
  }

  /** Whether the key could be in a pack that has not been read. */
  mayHaveUnread(type: string, key: string): boolean {
    const candidates = this.loadedTypes.get(type)?.candidatesFor(key) ?? [];
    return candidates.some(({ listing }) => !this.packages.cache.has(listing));
  }

  preparePacks(listings: readonly PackListing[], bytes: BytesByFile): () => void {
    return prepareListed(this.loadedTypes, listings, bytes, (listing, read) => this.openPack(listing, read));
  }

  dropPackage(name: string): void {
    for (const loaded of this.loadedTypes.values()) loaded.dropPackage(name);
    for (const assets of this.translatedAssets.values()) assets.dropPackage(name);
  }

  forgetTranslations(): void {
    for (const [type, assets] of this.translatedAssets) {
      const loaded = this.loadedType(type);
      loaded.cache.clear();
      assets.clear();
      if (this.language.hasTranslations(type)) loaded.forEachDecoded((key, value) => assets.rememberKey(key, value));
    }
  }

  private openPack(listing: PackListing, bytes: Uint8Array): Pack {
    return new Pack(listing, bytes, this.valueReaders.get(listing.type) as ReadValue);
  }

  private usableType(type: string): LoadedType {
    const loaded = this.loadedType(type);
    this.packages.cache.checkUsable(type);
    return loaded;
  }

  private loadedType(type: string): LoadedType {
    const loaded = this.loadedTypes.get(type);
    if (loaded) return loaded;
    const hint = suggest(String(type), this.typeNames);
    throw new ContentError("unknown-type", `the build has no type called ${JSON.stringify(type)}${hint}`);
  }
}
