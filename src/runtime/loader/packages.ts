// Which of a build's packages are in memory.

import { suggest } from "../format/data/nearest.js";
import { ContentError } from "../format/errors.js";
import { MAIN_PACKAGE, type Manifest, type PackListing } from "../format/manifest.js";

/** Told the bytes read so far, and those to read in all. */
export type Progress = (done: number, total: number) => void;

/** By file. */
export type Bytes = ReadonlyMap<string, Uint8Array>;

/** Something that holds packs. `prepare` may throw, and what it returns may not, so a load is all or nothing. */
export interface PackHolder {
  prepare(listings: readonly PackListing[], bytes: Bytes): () => void;
  drop(name: string): void;
}

export class LoadedPackages {
  readonly holders: PackHolder[] = [];
  private readonly needs: ReadonlyMap<string, readonly string[]>;
  readonly loaded = new Set<string>();
  /** What each load that is not done yet asked for. */
  private readonly awaited = new Set<readonly string[]>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly manifest: Manifest,
    private readonly read: (listings: readonly PackListing[], onProgress?: Progress) => Promise<Bytes>,
  ) {
    const declared = Object.entries(manifest.packages ?? {}).map(
      ([name, { needs }]) => [name, [MAIN_PACKAGE, ...needs]] as const,
    );
    this.needs = new Map<string, readonly string[]>([[MAIN_PACKAGE, []], ...declared]);
  }

  get isLoading(): boolean {
    return this.awaited.size > 0;
  }

  /** With all that they need. Without names, every package. */
  withNeeds(names: readonly string[] = [...this.needs.keys()]): string[] {
    return [...new Set([MAIN_PACKAGE, ...names.flatMap((name) => [...this.needsOf(name), name])])];
  }

  packsOf(names: readonly string[]): PackListing[] {
    return this.manifest.packs.filter((listing) => names.includes(listing.package));
  }

  add(names: readonly string[], bytes: Bytes): void {
    for (const commit of this.holders.map((holder) => holder.prepare(this.packsOf(names), bytes))) commit();
    for (const name of names) this.loaded.add(name);
  }

  /** Loads take turns, so that a package which two of them need is fetched once. */
  async load(name: string, onProgress?: Progress): Promise<void> {
    const wanted = this.withNeeds([name]);
    const work = async () => {
      const missing = wanted.filter((each) => !this.loaded.has(each));
      this.add(missing, await this.read(this.packsOf(missing), onProgress));
    };
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    this.awaited.add(wanted);
    await done.finally(() => this.awaited.delete(wanted));
  }

  unload(name: string): void {
    this.needsOf(name);
    const user = [...this.loaded].find((each) => this.needsOf(each).includes(name));
    const obstacle =
      name === MAIN_PACKAGE
        ? "every package needs it"
        : user !== undefined
          ? `${JSON.stringify(user)} is loaded, and needs it`
          : [...this.awaited].some((names) => names.includes(name)) && "a load that needs it is not done yet";
    if (obstacle)
      throw new ContentError("in-use", `the package ${JSON.stringify(name)} cannot be unloaded: ${obstacle}`);
    this.loaded.delete(name);
    for (const holder of this.holders) holder.drop(name);
  }

  /** For a message about a key that was not found. */
  absentWith(type: string): string[] {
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
