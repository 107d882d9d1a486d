// Every read of a project's files goes through the `Recorder`, so that no dependency can be forgotten. It remembers
// what each file and folder held when it was used, and which were missing, so it can tell what has changed since.
import { availableParallelism } from "node:os";
import { reasonOf } from "../diagnostics/failure.js";
import { LfsPointerFailure } from "../diagnostics/lfs-pointer.js";
import { hashOfContent } from "./digest.js";
import {
  type FileContent,
  type FileHash,
  type FileSystem,
  FileTooLarge,
  isProvenUnchanged,
  NO_STAMP,
  type Stamp,
} from "./file-system.js";
import { GARBLED_NAME_REASON, isGarbled } from "./garbled-names.js";
import { ReadAhead } from "./read-ahead.js";

/** What a file or a folder held when it was last looked at. */
export interface Observation {
  stamp: Stamp;
  /**
   * A file's hash, or a folder's names joined by `\0`, or null if the path is missing. For an unreadable file it is `!`
   * and the reason, and for an unreadable folder `!/` and the reason.
   */
  readonly digest: string | null;
  /** Whether the file is hashed whatever its size. Any other file that is too large to read is never opened. */
  isStreamed?: boolean | undefined;
}

/** The digest of every Git LFS pointer. It marks the file as unreadable, so a later build knows without reading it. */
export const LFS_POINTER_DIGEST = "!it is a Git LFS pointer";

export const TOO_LARGE_DIGEST = `!${new FileTooLarge().message}`;

/** For fewer files than this, starting a thread to read ahead costs more than it saves. */
const MIN_READ_AHEAD_FILES = 1500;

/** How many paths `rescan` checks between pauses. */
const RESCAN_STEP = 250;

export class Recorder {
  /** How many paths have been seen for the first time. When this grows, a watcher looks for new folders to watch. */
  discoveries = 0;
  /** Whether some path has a new stamp for the same content. The cache is then worth saving, though nothing changed. */
  hasNewStamps = false;
  /** Each listener is called when a path is first seen or is found changed, with the earlier observation if any. */
  readonly listeners = new Set<(path: string, before: Observation | undefined) => void>();
  private changes = new Set<string>();
  private ahead: ReadAhead | undefined;
  /** The paths read so far by the innermost call of `track`. */
  private tracked: Set<string> | undefined;
  private readonly listings = new Map<string, readonly string[]>();

  constructor(
    readonly files: FileSystem,
    readonly seen = new Map<string, Observation>(),
  ) {}

  /** Returns a file's bytes, or undefined if it is missing. Throws if it cannot be read, or is a Git LFS pointer. */
  read(file: string): Uint8Array | undefined {
    this.tracked?.add(file);
    let found: FileContent | undefined;
    try {
      found = this.ahead?.take(file) ?? this.files.read(file);
      if (!found) this.assertMissing(file);
    } catch (cause) {
      // A streamed file has not changed just because it is too large to read, so it keeps its hash.
      if (!(cause instanceof FileTooLarge && this.seen.get(file)?.isStreamed))
        this.observe(file, NO_STAMP, `!${reasonOf(cause)}`);
      throw cause;
    }
    const digest = observedDigestOf(hashOfContent(found));
    this.observe(file, found?.stamp ?? NO_STAMP, digest);
    if (digest === LFS_POINTER_DIGEST) throw new LfsPointerFailure(file);
    return found?.bytes;
  }

  /** Returns a path's `Observation.digest` as last seen. The path is read only if it has never been seen. */
  digest(file: string): string | null {
    this.tracked?.add(file);
    if (!this.seen.has(file)) this.examine(file);
    return (this.seen.get(file) as Observation).digest;
  }

  /** Returns the `digest` of a file that is only ever copied, such as a video, and so may have any size. */
  streamedDigest(file: string): string | null {
    const known = this.seen.get(file);
    if (known && known.digest !== TOO_LARGE_DIGEST) known.isStreamed = true;
    else {
      // The hash of a file that was known only as too large is no change, so that observation is dropped.
      this.seen.delete(file);
      this.examine(file, true);
    }
    return this.digest(file);
  }

  /** Returns a folder's names as last seen, in the same array until they change. Throws if it cannot be read. */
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

