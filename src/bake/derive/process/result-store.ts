// Keeps processors' results from one build to the next, in a folder of the cache: an index, and each output under its
// hash. It is apart from the cache file, so that a build that fails or is killed keeps the work that it has done.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { digestOf } from "../../../files/digest.js";
import { Disk } from "../../../files/disk.js";
import type { Recorder } from "../../../files/recorder.js";
import { removeQuietly, Staging } from "../../../files/staging.js";
import { type StoredFile, totalSize } from "../../../runtime/format/manifest.js";
import { cacheFileOf } from "../../cache.js";
import { CACHE_IDENTITY } from "../../cache-identity.js";
import type { Job } from "./jobs.js";
import type { PathDigest, RunResult } from "./messages.js";
import type { SortedReads } from "./read-history.js";

const INDEX_FILE = "index";
const IGNORE_FILE = ".gitignore";
/** Results that no build uses any more are kept for an undo, up to the size of those in use, or else up to this. */
const MIN_SPARE_BYTES = 2 ** 20;
/** A result counts as this much more than its outputs, and again for each input, so that empty ones have a cost too. */
const BYTES_PER_ITEM = 1024;

interface StoredResult extends RunResult {
  /** The key of the shared reads on which the result depends too, if there are any. */
  readonly group: string | undefined;
  readonly reads: readonly PathDigest[];
}

interface Index {
  /** The results by their jobs' keys, the most recently used first. */
  readonly results: [key: string, result: StoredResult][];
  /** What all the results of one group depend on. */
  readonly sharedReads: [group: string, reads: PathDigest[]][];
  readonly spareBytes: number;
}

/** Stands in for cache folders that cannot be written, until this process ends. */
let temporaryRoot: string | undefined;

export class ResultStore {
  /** The paths on which the results that were found or added depend, besides their inputs. */
  readonly dependencies = new Set<string>();
  readonly folder: string;
  private readonly results: Map<string, StoredResult>;
  private readonly sharedReads: Map<string, Map<string, string | null>>;
  /** Whether each group's shared reads are current, for the groups that have been checked. */
  private readonly checkedGroups = new Map<string, boolean>();
  private spareBytes: number;
  private savedText: string;

  constructor(
    root: string,
    target: string | undefined,
    private readonly recorder: Recorder,
    mayWrite: boolean,
  ) {
    const folder = join(root, `${cacheFileOf(target)}.processed`);
    this.folder = mayWrite ? writableFolder(folder) : folder;
    this.savedText = readIndex(this.folder);
    const { results = [], sharedReads = [], spareBytes = 0 } = JSON.parse(this.savedText) as Partial<Index>;
    this.results = new Map(results);
    this.sharedReads = new Map(sharedReads.map(([group, reads]) => [group, new Map(reads)]));
    this.spareBytes = spareBytes;
  }

  /** Returns the job's result, unless there is none or a file that it depends on has changed. */
  find({ key }: Job): RunResult | undefined {
    const result = this.results.get(key);
    return result && this.isGroupCurrent(result.group) && this.areCurrent(result.reads) ? result : undefined;
  }

  add({ key }: Job, result: RunResult, reads: SortedReads): void {
    this.results.set(key, { ...result, group: reads.group, reads: reads.own });
    this.addSharedReads(reads);
  }

  /** A run that fails may have read a table too, which the module then keeps for later runs. */
  addSharedReads({ group, shared }: SortedReads): void {
    if (group === undefined) return;
    const known = this.sharedReads.get(group) ?? new Map<string, string | null>();
    for (const [path, digest] of shared) known.set(path, digest);
    this.sharedReads.set(group, known);
  }

  hasIntact({ sha256 }: StoredFile): boolean {
    try {
      return new Disk(this.folder).hash(sha256)?.digest === sha256;
    } catch {
      return false;
    }
  }

  /** Writes the index, if it has changed. */
  save(): void {
    const sharedReads = Array.from(this.sharedReads, ([key, reads]): Index["sharedReads"][0] => [key, [...reads]]);
    const text = JSON.stringify({ results: [...this.results], sharedReads, spareBytes: this.spareBytes } as Index);
    if (text === this.savedText) return;
    try {
      const staging = new Staging(this.folder);
      staging.write(INDEX_FILE, `${headerOf(text)}\n${text}`);
      staging.commit();
      this.savedText = text;
    } catch {
      // An index that cannot be written only makes the next build slower.
    }
  }

  /** Drops the oldest results that `jobs` do not use, and saves. No processor may be running. */
  pruneAndSave(jobs: readonly Job[]): void {
    const kept = new Map<string, StoredResult>();
    for (const { key } of jobs) if (this.results.has(key)) kept.set(key, this.results.get(key) as StoredResult);
    const usedBytes = [...kept.values()].reduce((sum, result) => sum + weightOf(result), 0);
    // While jobs fail, few results are in use, and those from before the mistake must outlast it.
    const isComplete = jobs.every(({ key }) => kept.has(key));
    this.spareBytes = Math.max(usedBytes, MIN_SPARE_BYTES, isComplete ? 0 : this.spareBytes);
    let spare = this.spareBytes;
    for (const [key, result] of this.results) {
      if (kept.has(key) || weightOf(result) > spare) continue;
      spare -= weightOf(result);
      kept.set(key, result);
    }
    this.results.clear();
    for (const [key, result] of kept) this.results.set(key, result);
    const groups = new Set(Array.from(kept.values(), ({ group }) => group));
    for (const group of this.sharedReads.keys()) if (!groups.has(group)) this.sharedReads.delete(group);
    this.save();
    const outputs = [...kept.values()].flatMap((result) => result.outputs.map(({ sha256 }) => sha256));
    const wanted = new Set([INDEX_FILE, IGNORE_FILE, ...outputs]);
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const name of names) if (!wanted.has(name)) removeQuietly(join(this.folder, name));
  }

  private isGroupCurrent(group: string | undefined): boolean {
    if (group === undefined) return true;
    const isCurrent = this.checkedGroups.get(group) ?? this.areCurrent([...(this.sharedReads.get(group) ?? [])]);
    this.checkedGroups.set(group, isCurrent);
    return isCurrent;
  }

  private areCurrent(reads: readonly PathDigest[]): boolean {
    if (reads.some(([path, digest]) => this.recorder.digest(path) !== digest)) return false;
    for (const [path] of reads) this.dependencies.add(path);
    return true;
  }
}

function weightOf({ outputs, inputs }: RunResult): number {
  return totalSize(outputs) + BYTES_PER_ITEM * (1 + inputs.length);
}

function headerOf(text: string): string {
  return `${CACHE_IDENTITY} ${digestOf(text)}`;
}

/** An index that is missing, damaged or from another version counts as empty. */
function readIndex(folder: string): string {
  try {
    const [header, text = ""] = readFileSync(join(folder, INDEX_FILE), "utf8").split("\n");
    return header === headerOf(text) ? text : "{}";
  } catch {
    return "{}";
  }
}

function writableFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true });
    // The cache's own ignore file is written only when a build ends.
    writeFileSync(join(folder, IGNORE_FILE), "*\n");
    return folder;
  } catch {
    if (temporaryRoot === undefined) {
      const made = mkdtempSync(join(tmpdir(), "gamebake-"));
      process.on("exit", () => rmSync(made, { recursive: true, force: true }));
      temporaryRoot = made;
    }
    return join(temporaryRoot, digestOf(folder));
  }
}
