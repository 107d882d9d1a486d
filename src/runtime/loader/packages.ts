// `LoadedPackages` tracks which of a build's packages are loaded, and loads and unloads them. In a lazy build it also
// tracks the types whose packs are read with a package. The other packs are only listed. It holds the current language
// too, since a package is loaded together with its translations.

import { suggest } from "../format/data/nearest.js";
import { ContentError } from "../format/errors.js";
import { UNTRANSLATED_TYPE } from "../format/language/texts.js";
import { MAIN_PACKAGE, type Manifest, type PackListing } from "../format/manifest.js";
import { LoadedLanguage } from "./language.js";
import type { LoadOptions, ProgressListener } from "./options.js";
import type { PackCache } from "./pack-cache.js";
import type { BytesByFile } from "./read-files.js";

/** An object that keeps the packs of the loaded packages. */
export interface PackHolder {
  /**
   * Opens the packs that are in `bytes`, which may throw. Returns a function that adds all the listed packs and cannot,
   * so a load is all or nothing.
   */
  preparePacks(listings: readonly PackListing[], bytes: BytesByFile): () => void;
  dropPackage(name: string): void;
}

/** A holder of the assets' own packs, which must decode assets again when the language changes. */
export interface AssetHolder extends PackHolder {
  forgetTranslations(): void;
}

export class LoadedPackages {
  language: LoadedLanguage;
  private readonly holders: AssetHolder[] = [];
  /** For each package, all the packages that it needs, directly or through others. */
  private readonly needs: ReadonlyMap<string, readonly string[]>;
  private readonly loaded = new Set<string>();
  /** For each unfinished load, the packages that it needs. */
  private readonly pendingLoads = new Set<readonly string[]>();
  private lastLoad: Promise<unknown> = Promise.resolve();
  /** The types whose packs are read when a package is loaded. */
  private typesReadAhead: Set<string> | "all";

  constructor(
    private readonly manifest: Manifest,
    readonly cache: PackCache,
    { lazy, language }: LoadOptions,
  ) {
    // `format` cannot wait, and is given no type, so what it needs is read ahead unless it can be read at once.
    this.typesReadAhead = lazy ? new Set(cache.access.syncReader ? [] : [UNTRANSLATED_TYPE]) : "all";
    this.language = new LoadedLanguage(manifest, cache, language);
    const declared = Object.entries(manifest.packages ?? {}).map(
      ([name, { needs }]) => [name, [MAIN_PACKAGE, ...needs]] as const,
    );
    this.needs = new Map<string, readonly string[]>([[MAIN_PACKAGE, []], ...declared]);
  }

  get isLoading(): boolean {
    return this.pendingLoads.size > 0;
  }

  /** A text that is the same whenever the same packages are loaded in the same language. */
  get signature(): string {
    return JSON.stringify([this.language.requested, [...this.loaded].sort()]);
  }

  isLoaded(name: string): boolean {
    return this.loaded.has(name);
  }

  addHolder(holder: AssetHolder): void {
    this.holders.push(holder);
  }

  /** Returns the named packages and all that they need. With no argument, it returns every package. */
  withNeeds(names: readonly string[] = [...this.needs.keys()]): string[] {
    return [...new Set([MAIN_PACKAGE, ...names.flatMap((name) => [...this.needsOf(name), name])])];
  }

  /** Returns the packs that must be read before these packages count as loaded. */
  packsToRead(names: readonly string[]): PackListing[] {
    return this.toReadAhead(this.packsOf(names));
  }

  add(names: readonly string[], bytes: BytesByFile): void {
    const [assets, texts] = [inPackages(this.manifest.packs, names), inPackages(this.language.listings, names)];
    const commits = this.holders.map((holder) => holder.preparePacks(assets, bytes));
    for (const commit of [...commits, this.language.preparePacks(texts, bytes)]) commit();
    this.cache.keep([...assets, ...texts], bytes);
    for (const name of names) this.loaded.add(name);
  }

  /** Loads a package and those that it needs. */
  async load(name: string, onProgress?: ProgressListener): Promise<void> {
    const wanted = this.withNeeds([name]);
    await this.enqueue(wanted, async () => {
      const missing = wanted.filter((each) => !this.loaded.has(each));
      this.add(missing, await this.cache.read(this.packsToRead(missing), onProgress));
    });
  }

