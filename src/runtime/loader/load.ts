// Opens a build: reads the manifest and the files that it names, and decodes nothing.

import { Decoder } from "../format/decoder.js";
import { ContentError, damaged } from "../format/errors.js";
import { MANIFEST_FILE, type Manifest, parseJsonFile, parseManifest, type StoredFile } from "../format/manifest.js";
import type { Model } from "../format/model.js";
import { Pack } from "../format/pack.js";
import { LoadedContent } from "./content.js";
import { adapt } from "./evolution/adapt.js";
import { LinkedFiles } from "./linked-files.js";
import { LoadedType } from "./loaded-type.js";
import { type Bytes, LoadedPackages, type Progress } from "./packages.js";

/** Gives the bytes of a build's file, named relative to the build with `/`. */
export interface ContentReader {
  read(file: string): Promise<Uint8Array>;
  /** Where a file is, for `fileUrl`. */
  url?(file: string): string;
}

/** A build's folder, its URL, or a reader of its files. */
export type ContentSource = string | URL | ContentReader;

export interface LoadOptions {
  /** The packages to load, with those that they need. Default: all. */
  readonly packages?: readonly string[];
  /** Told the bytes read so far, and those to read in all. */
  readonly onProgress?: Progress;
  /** Checks every file against its hash in the manifest. */
  readonly verify?: boolean;
  /** The types that the game was compiled against. The `load` in content.ts gives them. */
  readonly expected?: string;
  /** Loads content whose enums and unions have members that those types lack. */
  readonly allowUnknownMembers?: boolean;
}

export interface OpenBuild {
  readonly manifest: Manifest;
  readonly model: Model;
  readonly content: LoadedContent;
}

/** Enough to keep a disk or a network busy, and well under the limit on open files. */
const READS_AT_ONCE = 16;
const MOST_ATTEMPTS = 20;

export async function openBuild(reader: ContentReader, options: LoadOptions = {}): Promise<OpenBuild> {
  let manifest = parseManifest(await read(reader, MANIFEST_FILE));
  for (let attempt = 1; ; attempt += 1) {
    try {
      const packages = packagesOf(reader, manifest, options);
      const wanted = packages.withNeeds(options.packages);
      const bytes = await readAll(reader, [manifest.model, ...packages.packsOf(wanted)], options);
      const built = parseJsonFile(manifest.model.file, bytes.get(manifest.model.file) as Uint8Array) as Model;
      const build = assemble(reader, manifest, built, packages, options);
      packages.add(wanted, bytes);
      return build;
    } catch (error) {
      const latest = await replacementOf(reader, manifest);
      if (attempt === MOST_ATTEMPTS || !latest) throw error;
      manifest = latest;
    }
  }
}

/** A publish may have replaced the build since its manifest was read. */
async function replacementOf(reader: ContentReader, manifest: Manifest): Promise<Manifest | undefined> {
  const latest = parseManifest(await read(reader, MANIFEST_FILE));
  return JSON.stringify(latest) === JSON.stringify(manifest) ? undefined : latest;
}

/** Packs are named by their content, so one that can still be read is of this build. */
function packagesOf(reader: ContentReader, manifest: Manifest, { verify }: LoadOptions): LoadedPackages {
  return new LoadedPackages(manifest, async (listings, onProgress) => {
    try {
      return await readAll(reader, listings, { verify, onProgress });
    } catch (cause) {
      if (!(await replacementOf(reader, manifest).catch(() => undefined))) throw cause;
      throw new ContentError("stale", "the build has been replaced since it was opened; load it again", { cause });
    }
  });
}

