// Holds the files that were read last. Nothing marks a record as a parent until a child names it, and a child is
// usually near its parent, so this spares most parents a second reading. The files' total size is bounded.
import type { FileEntry } from "../catalog-entries.js";
import type { SourceFile } from "../sources/read-source.js";

/** The characters of text in one generation. More would cost more in garbage collection than it saves in reading. */
const GENERATION_SIZE = 32_000;
/** What a file takes in memory besides its text, counted in characters. */
const FILE_OVERHEAD = 200;

export class RecentFiles {
  private newer = new Map<FileEntry, SourceFile>();
  private older = new Map<FileEntry, SourceFile>();
  private size = 0;

  /** A file is not held if it is too large, or if an importer read it, which leaves its size unknown. */
  add(entry: FileEntry, file: SourceFile): void {
    const size = (file.text?.text.length ?? Number.POSITIVE_INFINITY) + FILE_OVERHEAD;
    if (size > GENERATION_SIZE) return;
    if (this.size + size > GENERATION_SIZE) {
      this.older = this.newer;
      this.newer = new Map();
      this.size = 0;
    }
    this.newer.set(entry, file);
    this.size += size;
  }

  get(entry: FileEntry): SourceFile | undefined {
    return this.newer.get(entry) ?? this.older.get(entry);
  }
}
