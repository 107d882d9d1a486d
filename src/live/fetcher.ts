// Opens the watcher's build beside the one that the game has, and downloads only what the game lacks.

import { compareUtf8 } from "../runtime/format/data/utf8.js";
import {
  MANIFEST_FILE,
  type Manifest,
  type PackListing,
  parseManifest,
  storedFiles,
} from "../runtime/format/manifest.js";
import type { Pack } from "../runtime/format/pack.js";
import type { Internals } from "../runtime/loader/content.js";
import { type ContentReader, type OpenBuild, openBuild, sha256Of } from "../runtime/loader/load.js";
import { chunksOf, hashesOf, patched } from "./delta.js";

const PATIENCE_MS = 60_000;

export class Fetcher {
  /** Where the watcher's files are, with a slash. */
  folder = "";
  private manifestBytes: Uint8Array | undefined;
  private model: { readonly file: string; readonly bytes: Uint8Array } | undefined;
  /** It is not kept whole, since that would keep its packs. */
  private readonly first: Pick<Internals, "reader"> & { readonly files: ReadonlySet<string> };

  constructor({ reader, manifest }: Internals) {
    this.first = { reader, files: new Set(storedFiles(manifest).map(({ file }) => file)) };
  }

  /** With the packages that the game has. Undefined if it is the build that the game has. */
  async open(current: Internals): Promise<OpenBuild | undefined> {
    const manifest = await this.readManifest();
    if (JSON.stringify(manifest) === JSON.stringify(current.manifest)) return undefined;
    const { options, packages, shelves } = current;
    const held = new Map(
      [...shelves.values()].flatMap((shelf) => shelf.packs).map((pack) => [pack.listing.file, pack]),
    );
    const wanted = Object.keys(manifest.packages ?? {}).filter(
      (name) =>
        packages.loaded.has(name) || (!options.packages && !Object.hasOwn(current.manifest.packages ?? {}, name)),
    );
    const reader = this.readerOf(manifest, held);
    try {
      return await openBuild(reader, { ...options, packages: wanted, verify: false, onProgress: undefined });
    } finally {
      held.clear();
    }
  }

  /** It lasts as long as the new build does, so it must not see the old one. */
  private readerOf(first: Manifest, held: ReadonlyMap<string, Pack>): ContentReader {
    let manifest = first;
    let manifestsRead = 0;
    const read = async (file: string) => {
      if (file !== MANIFEST_FILE) return held.get(file)?.bytes ?? this.readStored(file, manifest, held);
      // The loader reads it again only to see whether the build has been replaced.
      if (manifestsRead++ > 0) manifest = await this.readManifest();
      return this.manifestBytes as Uint8Array;
    };
    return { read, url: (file) => this.urlOf(file) };
  }

  private async readManifest(): Promise<Manifest> {
    this.manifestBytes = await this.download(MANIFEST_FILE, this.manifestBytes ? [this.manifestBytes] : []);
    return parseManifest(this.manifestBytes);
  }

  private async readStored(file: string, manifest: Manifest, held: ReadonlyMap<string, Pack>): Promise<Uint8Array> {
    if (file === this.model?.file) return this.model.bytes;
    const isModel = file === manifest.model.file;
    const listing = manifest.packs.find((each) => each.file === file);
    const alike = listing ? overlapping(listing, manifest, held) : isModel && this.model ? [this.model.bytes] : [];
    // After the link is closed, the game goes on loading from where it began.
    const bytes = await this.download(file, alike).catch((cause) =>
      this.first.reader.read(file).catch(() => Promise.reject(cause)),
    );
    const { sha256 } = storedFiles(manifest).find((each) => each.file === file) ?? {};
    if (globalThis.crypto?.subtle && (await sha256Of(bytes)) !== sha256) throw new Error("it was damaged on the way");
    if (isModel) this.model = { file, bytes };
    return bytes;
  }

  private async download(file: string, alike: readonly Uint8Array[]): Promise<Uint8Array> {
    const known = alike.flatMap(chunksOf);
    const how = known.length > 0 ? { method: "POST", body: hashesOf(known) } : {};
    const response = await fetch(this.folder + file, { ...how, signal: AbortSignal.timeout(PATIENCE_MS) });
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (!response.ok) throw new Error(`HTTP ${response.status} from the watcher`);
    return known.length > 0 ? patched(bytes, known) : bytes;
  }

  /** A file that has not changed keeps its URL. */
  private urlOf(file: string): string {
    return (this.first.files.has(file) ? this.first.reader.url?.(file) : undefined) ?? this.folder + file;
  }
}

/** The bytes of the game's packs that have keys in the range of the new one. */
function overlapping(listing: PackListing, { packs }: Manifest, held: ReadonlyMap<string, Pack>): Uint8Array[] {
  const isAlike = (other: PackListing) => other.type === listing.type && other.package === listing.package;
  const end = packs.slice(packs.indexOf(listing) + 1).find(isAlike)?.first;
  return [...held.values()]
    .filter((pack) => isAlike(pack.listing) && compareUtf8(pack.key(pack.listing.count - 1), listing.first) >= 0)
    .filter((pack) => end === undefined || compareUtf8(pack.listing.first, end) < 0)
    .map(({ bytes }) => bytes);
}
