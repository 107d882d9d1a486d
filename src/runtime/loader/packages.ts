// `LoadedPackages` tracks which of a build's packages are in memory, and loads and unloads them.

import { suggest } from "../format/data/nearest.js";
import { ContentError } from "../format/errors.js";
import { MAIN_PACKAGE, type Manifest, type PackListing } from "../format/manifest.js";
import type { ProgressListener } from "./options.js";

export type BytesByFile = ReadonlyMap<string, Uint8Array>;

/** An object that keeps the packs of the loaded packages. */
export interface PackHolder {
  /** Opens the packs, which may throw. Returns a function that adds them and cannot, so a load is all or nothing. */
  preparePacks(listings: readonly PackListing[], bytes: BytesByFile): () => void;
  dropPackage(name: string): void;
}

export class LoadedPackages {
  private readonly holders: PackHolder[] = [];
  /** For each package, all the packages that it needs, directly or through others. */
  private readonly needs: ReadonlyMap<string, readonly string[]>;
  private readonly loaded = new Set<string>();
  /** For each unfinished load, the packages that it needs. */
  private readonly pendingLoads = new Set<readonly string[]>();
  private lastLoad: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly manifest: Manifest,
    private readonly read: (listings: readonly PackListing[], onProgress?: ProgressListener) => Promise<BytesByFile>,
  ) {
    const declared = Object.entries(manifest.packages ?? {}).map(
      ([name, { needs }]) => [name, [MAIN_PACKAGE, ...needs]] as const,
    );
    this.needs = new Map<string, readonly string[]>([[MAIN_PACKAGE, []], ...declared]);
  }

  get isLoading(): boolean {
    return this.pendingLoads.size > 0;
  }

  /** A text that is the same whenever the same packages are loaded. */
  get signature(): string {
    return JSON.stringify([...this.loaded].sort());
  }

  isLoaded(name: string): boolean {
    return this.loaded.has(name);
  }

  addHolder(holder: PackHolder): void {
    this.holders.push(holder);
  }

  /** Returns the named packages and all that they need. With no argument, it returns every package. */
  withNeeds(names: readonly string[] = [...this.needs.keys()]): string[] {
    return [...new Set([MAIN_PACKAGE, ...names.flatMap((name) => [...this.needsOf(name), name])])];
  }

  packsOf(names: readonly string[]): PackListing[] {
    return this.manifest.packs.filter((listing) => names.includes(listing.package));
  }

  add(names: readonly string[], bytes: BytesByFile): void {
    for (const commit of this.holders.map((holder) => holder.preparePacks(this.packsOf(names), bytes))) commit();
    for (const name of names) this.loaded.add(name);
  }

  /** Loads a package and those that it needs. Loads run one at a time, so that no package is fetched twice. */
  async load(name: string, onProgress?: ProgressListener): Promise<void> {
    const wanted = this.withNeeds([name]);
    const work = async () => {
      const missing = wanted.filter((each) => !this.loaded.has(each));
      this.add(missing, await this.read(this.packsOf(missing), onProgress));
    };
    const done = this.lastLoad.then(work);
    this.lastLoad = done.catch(() => {});
    this.pendingLoads.add(wanted);
    await done.finally(() => this.pendingLoads.delete(wanted));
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
    for (const holder of this.holders) holder.dropPackage(name);
  }

  /** Returns the packages that have assets of the type and are not loaded, to explain why a key was not found. */
  unloadedWithType(type: string): string[] {
    const holding = this.manifest.packs.filter((listing) => listing.type === type).map((listing) => listing.package);
    return [...new Set(holding)].filter((name) => !this.loaded.has(name));
  }

  private needsOf(name: string): readonly string[] {
    const needs = this.needs.get(name);
    if (needs) return needs;
    const hint = suggest(String(name), [...this.needs.keys()]);
    throw new ContentError("unknown-package", `the build has no package called ${JSON.stringify(name)}${hint}`);
  }
}
