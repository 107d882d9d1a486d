// Opens a build: reads the manifest and the files that it names, and decodes nothing.

import { LoadedContent } from "./content.js";
import { Decoder } from "./decoder.js";
import { ContentError, damaged } from "./errors.js";
import { adapt } from "./evolution/adapt.js";
import { LinkedFiles } from "./linked-files.js";
import { MANIFEST_FILE, type Manifest, parseJsonFile, parseManifest, type StoredFile } from "./manifest.js";
import type { Model } from "./model.js";
import { Pack } from "./pack.js";

/** Gives the bytes of a build's file, named relative to the build with `/`. */
export interface ContentReader {
  read(file: string): Promise<Uint8Array>;
  /** Where a file is, for `fileUrl`. */
  url?(file: string): string;
}

/** A build's folder, its URL, or a reader of its files. */
export type ContentSource = string | URL | ContentReader;

export interface LoadOptions {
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
  const linked = ({ files }: Manifest) =>
    new LinkedFiles(files, (stored) => readStored(reader, stored, options), reader.url?.bind(reader));
  let manifest = parseManifest(await read(reader, MANIFEST_FILE));
  for (let attempt = 1; ; attempt += 1) {
    try {
      return assemble(
        manifest,
        await readAll(reader, [manifest.model, ...manifest.packs], options),
        linked(manifest),
        options,
      );
    } catch (error) {
      // A publish may have replaced the build since the manifest was read.
      const latest = parseManifest(await read(reader, MANIFEST_FILE));
      if (attempt === MOST_ATTEMPTS || JSON.stringify(latest) === JSON.stringify(manifest)) throw error;
      manifest = latest;
    }
  }
}

function assemble(
  manifest: Manifest,
  files: ReadonlyMap<string, Uint8Array>,
  linked: LinkedFiles,
  options: LoadOptions,
): OpenBuild {
  const bytesOf = ({ file }: StoredFile) => files.get(file) as Uint8Array;
  const built = parseJsonFile(manifest.model.file, bytesOf(manifest.model)) as Model;
  const contentUnder = (model: Model, asBaked?: LoadedContent) => {
    const decoder = new Decoder(model);
    const shelves = model.types.map(({ name, entry }) => {
      const readValue = decoder.entryValue(entry);
      const listings = manifest.packs.filter((listing) => listing.type === name);
      return [name, listings.map((listing) => new Pack(listing, bytesOf(listing), readValue))] as const;
    });
    return new LoadedContent(new Map(shelves), linked, { model, asBaked, redirects: manifest.redirects });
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

async function readAll(
  reader: ContentReader,
  files: readonly StoredFile[],
  options: LoadOptions,
): Promise<Map<string, Uint8Array>> {
  const loaded = new Map<string, Uint8Array>();
  const waiting = [...files].reverse();
  const work = async () => {
    try {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        loaded.set(next.file, await readStored(reader, next, options));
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

async function sha256Of(bytes: Uint8Array): Promise<string> {
  if (!globalThis.crypto?.subtle) {
    throw new ContentError("unreadable", "`verify` needs Web Crypto, which browsers give only to https and localhost");
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
