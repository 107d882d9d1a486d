// When the edited file has no example of how to write a field, other files of the same type and format are searched.
// Only a few are read, and only when an example is asked for.
import { findCatalog } from "../analysis/find.js";
import { Recorder } from "../files/recorder.js";
import { formatOf } from "../formats/registry.js";
import type { FileEntry } from "../repo/catalog-entries.js";
import type { InheritanceResolver } from "../repo/inherit/resolver.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { readSource } from "../repo/sources/read-source.js";
import { formatOfFile } from "../repo/sources/source-of-file.js";
import { SourceMap } from "../schema/bind/source-map.js";
import { Examples } from "./examples.js";
import type { Transaction } from "./transaction.js";

/** An edit stops reading other files at either of these limits, so that its cost does not grow with the project. */
const MAX_FILES = 64;
const MAX_CHARACTERS = 2_000_000;

interface FileCache {
  /** The type's files, sorted by path. */
  readonly sorted: readonly FileEntry[];
  readonly read: Map<FileEntry, { readonly examples: Examples; readonly length: number }>;
}

/** The cache is keyed by resolver, which lasts for one state of the project. So all edits of a migration share it. */
const caches = new WeakMap<InheritanceResolver, FileCache>();

/** Iterating gives the examples of one file at a time: first the record's ancestors', and then the nearest by path. */
export class OtherFiles implements Iterable<Examples> {
  private chosen: FileEntry[] | undefined;

  constructor(
    private readonly project: Project,
    private readonly transaction: Transaction,
    private readonly source: Source,
    private readonly file: string,
    private readonly parents: readonly string[],
  ) {}

  *[Symbol.iterator](): Iterator<Examples> {
    const { sorted, read } = this.cache();
    this.chosen ??= this.choose(sorted);
    let characters = 0;
    for (const entry of this.chosen) {
      const known = read.get(entry) ?? this.read(entry);
      read.set(entry, known);
      yield known.examples;
      characters += known.length;
      if (characters > MAX_CHARACTERS) return;
    }
  }

  private cache(): FileCache {
    const { project, source } = this;
    const resolver = project.assets.resolverOf(source.type.name);
    const cache = caches.get(resolver) ?? {
      sorted: [...findCatalog(project, source.type.name).entries()].sort((a, b) => (a.file < b.file ? -1 : 1)),
      read: new Map(),
    };
    caches.set(resolver, cache);
    return cache;
  }

  private choose(sorted: readonly FileEntry[]): FileEntry[] {
    const format = formatOf(this.file, this.source.options.format);
    const chosen = new Set<FileEntry>();
    for (const entry of this.candidates(sorted)) {
      const source = this.sourceOf(entry);
      const isAlike = formatOfFile(source, entry.file) === format;
      if (isAlike && entry.file !== this.file) chosen.add(entry);
      if (chosen.size === MAX_FILES) break;
    }
    return [...chosen];
  }

  private *candidates(sorted: readonly FileEntry[]): Generator<FileEntry> {
    const catalog = findCatalog(this.project, this.source.type.name);
    const ancestors = new Set(this.parents);
    for (const key of ancestors) {
      const ancestor = catalog.names.parent(key);
      if (ancestor) yield ancestor.owner;
      for (const parent of ancestor?.parents ?? []) ancestors.add(parent);
    }
    // The search goes outwards from the edited file in the sorted list, taking the side that shares more folders.
    let after = firstNotBefore(sorted, this.file);
    for (let before = after - 1; before >= 0 || after < sorted.length; ) {
      const [earlier, later] = [sorted[before], sorted[after]];
      const takesEarlier = earlier && (!later || this.sharedFolders(earlier) >= this.sharedFolders(later));
      yield sorted[takesEarlier ? before-- : after++] as FileEntry;
    }
  }

  /** Counts the folders, from the top, that hold both this entry's file and the edited one. */
  private sharedFolders({ file }: FileEntry): number {
    let shared = 0;
    for (let i = 0; i < file.length && file[i] === this.file[i]; i += 1) if (file[i] === "/") shared += 1;
    return shared;
  }

  private sourceOf(entry: FileEntry): Source {
    return this.source.type.sources[entry.source] as Source;
  }

  private read(entry: FileEntry) {
    const sourceMap = new SourceMap();
    const { records, text } = readSource(this.sourceOf(entry), entry.file, new Recorder(this.transaction), sourceMap);
    return { examples: Examples.ofRecords(records, this.source.type.shape, sourceMap), length: text?.text.length ?? 0 };
  }
}

/** Returns the index at which `file` is, or would be, in the sorted list. */
function firstNotBefore(sorted: readonly FileEntry[], file: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as FileEntry).file < file) low = middle + 1;
    else high = middle;
  }
  return low;
}
