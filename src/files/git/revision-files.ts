// A `FileSystem` that shows the project as a git revision has it. Only the files that differ come from git. The rest
// are read from the working tree and keep their stamps, so going to a revision is an incremental update.
import { existsSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { isLfsPointer, lfsOidOf } from "../../diagnostics/lfs-pointer.js";
import { digestOf, hashOfContent } from "../digest.js";
import type { Disk } from "../disk.js";
import {
  type FileContent,
  type FileHash,
  type FileSystem,
  FileTooLarge,
  inFolder,
  NO_STAMP,
  PROJECT_FILE,
  type Stamp,
} from "../file-system.js";
import type { Glob } from "../glob.js";
import { type Observation, Recorder } from "../recorder.js";
import { type Git, type GitFile, type Revision, WORKING_TREE } from "./git.js";
import { LfsStore } from "./lfs.js";
import type { RealPaths } from "./real-paths.js";

/** Blobs up to this size are loaded together in advance. Larger ones are mostly art, which may never be asked for. */
const PREFETCHED_BYTES = 2 ** 18;
/** Stands for the content of a file that was only touched, or that differs only by what git's filters take out. */
const AS_ON_DISK = Symbol("as on disk");

export class RevisionFiles implements FileSystem {
  /** The id of each LFS object that is not on this machine, keyed by the digest of the bytes that stand in for it. */
  readonly unfetched = new Map<string, string>();
  private revision = WORKING_TREE;
  /** For each folder's real path, the names that the revision has (true) or lacks (false), where it may differ. */
  private listings = new Map<string, Map<string, boolean>>();
  private readonly contents = new Map<string, Uint8Array | typeof AS_ON_DISK>();
  private readonly lfs: LfsStore;

  constructor(
    private readonly disk: Disk,
    private readonly paths: RealPaths,
    private readonly git: Git,
  ) {
    this.lfs = new LfsStore(git);
  }

  /** Switches to a revision. Returns those of the `seen` paths that the switch may have changed. */
  switchTo(revision: Revision, seen: readonly string[]): string[] {
    const wasChanged = new Set(seen.filter((path) => this.differs(path)));
    this.revision = revision;
    this.listings = listingsOf(revision);
    const stored = [...revision.files].flatMap(([path, blob]) => (blob === undefined ? [] : { path, blob }));
    this.load(stored, PREFETCHED_BYTES);
    return seen.filter((path) => wasChanged.has(path) || this.differs(path));
  }

  read(file: string): FileContent | undefined {
    const content = this.readStored(file);
    const oid = content && lfsOidOf(content.bytes);
    return oid === undefined ? content : { bytes: this.readLfsObject(file, oid), stamp: NO_STAMP };
  }

  hash(file: string): FileHash | undefined {
    if (!this.differs(file)) {
      const onDisk = this.disk.hash(file);
      if (!onDisk?.isLfsPointer) return onDisk;
    }
    let stored: FileContent | undefined;
    try {
      stored = this.readStored(file);
      return hashOfContent(this.read(file));
    } catch (cause) {
      if (!(cause instanceof FileTooLarge)) throw cause;
      // What is too large is either an LFS object, whose id is its hash, or the same as the working tree's file.
      const oid = stored && lfsOidOf(stored.bytes);
      return oid ? { digest: oid, stamp: NO_STAMP, isLfsPointer: false } : this.disk.hash(file);
    }
  }

  list(folder: string): string[] | undefined {
    const onDisk = this.disk.list(folder);
    const changes = this.listings.get(this.paths.of(folder));
    if (!changes) return onDisk;
    const names = new Set(onDisk);
    for (const [name, isThere] of changes) names[isThere ? "add" : "delete"](name);
    return [...names].sort();
  }

  stamp(path: string): Stamp {
    return this.differs(path) ? NO_STAMP : this.disk.stamp(path);
  }

  /** Whether a project that has seen these paths, and has these globs, reads anything behind a link or submodule. */
  isReadThrough(link: string, seen: Iterable<string>, globs: readonly Glob[]): boolean {
    const [parent, name, inside] = [dirname(link), basename(link), link + sep];
    for (const path of seen) {
      const real = this.paths.of(path);
      if (real === link || real.startsWith(inside)) return true;
      // A link that is gone from the working tree was never read, so only a glob can tell that it was a source.
      if (real === parent && globs.some((glob) => glob.covers(inFolder(path, name)))) return true;
    }
    return this.paths.followed.has(link);
  }

  private differs(path: string): boolean {
    if (this.revision === WORKING_TREE) return false;
    return path.endsWith("/") ? this.listings.has(this.paths.of(path)) : this.revision.files.has(this.locate(path));
  }

  /** Returns the path by which git knows a file. A link that the revision has as a plain file is not followed. */
  private locate(file: string): string {
    const entry = this.paths.ofEntry(file);
    return this.revision.files.has(entry) ? entry : this.paths.of(file);
  }

  private readStored(file: string): FileContent | undefined {
    if (!this.differs(file)) return this.disk.read(file);
    const path = this.locate(file);
    const blob = this.revision.files.get(path);
    // A revision without bake.json is from before the project began, and reads as a project with no types.
    if (blob === undefined) return file === PROJECT_FILE ? { bytes: Buffer.from("{}"), stamp: NO_STAMP } : undefined;
    this.load([{ path, blob }], Number.POSITIVE_INFINITY);
    const bytes = this.contents.get(idOf({ path, blob }));
    if (!bytes) throw new Error(`git does not have its blob, ${blob}`);
    return bytes === AS_ON_DISK ? this.disk.read(file) : { bytes, stamp: NO_STAMP };
  }

  private load(files: readonly GitFile[], maxBytes: number): void {
    const needed = files.filter((file) => !this.contents.has(idOf(file)));
    const loaded = [...this.git.contents(needed, maxBytes)];
    for (const [file, bytes] of loaded) this.contents.set(idOf(file), bytes);
    const outsideLfs = loaded.filter(([, bytes]) => !isLfsPointer(bytes)).map(([file]) => file);
    for (const file of this.git.unchanged(outsideLfs)) this.contents.set(idOf(file), AS_ON_DISK);
  }

  /**
   * Returns an object from the LFS store or the working tree. If neither has it, returns bytes that stand in for it.
   */
  private readLfsObject(file: string, oid: string): Uint8Array {
    const stored = this.lfs.read(oid);
    if (stored) return stored;
    const onDisk = this.disk.read(file)?.bytes;
    if (onDisk && digestOf(onDisk) === oid) return onDisk;
    const standIn = Buffer.from(`unfetched ${oid}`);
    this.unfetched.set(digestOf(standIn), oid);
    return standIn;
  }
}

/**
 * A `Recorder` for a revision. It gives the digest of an LFS object that was never fetched, which is all that a linked
 * file needs, but throws if asked to read one.
 */
export class RevisionRecorder extends Recorder {
  constructor(
    override readonly files: RevisionFiles,
    seen: Map<string, Observation> | undefined,
  ) {
    super(files, seen);
  }

  override read(file: string): Uint8Array | undefined {
    const bytes = super.read(file);
    if (this.files.unfetched.has(super.digest(file) ?? ""))
      throw new Error("its content is in Git LFS, and `git lfs fetch` has not brought that version here");
    return bytes;
  }

  override digest(file: string): string | null {
    const digest = super.digest(file);
    return this.files.unfetched.get(digest ?? "") ?? digest;
  }
}

function idOf({ path, blob }: GitFile): string {
  return `${blob} ${path}`;
}

function listingsOf({ files, links }: Revision): Map<string, Map<string, boolean>> {
  const listings = new Map<string, Map<string, boolean>>();
  const note = (path: string, end: "" | "/", isThere: boolean) => {
    const folder = dirname(path);
    if (folder === path) return;
    const names = listings.get(folder) ?? new Map<string, boolean>();
    listings.set(folder, names.set(basename(path) + end, isThere));
    if (isThere) note(folder, "/", true);
  };
  for (const [path, blob] of files) note(path, "", blob !== undefined);
  // A link that is gone is listed as an empty folder, so that a glob which would have entered it records its path.
  for (const path of links.keys()) if (!existsSync(path)) note(path, "/", true);
  return listings;
}
