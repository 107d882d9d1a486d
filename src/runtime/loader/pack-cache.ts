// A `PackCache` holds the bytes of a build's packs, and reads those that it lacks.
//
// Packs are named by their content, so a pack that can still be read belongs to this build. The manifest is therefore
// read again only after a read has failed, to tell a replaced build from a broken one.

import { ContentError } from "../format/errors.js";
import { MANIFEST_FILE, type Manifest, type PackListing, parseManifest } from "../format/manifest.js";
import { Pack } from "../format/pack.js";
import type { ContentReader, LoadOptions, ProgressListener } from "./options.js";
import { type BytesByFile, readAll, readManifest, readStoredSync, readSync, type SyncReader } from "./read-files.js";

/** This entry of `usableTypes` stands for every type, since the live link may add types after `loadTypes()`. */
export const EVERY_TYPE = ":every";

/** How a lazy build gets its packs. A build that reads them all at once has neither member. */
export interface LazyAccess {
  /** Reads a pack at the moment when it is needed. */
  readonly syncReader?: SyncReader | undefined;
  /** The types that `loadTypes` has loaded. If this is present, the game can use no others. */
  readonly usableTypes?: Set<string> | undefined;
}

export class PackCache {
  private readonly bytes = new Map<PackListing, Uint8Array>();

  constructor(
    private readonly reader: ContentReader,
    private readonly manifest: Manifest,
    private readonly options: LoadOptions,
    readonly access: LazyAccess,
  ) {}

  has(listing: PackListing): boolean {
    return this.bytes.has(listing);
  }

  /** Returns a pack's bytes, and reads them first if it has to. */
  get(listing: PackListing): Uint8Array {
    let bytes = this.bytes.get(listing);
    if (!bytes) {
      bytes = this.readNow(listing);
      this.bytes.set(listing, bytes);
    }
    return bytes;
  }

  /** Reads packs without keeping them, so that a load that fails changes nothing. */
  async read(listings: readonly PackListing[], onProgress?: ProgressListener): Promise<BytesByFile> {
    try {
      const bytes = await readAll(this.reader, listings, { verify: this.options.verify, onProgress });
      for (const listing of listings) checkOpens(listing, bytes.get(listing.file) as Uint8Array);
      return bytes;
    } catch (cause) {
      const latest = await readManifest(this.reader).catch(() => this.manifest);
      if (isSameBuild(latest, this.manifest)) throw cause;
      throw new ContentError("stale", REPLACED, { cause });
    }
  }

  /** Keeps those of the packs that are in `bytes`. */
  keep(listings: readonly PackListing[], bytes: BytesByFile): void {
    for (const listing of listings) {
      const read = bytes.get(listing.file);
      if (read) this.bytes.set(listing, read);
    }
  }

  drop(listings: readonly PackListing[]): void {
    for (const listing of listings) this.bytes.delete(listing);
  }

  dropPackage(name: string): void {
    for (const listing of this.bytes.keys()) if (listing.package === name) this.bytes.delete(listing);
  }

  /** Throws if the game must call `loadTypes` before it uses the type. */
  checkUsable(type: string): void {
    const { usableTypes } = this.access;
    if (usableTypes && !usableTypes.has(type) && !usableTypes.has(EVERY_TYPE)) throw notLoadedError(type);
  }

  private readNow(listing: PackListing): Uint8Array {
    const { syncReader } = this.access;
    if (!syncReader) throw notLoadedError(listing.type);
    try {
      const bytes = readStoredSync(syncReader, listing);
      checkOpens(listing, bytes);
      return bytes;
    } catch (cause) {
      if (!this.isReplaced(syncReader)) throw cause;
      throw new ContentError("stale", REPLACED, { file: listing.file, cause });
    }
  }

  private isReplaced(syncReader: SyncReader): boolean {
    try {
      return !isSameBuild(parseManifest(readSync(syncReader, MANIFEST_FILE)), this.manifest);
    } catch {
      return false;
    }
  }
}

const REPLACED = "the build has been replaced since it was opened; load it again";

export function isSameBuild(a: Manifest, b: Manifest): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Throws if the bytes cannot be opened as this pack. The cache must not keep those, or no later try would read it. */
function checkOpens(listing: PackListing, bytes: Uint8Array): void {
  new Pack(listing, bytes, () => undefined);
}

function notLoadedError(type: string): ContentError {
  const call = `await content.loadTypes([${JSON.stringify(type)}])`;
  return new ContentError("not-loaded", `the type ${type} is not loaded yet; call \`${call}\` first`);
}
