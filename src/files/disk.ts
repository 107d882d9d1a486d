// The `FileSystem` that reads a folder on disk.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { systemCode } from "../diagnostics/failure.js";
import { ChunkHasher, hashOfContent } from "./digest.js";
import {
  type FileContent,
  type FileHash,
  type FileSystem,
  FileTooLarge,
  MAX_FILE_BYTES,
  NO_STAMP,
  type Stamp,
} from "./file-system.js";

/**
 * A file that changed within this time gets no stamp. FAT keeps times only to two seconds, so a second write in that
 * time could leave the stamp the same.
 */
const SETTLING_MS = 3000;
const CHUNK_BYTES = 2 ** 20;
const UNLESS_MISSING = { throwIfNoEntry: false } as const;
const MISSING_CODES = ["ENOENT", "ENOTDIR"];

export class Disk implements FileSystem {
  private readonly prefix: string;

  constructor(readonly root: string) {
    this.prefix = root + sep;
  }

  /** `allocate` lets the read-ahead thread put many files in one buffer. */
  read(file: string, allocate: (size: number) => Uint8Array = Buffer.allocUnsafe): FileContent | undefined {
    const handle = unlessMissing(() => openSync(this.absolute(file), constants.O_RDONLY));
    if (handle === undefined) return undefined;
    try {
      // The stamp is taken before the bytes, so that a write during the read shows as a change next time.
      const stats = fstatSync(handle);
      if (stats.size > MAX_FILE_BYTES) throw new FileTooLarge();
      if (stats.isDirectory()) return undefined;
      const bytes = allocate(stats.size);
      let size = 0;
      for (let got = 1; got > 0 && size < bytes.length; size += got)
        got = readSync(handle, bytes, size, bytes.length - size, size);
      return { bytes: size < bytes.length ? bytes.subarray(0, size) : bytes, stamp: stampOf(stats) };
    } finally {
      closeSync(handle);
    }
  }

  hash(file: string): FileHash | undefined {
    const stats = unlessMissing(() => statSync(this.absolute(file)));
    if (!stats?.isFile()) return undefined;
    if (stats.size <= CHUNK_BYTES) return hashOfContent(this.read(file));
    // The stamp is taken first, since it depends on the time, and hashing a large file takes long.
    const stamp = stampOf(stats);
    const hasher = new ChunkHasher();
    for (const chunk of this.chunks(file)) hasher.add(chunk);
    return { digest: hasher.finish(), stamp, isLfsPointer: false };
  }

  /** Yields a file of any size in chunks, each of which overwrites the last. Throws if the file is missing. */
  *chunks(file: string): Generator<Uint8Array> {
    const handle = openSync(this.absolute(file), constants.O_RDONLY);
    try {
      // The extra byte gives an empty file a buffer too, in case it grows.
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, fstatSync(handle).size + 1));
      for (let got = readSync(handle, buffer); got > 0; got = readSync(handle, buffer)) yield buffer.subarray(0, got);
    } finally {
      closeSync(handle);
    }
  }

  list(folder: string): string[] | undefined {
    const entries = unlessMissing(() => readdirSync(this.absolute(folder), { withFileTypes: true }));
    const names = entries?.map((entry) => (entry.isFile() ? entry.name : this.listedNameOf(folder, entry)));
    return names?.filter((name) => name !== undefined).sort();
  }

  stamp(path: string): Stamp {
    try {
      const stats = statSync(this.absolute(path), UNLESS_MISSING);
      return stats ? stampOf(stats) : NO_STAMP;
    } catch {
      return NO_STAMP;
    }
  }

  absolute(path: string): string {
    return path.startsWith("..") || path[1] === ":" ? resolve(this.root, path) : this.prefix + path;
  }

  /**
   * Returns the name under which an entry that is no plain file is listed. Pipes and devices are left out, and so are
   * links to a folder above, which would make a walk endless.
   */
  private listedNameOf(folder: string, entry: Dirent): string | undefined {
    if (entry.isDirectory()) return `${entry.name}/`;
    if (!entry.isSymbolicLink()) return undefined;
    const path = resolve(this.root, folder, entry.name);
    try {
      const stats = statSync(path);
      if (!stats.isDirectory()) return stats.isFile() ? entry.name : undefined;
      const target = realpathSync(path);
      for (let above = dirname(path); above !== dirname(above); above = dirname(above)) {
        if (realpathSync(above) === target) return undefined;
      }
      return `${entry.name}/`;
    } catch {
      // A broken link is listed, so that the build reports it instead of silently missing a file.
      return entry.name;
    }
  }
}

function unlessMissing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (cause) {
    if (MISSING_CODES.includes(systemCode(cause) ?? "")) return undefined;
    throw cause;
  }
}

const statNumbers = new Float64Array(4);
const statWords = new Int32Array(statNumbers.buffer);

/** Hashes size, times and inode to 52 bits, since one number is quicker to compare and store than four. */
function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp {
  if (Math.max(mtimeMs, ctimeMs) > Date.now() - SETTLING_MS) return NO_STAMP;
  statNumbers[0] = size;
  statNumbers[1] = mtimeMs;
  statNumbers[2] = ctimeMs;
  statNumbers[3] = ino;
  let low = 0x1b873593;
  let high = 0x3c6ef372;
  for (let i = 0; i < statWords.length; i += 1) {
    low = Math.imul(low ^ (statWords[i] as number), 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ low ^ ((statWords[i] as number) >>> 7), 0xc2b2ae35);
    high ^= high >>> 13;
  }
  // Adding 1 keeps the hash from being `NO_STAMP`.
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}
