// The recording reader. Every read goes through it, so that no dependency can be forgotten: it knows what each file
// and folder held when it was used, that some did not exist, and so what has changed since.
import { availableParallelism } from "node:os";
import { reasonOf } from "../diagnostics/failure.js";
import { isLfsPointer, LfsPointerFailure } from "../diagnostics/lfs-pointer.js";
import { digestOf } from "./digest.js";
import { type FileContent, type FileSystem, NO_STAMP, type Stamp } from "./file-system.js";
import { ReadAhead } from "./read-ahead.js";

export interface Observation {
  stamp: Stamp;
  /** A file's hash, or a folder's names joined by `\0`. Null if it is missing, and `!` and the reason if unreadable. */
  readonly digest: string | null;
}

/** A Git LFS pointer counts as unreadable. Its digest says so, and so no later build need read it to know. */
export const LFS_POINTER_DIGEST = "!it is a Git LFS pointer";

/** Below this, starting a thread costs more than it saves. */
const LEAST_READ_AHEAD = 1500;

const RESCAN_STEP = 250;

export class Recorder {
  /** Grows when a path is first seen, so that a watcher knows to look for new folders. */
  discoveries = 0;
  /** Stamps were learnt that are worth storing, though nothing changed. */
  hasNewStamps = false;
  /** They hear of each path that is first seen or found changed, with what it was. */
  readonly listeners = new Set<(path: string, before: Observation | undefined) => void>();
  private changes = new Set<string>();
  private ahead: ReadAhead | undefined;
  private tracked: Set<string> | undefined;
  private readonly listings = new Map<string, readonly string[]>();

  constructor(
    readonly files: FileSystem,
    readonly seen = new Map<string, Observation>(),
  ) {}

  /** Undefined if there is no such file. Throws if it cannot be read, or is a Git LFS pointer. */
  read(file: string): Uint8Array | undefined {
    this.tracked?.add(file);
    let found: FileContent | undefined;
    try {
      found = this.ahead?.take(file) ?? this.files.read(file);
    } catch (cause) {
      this.note(file, NO_STAMP, `!${reasonOf(cause)}`);
      throw cause;
    }
    const digest = digestOfContent(found);
    this.note(file, found?.stamp ?? NO_STAMP, digest);
    if (digest === LFS_POINTER_DIGEST) throw new LfsPointerFailure(file);
    return found?.bytes;
  }

  /** A file's hash as last seen, read only if it never was. */
  digest(file: string): string | null {
    this.tracked?.add(file);
    if (!this.seen.has(file)) this.examine(file);
    return (this.seen.get(file) as Observation).digest;
  }

  /** The names as last seen: the same array until they change. Throws if the folder cannot be read. */
  list(folder: string): readonly string[] {
    const digest = this.digest(folder);
    if (digest?.startsWith("!/")) throw new Error(digest.slice(2));
    let names = this.listings.get(folder);
    if (!names) {
      names = digest ? digest.split("\0") : [];
      this.listings.set(folder, names);
    }
    return names;
  }

  /** Runs `work`, which is going to read these files in this order. */
  expecting(files: readonly string[], work: () => void): void {
    try {
      this.readAheadFor(files.length)?.begin(files);
      work();
    } finally {
      this.ahead?.close();
      this.ahead = undefined;
    }
  }

  /** For an expected file that was read before its turn. */
  passOver(file: string): void {
    this.ahead?.take(file);
  }

  /** A hint that this many files are soon to be expected. */
  readAheadFor(count: number): ReadAhead | undefined {
    const { root } = this.files;
    if (root !== undefined && count >= LEAST_READ_AHEAD && !this.ahead && availableParallelism() > 1)
      this.ahead = new ReadAhead(root);
    return this.ahead;
  }

  /** What `work` gives, and the paths that it read. */
  track<T>(work: () => T): [T, Set<string>] {
    const outer = this.tracked;
    const reads = new Set<string>();
    this.tracked = reads;
    try {
      return [work(), reads];
    } finally {
      this.tracked = outer;
    }
  }

  /** Looks again at paths that were seen before: all of them, unless some are given. */
  refresh(paths?: Iterable<string>): void {
    if (paths) {
      for (const path of paths) if (this.seen.has(path)) this.examine(path);
      return;
    }
    for (const [path, { stamp }] of this.seen) this.recheck(path, stamp);
  }

  /** The same in steps, between which other work can go on. */
  *rescan(): Generator<void> {
    let count = 0;
    for (const [path, { stamp }] of this.seen) {
      this.recheck(path, stamp);
      if (++count % RESCAN_STEP === 0) yield;
    }
  }

  private recheck(path: string, stamp: Stamp): void {
    if (stamp === NO_STAMP || stamp !== this.files.stamp(path)) this.examine(path);
  }

  /** The paths whose content was found to differ, since they were last taken. */
  get changed(): ReadonlySet<string> {
    return this.changes;
  }

  get hasChanges(): boolean {
    return this.changes.size > 0;
  }

  takeChanges(): Set<string> {
    const { changes } = this;
    this.changes = new Set();
    return changes;
  }

  /** For a file that this process has just written, which is therefore no change. */
  wrote(file: string, digest: string): void {
    this.seen.set(file, { stamp: NO_STAMP, digest });
  }

  forget(path: string): void {
    this.seen.delete(path);
    this.listings.delete(path);
  }

  private examine(path: string): void {
    const isFolder = path.endsWith("/");
    try {
      const found = isFolder ? undefined : this.files.read(path);
      if (isFolder) this.note(path, this.files.stamp(path), this.files.list(path)?.join("\0") ?? null);
      else this.note(path, found?.stamp ?? NO_STAMP, digestOfContent(found));
    } catch (cause) {
      // No name starts with a slash, so this cannot be a listing.
      this.note(path, NO_STAMP, `!${isFolder ? "/" : ""}${reasonOf(cause)}`);
    }
  }

  private note(path: string, stamp: Stamp, digest: string | null): void {
    const before = this.seen.get(path);
    if (before?.digest === digest) {
      this.hasNewStamps ||= stamp !== before.stamp;
      before.stamp = stamp;
      return;
    }
    this.seen.set(path, { stamp, digest });
    if (this.listeners.size > 0) for (const listener of this.listeners) listener(path, before);
    if (!before) {
      this.discoveries += 1;
      return;
    }
    this.changes.add(path);
    this.listings.delete(path);
  }
}

function digestOfContent(content: FileContent | undefined): string | null {
  if (!content) return null;
  return isLfsPointer(content.bytes) ? LFS_POINTER_DIGEST : (content.digest ?? digestOf(content.bytes));
}