/** It is given no bytes, so that what it makes holds on to none. */
function assemble(
  reader: ContentReader,
  manifest: Manifest,
  built: Model,
  packages: LoadedPackages,
  options: LoadOptions,
): OpenBuild {
  const files = new LinkedFiles(
    manifest.files,
    (stored) => readStored(reader, stored, options),
    reader.url?.bind(reader),
  );
  const contentUnder = (model: Model, asBaked?: LoadedContent) => {
    const decoder = new Decoder(model);
    const readers = new Map(model.types.map(({ name, entry }) => [name, decoder.entryValue(entry)]));
    const shelves = new Map(model.types.map(({ name }) => [name, new LoadedType()]));
    packages.holders.push({
      prepare(listings, bytes) {
        const packs = listings.map(
          (listing) =>
            new Pack(
              listing,
              bytes.get(listing.file) as Uint8Array,
              readers.get(listing.type) as ReturnType<Decoder["entryValue"]>,
            ),
        );
        return () => {
          for (const pack of packs) shelves.get(pack.listing.type)?.add(pack);
        };
      },
      drop(name) {
        for (const shelf of shelves.values()) shelf.drop(name);
      },
    });
    const running = { worlds: new Set<never>() };
    return new LoadedContent({ model, asBaked, manifest, shelves, packages, files, reader, options, running });
  };
  try {
    const stray = manifest.packs.find((listing) => !built.types.some(({ name }) => name === listing.type));
    if (stray) throw damaged(MANIFEST_FILE, `the type of ${stray.file} is not in the build`);
    const { model, renames } = asExpected(built, options);
    return { manifest, model, content: contentUnder(model, renames ? contentUnder(built) : undefined) };
  } catch (cause) {
    throw cause instanceof ContentError ? cause : damaged(manifest.model.file, "the type model is damaged", cause);
  }
}

function asExpected(built: Model, { expected, allowUnknownMembers }: LoadOptions): { model: Model; renames: boolean } {
  if (expected === undefined) return { model: built, renames: false };
  const adapted = adapt(built, JSON.parse(expected) as Model);
  const faults = adapted.mismatches.filter(
    ({ kind }) => kind === "broken" || (kind === "unknown" && !allowUnknownMembers),
  );
  if (faults.length === 0) return adapted;
  const mend = `compile the game against this build's content.ts${faults.every(({ kind }) => kind === "unknown") ? ", or load with allowUnknownMembers" : ""}`;
  throw new ContentError(
    "mismatch",
    `the content does not fit this game: ${faults.map(({ message }) => message).join("; ")}. To mend it, ${mend}`,
  );
}

async function readAll(reader: ContentReader, files: readonly StoredFile[], options: LoadOptions): Promise<Bytes> {
  const loaded = new Map<string, Uint8Array>();
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const waiting = [...files].reverse();
  const work = async () => {
    try {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        loaded.set(next.file, await readStored(reader, next, options));
        done += next.size;
        options.onProgress?.(done, total);
      }
    } finally {
      waiting.length = 0;
    }
  };
  await Promise.all(Array.from({ length: READS_AT_ONCE }, work));
  return loaded;
}

async function readStored(reader: ContentReader, stored: StoredFile, options: LoadOptions): Promise<Uint8Array> {
  const { file, size, sha256 } = stored;
  const bytes = await read(reader, file);
  if (bytes.length !== size) throw damaged(file, `it has ${bytes.length} bytes, and the manifest says ${size}`);
  if (options.verify && (await sha256Of(bytes)) !== sha256) throw damaged(file, "its hash is not the manifest's");
  return bytes;
}

async function read(reader: ContentReader, file: string): Promise<Uint8Array> {
  try {
    const bytes = await reader.read(file);
    // A plain view, since Node's Buffer makes every subarray slower.
    return ArrayBuffer.isView(bytes)
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new Uint8Array(bytes);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new ContentError("unreadable", `cannot be read (${reason})`, { file, cause });
  }
}

export async function sha256Of(bytes: Uint8Array): Promise<string> {
  if (!globalThis.crypto?.subtle) {
    throw new ContentError("unreadable", "`verify` needs Web Crypto, which browsers give only to https and localhost");
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