  /** Runs `work`, which is going to read these files in this order, while another thread may read them ahead. */
  withReadAhead(files: readonly string[], work: () => void): void {
    try {
      this.readAheadFor(files.length)?.begin(files);
      work();
    } finally {
      this.ahead?.close();
      this.ahead = undefined;
    }
  }

  /** Moves the read-ahead past a file that `work` has read out of order, and so will not ask for again. */
  skipReadAhead(file: string): void {
    this.ahead?.take(file);
  }

  /** Starts the read-ahead thread early, if `count` files are enough to be worth it. */
  readAheadFor(count: number): ReadAhead | undefined {
    const { root } = this.files;
    if (root !== undefined && count >= MIN_READ_AHEAD_FILES && !this.ahead && availableParallelism() > 1)
      this.ahead = new ReadAhead(root);
    return this.ahead;
  }

  /** Returns the result of `work`, and the paths that it read. */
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

  /**
   * Looks for changes in paths that were seen before. Given `paths`, it reads those again whatever their stamps.
   * Otherwise it checks every stamp, and reads the paths whose stamps differ or prove nothing.
   */
  refresh(paths?: Iterable<string>): void {
    if (paths) {
      for (const path of paths) if (this.seen.has(path)) this.examine(path);
      return;
    }
    for (const [path, { stamp }] of this.seen) this.recheck(path, stamp);
  }

  /** Checks every path as `refresh` does, but pauses now and then so that other work can go on. */
  *rescan(): Generator<void> {
    let count = 0;
    for (const [path, { stamp }] of this.seen) {
      this.recheck(path, stamp);
      if (++count % RESCAN_STEP === 0) yield;
    }
  }

  private recheck(path: string, stamp: Stamp): void {
    if (!isProvenUnchanged(this.files, path, stamp)) this.examine(path);
  }

  /** The paths whose content has been found to differ since the last `takeChanges`. */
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

  /** Records a file that this process has just written, so that its new content does not count as a change. */
  recordWrite(file: string, digest: string): void {
    this.seen.set(file, { stamp: NO_STAMP, digest, isStreamed: true });
  }

  forget(path: string): void {
    this.seen.delete(path);
    this.listings.delete(path);
  }

  private examine(path: string, isStreamed = this.seen.get(path)?.isStreamed): void {
    const isFolder = path.endsWith("/");
    try {
      const found = isFolder
        ? this.examineFolder(path)
        : isStreamed
          ? this.files.hash(path)
          : hashOfContent(this.files.read(path));
      if (!found) this.assertMissing(path);
      this.observe(path, found?.stamp ?? NO_STAMP, observedDigestOf(found));
    } catch (cause) {
      // A folder's error starts with `!/`, by which `list` tells it from a listing whose first name starts with `!`.
      this.observe(path, NO_STAMP, `!${isFolder ? "/" : ""}${reasonOf(cause)}`);
    }
    if (isStreamed) (this.seen.get(path) as Observation).isStreamed = true;
  }

  private examineFolder(folder: string): FileHash | undefined {
    const stamp = this.files.stamp(folder);
    const names = this.files.list(folder);
    return names && { stamp, digest: names.join("\0"), isLfsPointer: false };
  }

  /** Throws the true reason if a path that was not found does exist. */
  private assertMissing(path: string): void {
    if (isGarbled(path, (folder) => this.list(folder))) throw new Error(GARBLED_NAME_REASON);
  }

  private observe(path: string, stamp: Stamp, digest: string | null): void {
    const before = this.seen.get(path);
    if (before?.digest === digest) {
      this.hasNewStamps ||= stamp !== before.stamp;
      before.stamp = stamp;
      return;
    }
    this.seen.set(path, { stamp, digest, isStreamed: before?.isStreamed });
    if (this.listeners.size > 0) for (const listener of this.listeners) listener(path, before);
    if (!before) {
      this.discoveries += 1;
      return;
    }
    this.changes.add(path);
    this.listings.delete(path);
  }
}

function observedDigestOf(found: FileHash | undefined): string | null {
  if (!found) return null;
  return found.isLfsPointer ? LFS_POINTER_DIGEST : found.digest;
}