  /** Reads a language's packs of the loaded packages, and then replaces the current language in one step. */
  async setLanguage(tag: string, onProgress?: ProgressListener): Promise<void> {
    const next = new LoadedLanguage(this.manifest, this.cache, String(tag));
    await this.enqueue([], async () => {
      if (next.translated === this.language.translated) {
        this.language.requested = next.requested;
        return;
      }
      const listings = () => inPackages(next.listings, [...this.loaded]);
      const bytes = await this.cache.read(this.toReadAhead(listings()), onProgress);
      // The game may have unloaded a package meanwhile.
      next.preparePacks(listings(), bytes)();
      this.cache.drop(this.language.listings);
      this.cache.keep(listings(), bytes);
      this.language = next;
      for (const holder of this.holders) holder.forgetTranslations();
    });
  }

  /** Reads the packs of the types in the loaded packages, and has later loads read them too. */
  loadTypes(types: ReadonlySet<string>, onProgress?: ProgressListener): Promise<void> {
    return this.enqueue([], async () => {
      const missing = this.unreadPacks().filter(({ type }) => types.has(type));
      await this.readIntoCache(missing, onProgress);
      for (const type of types) {
        if (this.typesReadAhead !== "all") this.typesReadAhead.add(type);
        this.cache.access.usableTypes?.add(type);
      }
    });
  }

  /**
   * Reads every pack that can still be read, and has later loads do so too. The live link calls this because the
   * watcher deletes old packs. It makes no more types usable, so a game that lacks a call of `loadTypes` fails in
   * development as it would when shipped.
   */
  async stopBeingLazy(): Promise<void> {
    if (this.typesReadAhead === "all") return;
    await this.enqueue([], async () => {
      this.typesReadAhead = "all";
      await this.readIntoCache(this.unreadPacks()).catch(async () => {
        // A pack that fails here fails again if the game needs it, and is reported then.
        for (const listing of this.unreadPacks()) await this.readIntoCache([listing]).catch(() => {});
      });
    });
  }

  unload(name: string): void {
    // This call throws if the build has no such package.
    this.needsOf(name);
    const dependent = [...this.loaded].find((each) => this.needsOf(each).includes(name));
    const obstacle =
      name === MAIN_PACKAGE
        ? "every package needs it"
        : dependent !== undefined
          ? `${JSON.stringify(dependent)} is loaded, and needs it`
          : [...this.pendingLoads].some((names) => names.includes(name)) && "a load that needs it is not done yet";
    if (obstacle)
      throw new ContentError("in-use", `the package ${JSON.stringify(name)} cannot be unloaded: ${obstacle}`);
    this.loaded.delete(name);
    this.cache.dropPackage(name);
    for (const holder of [...this.holders, this.language]) holder.dropPackage(name);
  }

  /** Returns the packages that have assets of the type and are not loaded, to explain why a key was not found. */
  unloadedWithType(type: string): string[] {
    const holding = this.manifest.packs.filter((listing) => listing.type === type).map((listing) => listing.package);
    return [...new Set(holding)].filter((name) => !this.loaded.has(name));
  }

  /** Runs loads one at a time, so that no pack is fetched twice. `needed` cannot be unloaded until `work` is done. */
  private async enqueue(needed: readonly string[], work: () => Promise<void>): Promise<void> {
    const done = this.lastLoad.then(work);
    this.lastLoad = done.catch(() => {});
    this.pendingLoads.add(needed);
    await done.finally(() => this.pendingLoads.delete(needed));
  }

  private async readIntoCache(listings: readonly PackListing[], onProgress?: ProgressListener): Promise<void> {
    const bytes = await this.cache.read(listings, onProgress);
    // The game may have unloaded a package meanwhile.
    this.cache.keep(this.unreadPacks(), bytes);
  }

  private unreadPacks(): PackListing[] {
    return this.packsOf([...this.loaded]).filter((listing) => !this.cache.has(listing));
  }

  private packsOf(names: readonly string[]): PackListing[] {
    return inPackages([...this.manifest.packs, ...this.language.listings], names);
  }

  private toReadAhead(listings: readonly PackListing[]): PackListing[] {
    const types = this.typesReadAhead;
    return listings.filter(({ type }) => types === "all" || types.has(type));
  }

  private needsOf(name: string): readonly string[] {
    const needs = this.needs.get(name);
    if (needs) return needs;
    const hint = suggest(String(name), [...this.needs.keys()]);
    throw new ContentError("unknown-package", `the build has no package called ${JSON.stringify(name)}${hint}`);
  }
}

function inPackages(listings: readonly PackListing[], names: readonly string[]): PackListing[] {
  return listings.filter((listing) => names.includes(listing.package));
}
