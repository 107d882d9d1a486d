// These functions read a build's files through a reader, and check them against the manifest.

import { ContentError, damagedError } from "../format/errors.js";
import { MANIFEST_FILE, type Manifest, parseManifest, type StoredFile } from "../format/manifest.js";
import type { ContentReader, LoadOptions } from "./options.js";
import { UrlReader } from "./url-reader.js";

export type BytesByFile = ReadonlyMap<string, Uint8Array>;

/** Reads a build's files without waiting, which only a folder allows. */
export interface SyncReader {
  read(file: string): Uint8Array;
  /** Returns the SHA-256 of the bytes. It is present only if files are to be verified. */
  readonly sha256Of?: ((bytes: Uint8Array) => string) | undefined;
}

/** This many reads keep a disk or a network busy, and stay well under the limit on open files. */
const CONCURRENT_READS = 16;

export async function readManifest(reader: ContentReader): Promise<Manifest> {
  return parseManifest(await read(reader, MANIFEST_FILE));
}

export async function readAll(
  reader: ContentReader,
  files: readonly StoredFile[],
  options: LoadOptions,
): Promise<BytesByFile> {
  const loaded = new Map<string, Uint8Array>();
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const queue = [...files].reverse();
  let hasFailed = false;
  const worker = async () => {
    try {
      for (let next = queue.pop(); next; next = queue.pop()) {
        loaded.set(next.file, await readStored(reader, next, options));
        // A worker stops silently once another has failed, since the game may be showing the progress of a new try.
        if (hasFailed) return;
        done += next.size;
        options.onProgress?.(done, total);
      }
    } catch (cause) {
      hasFailed = true;
      throw cause;
    }
  };
  await Promise.all(Array.from({ length: CONCURRENT_READS }, worker));
  return loaded;
}

export async function readStored(reader: ContentReader, stored: StoredFile, options: LoadOptions): Promise<Uint8Array> {
  try {
    return await readChecked(reader, stored, options);
  } catch (cause) {
    if (!(reader instanceof UrlReader)) throw cause;
    // Hosts let these files be cached for ever, so a cached error or fallback page would otherwise fail every later try.
    const pastCache = { read: (file: string) => reader.readPastCache(file) };
    return readChecked(pastCache, stored, options).catch(() => Promise.reject(cause));
  }
}

async function readChecked(reader: ContentReader, stored: StoredFile, options: LoadOptions): Promise<Uint8Array> {
  const bytes = await read(reader, stored.file);
  checkStored(stored, bytes, options.verify ? await sha256Of(bytes) : undefined);
  return bytes;
}

export function readStoredSync(reader: SyncReader, stored: StoredFile): Uint8Array {
  const bytes = readSync(reader, stored.file);
  checkStored(stored, bytes, reader.sha256Of?.(bytes));
  return bytes;
}

function checkStored({ file, size, sha256 }: StoredFile, bytes: Uint8Array, hash: string | undefined): void {
  if (bytes.length !== size) throw damagedError(file, `it has ${bytes.length} bytes, and the manifest says ${size}`);
  if (hash !== undefined && hash !== sha256) throw damagedError(file, "its hash is not the manifest's");
}

async function read(reader: ContentReader, file: string): Promise<Uint8Array> {
  try {
    return plainBytes(await reader.read(file));
  } catch (cause) {
    throw unreadableError(file, cause);
  }
}

export function readSync(reader: SyncReader, file: string): Uint8Array {
  try {
    return plainBytes(reader.read(file));
  } catch (cause) {
    throw unreadableError(file, cause);
  }
}

/** Wraps the bytes in a plain Uint8Array, because `subarray` is slower on Node's Buffer. */
function plainBytes(bytes: Uint8Array): Uint8Array {
  return ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
}

function unreadableError(file: string, cause: unknown): ContentError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new ContentError("unreadable", `cannot be read (${reason})`, { file, cause });
}

export async function sha256Of(bytes: Uint8Array): Promise<string> {
  if (!globalThis.crypto?.subtle) {
    throw new ContentError("unreadable", "`verify` needs Web Crypto, which browsers give only to https and localhost");
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
