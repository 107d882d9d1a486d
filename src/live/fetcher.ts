// A `Fetcher` opens the watcher's build beside the one that the game has, and downloads only the bytes that the game
// lacks.

import { compareUtf8 } from "../runtime/format/data/utf8.js";
import { UNTRANSLATED_TYPE } from "../runtime/format/language/texts.js";
import {
  languagePacks,
  MANIFEST_FILE,
  type Manifest,
  type PackListing,
  parseManifest,
  storedFiles,
} from "../runtime/format/manifest.js";
import type { Pack } from "../runtime/format/pack.js";
import { findLanguage } from "../runtime/loader/language.js";
import { type OpenBuild, openBuild } from "../runtime/loader/load.js";
import type { LoadedBuild } from "../runtime/loader/loaded-build.js";
import type { ContentReader, LoadOptions } from "../runtime/loader/options.js";
import { isSameBuild } from "../runtime/loader/pack-cache.js";
import { sha256Of } from "../runtime/loader/read-files.js";
import { applyDelta, chunksOf, hashesOf } from "./delta.js";

const DOWNLOAD_TIMEOUT_MS = 60_000;

export class Fetcher {
  /** The URL below which the watcher serves the build's files. It ends with a slash. */
  baseUrl = "";
  private manifestBytes: Uint8Array | undefined;
  private model: { readonly file: string; readonly bytes: Uint8Array } | undefined;
  /** The reader and file names of the game's first build. Keeping the build itself would keep its packs in memory. */
  private readonly original: { readonly reader: ContentReader; readonly files: ReadonlySet<string> };

  constructor(
    { reader, manifest }: LoadedBuild,
    private readonly options: LoadOptions,
  ) {
    this.original = { reader, files: new Set(storedFiles(manifest).map(({ file }) => file)) };
  }

  /**
   * Opens the watcher's build with the packages and the language that `current` has loaded. Returns undefined if the
   * builds are the same.
   */
  async open(current: LoadedBuild): Promise<OpenBuild | undefined> {
    const manifest = await this.readManifest();
    if (isSameBuild(manifest, current.manifest)) return undefined;
    const { options } = this;
    const packs = [...current.typeNames, UNTRANSLATED_TYPE].flatMap((type) => [
      ...current.packsOf(type),
      ...current.language.packsOf(type),
    ]);
    const oldPacks = new Map(packs.map((pack) => [pack.listing.file, pack]));
    // A game whose language has left the build goes on in the source language.
    const { requested } = current.language;
    const language = requested !== undefined && findLanguage(manifest, requested) ? requested : undefined;
    // A game that loaded every package also gets the packages that are new in this build.
    const wanted = Object.keys(manifest.packages ?? {}).filter(
      (name) =>
        current.packages.isLoaded(name) || (!options.packages && !Object.hasOwn(current.manifest.packages ?? {}, name)),
    );
    const reader = this.readerOf(manifest, oldPacks);
    // The new build is read whole, and shares the old one's record of the types that the game has asked for.
    const { usableTypes } = current.packages.cache.access;
    const overrides = { packages: wanted, language, lazy: false, verify: false, onProgress: undefined };
    try {
      return await openBuild(reader, { ...options, ...overrides }, { usableTypes });
    } finally {
      oldPacks.clear();
    }
  }

  /**
   * The returned reader lives as long as the new build. It is made outside `open` so that its closures cannot keep the
   * old build in memory, and `open` empties `oldPacks` for the same reason.
   */
  private readerOf(first: Manifest, oldPacks: ReadonlyMap<string, Pack>): ContentReader {
    let manifest = first;
    let manifestsRead = 0;
    const read = async (file: string) => {
      if (file !== MANIFEST_FILE) return oldPacks.get(file)?.bytes ?? this.readStored(file, manifest, oldPacks);
      // The loader's first read gets the manifest that `open` downloaded. It reads again only to see whether the build
      // has been replaced.
      if (manifestsRead++ > 0) manifest = await this.readManifest();
      return this.manifestBytes as Uint8Array;
    };
    return { read, url: (file) => this.urlOf(file) };
  }

  private async readManifest(): Promise<Manifest> {
    this.manifestBytes = await this.download(MANIFEST_FILE, this.manifestBytes ? [this.manifestBytes] : []);
    return parseManifest(this.manifestBytes);
  }

  private async readStored(file: string, manifest: Manifest, oldPacks: ReadonlyMap<string, Pack>): Promise<Uint8Array> {
    if (file === this.model?.file) return this.model.bytes;
    const isModel = file === manifest.model.file;
    const packs = [...manifest.packs, ...languagePacks(manifest)];
    const listing = packs.find((each) => each.file === file);
    const similar = listing
      ? overlappingPacks(listing, packs, oldPacks)
      : isModel && this.model
        ? [this.model.bytes]
        : [];
    // If the watcher cannot be reached, as after the link is closed, the game's original reader may have the file.
    const bytes = await this.download(file, similar).catch((cause) =>
      this.original.reader.read(file).catch(() => Promise.reject(cause)),
    );
    const { sha256 } = storedFiles(manifest).find((each) => each.file === file) ?? {};
    if (globalThis.crypto?.subtle && (await sha256Of(bytes)) !== sha256) throw new Error("it was damaged on the way");
    if (isModel) this.model = { file, bytes };
    return bytes;
  }

  /** Downloads a file. If the game has similar files, it asks only for a delta against those. */
  private async download(file: string, similar: readonly Uint8Array[]): Promise<Uint8Array> {
    const known = similar.flatMap(chunksOf);
    const request = known.length > 0 ? { method: "POST", body: hashesOf(known) } : {};
    const response = await fetch(this.baseUrl + file, { ...request, signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (!response.ok) throw new Error(`HTTP ${response.status} from the watcher`);
    return known.length > 0 ? applyDelta(bytes, known) : bytes;
  }

  /** A file that the game's first build had keeps its URL there. Any other file is served by the watcher. */
  private urlOf(file: string): string {
    return (this.original.files.has(file) ? this.original.reader.url?.(file) : undefined) ?? this.baseUrl + file;
  }
}

/**
 * Returns the bytes of the game's packs whose keys overlap those of a new pack, and so probably share chunks with it.
 */
function overlappingPacks(
  listing: PackListing,
  packs: readonly PackListing[],
  oldPacks: ReadonlyMap<string, Pack>,
): Uint8Array[] {
  const isSameGroup = (other: PackListing) =>
    other.root === listing.root && other.type === listing.type && other.package === listing.package;
  const end = packs.slice(packs.indexOf(listing) + 1).find(isSameGroup)?.first;
  return [...oldPacks.values()]
    .filter((pack) => isSameGroup(pack.listing) && compareUtf8(pack.key(pack.listing.count - 1), listing.first) >= 0)
    .filter((pack) => end === undefined || compareUtf8(pack.listing.first, end) < 0)
    .map(({ bytes }) => bytes);
}
