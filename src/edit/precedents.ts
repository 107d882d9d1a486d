// Where an edit looks for examples to follow: around the value, in its file, and then in a few other files of its type.

import { findCatalog } from "../analysis/find.js";
import { Recorder } from "../files/recorder.js";
import { formatOf } from "../formats/registry.js";
import type { FileEntry } from "../repo/catalog.js";
import type { Lineage } from "../repo/inherit/lineage.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { importerOf, readSource } from "../repo/sources/read-source.js";
import type { Path } from "../runtime/format/data/paths.js";
import { SourceMap } from "../schema/bind/source-map.js";
import { type Aspects, Examples, type FieldSlot, rootSlot, slotAt, TOPICS } from "./examples.js";
import type { OpenFile } from "./open-file.js";
import type { OpenRecord } from "./open-record.js";
import type { Transaction } from "./transaction.js";

/** An edit stops reading other files at either of these limits, so that its cost does not grow with the project. */
const MOST_FILES = 64;
const MOST_CHARACTERS = 2_000_000;

/** Examples that are gathered only if they are asked for. */
export type ExampleScope = () => Examples;

function lazily(gather: () => Examples): ExampleScope {
  let examples: Examples | undefined;
  return () => (examples ??= gather());
}

export function scopeOfFile({ records, source, sourceMap }: OpenFile): ExampleScope {
  return lazily(() => Examples.ofRecords(records, source.type.shape, sourceMap));
}

/** What is written at the path, each value that holds it out to the record, and then the file. */
export function scopesAround(open: OpenRecord, path: Path): ExampleScope[] {
  const { file, record, value } = open;
  const holders = open.reach(path).trail.map((spot, depth) =>
    lazily(() => {
      const here = path.slice(0, depth);
      const slot = slotAt(rootSlot(file.source.type.shape), value, here);
      const examples = new Examples();
      examples.gather(open.reach(here).own, spot, slot, file.sourceMap, depth === 0 ? record.keyField : undefined);
      return examples;
    }),
  );
  return [...holders.reverse(), scopeOfFile(file)];
}

export class Precedents {
  /** `near` are parts of the edited file, from the innermost out to all of it. */
  constructor(
    private readonly near: readonly ExampleScope[],
    private readonly otherFiles: Iterable<Examples> = [],
  ) {}

  /** The nearest examples of the field itself, or else of a field of that name in another object. */
  ofField<A extends keyof Aspects>(aspect: A, slot: FieldSlot): readonly Aspects[A][] {
    const own = this.ofTopics(aspect, [slot.id, slot.generalId]);
    return own.length > 0 ? own : this.ofTopics(aspect, [TOPICS.namesakes(slot)]);
  }

  /** The examples of the field in the whole of the edited file. */
  inFile<A extends keyof Aspects>(aspect: A, { generalId }: FieldSlot): readonly Aspects[A][] {
    return this.near.at(-1)?.().get(aspect, generalId) ?? [];
  }

  /** The nearest examples of the first topic that has any. All of the edited file comes before any other file. */
  ofTopics<A extends keyof Aspects>(
    aspect: A,
    topics: readonly string[],
    accepts: (example: Aspects[A]) => boolean = () => true,
  ): readonly Aspects[A][] {
    for (const topic of topics) {
      for (const scope of this.near) {
        const found = scope().get(aspect, topic).filter(accepts);
        if (found.length > 0) return found;
      }
    }
    for (const topic of topics) {
      for (const examples of this.otherFiles) {
        const found = examples.get(aspect, topic).filter(accepts);
        if (found.length > 0) return found;
      }
    }
    return [];
  }
}

interface FileCache {
  /** The type's files, by path. */
  readonly sorted: readonly FileEntry[];
  readonly read: Map<FileEntry, { readonly examples: Examples; readonly length: number }>;
}

/** A lineage lasts for one state of the project, in which a migration makes all of its edits. */
const caches = new WeakMap<Lineage, FileCache>();

/** The examples in other files of the type and format: those of the record's ancestors, and then those nearest by path. */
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
      if (characters > MOST_CHARACTERS) return;
    }
  }

  private cache(): FileCache {
    const { project, source } = this;
    const lineage = project.assets.lineage(source.type.name);
    const cache = caches.get(lineage) ?? {
      sorted: [...findCatalog(project, source.type.name).entries()].sort((a, b) => (a.file < b.file ? -1 : 1)),
      read: new Map(),
    };
    caches.set(lineage, cache);
    return cache;
  }

  private choose(sorted: readonly FileEntry[]): FileEntry[] {
    const format = formatOf(this.file, this.source.options.format);
    const chosen = new Set<FileEntry>();
    for (const entry of this.candidates(sorted)) {
      const source = this.sourceOf(entry);
      const isAlike = formatOf(entry.file, source.options.format) === format && !importerOf(source, entry.file);
      if (isAlike && entry.file !== this.file) chosen.add(entry);
      if (chosen.size === MOST_FILES) break;
    }
    return [...chosen];
  }

  private *candidates(sorted: readonly FileEntry[]): Generator<FileEntry> {
    const catalog = findCatalog(this.project, this.source.type.name);
    const ancestors = new Set(this.parents);
    for (const key of ancestors) {
      const ancestor = catalog.get(key);
      if (ancestor) yield ancestor.owner;
      for (const parent of ancestor?.parents ?? []) ancestors.add(parent);
    }
    let after = firstNotBefore(sorted, this.file);
    for (let before = after - 1; before >= 0 || after < sorted.length; ) {
      const [earlier, later] = [sorted[before], sorted[after]];
      const takesEarlier = earlier && (!later || this.sharedFolders(earlier) >= this.sharedFolders(later));
      yield sorted[takesEarlier ? before-- : after++] as FileEntry;
    }
  }

  /** How many folders, from the top, hold both that file and the edited one. */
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

function firstNotBefore(sorted: readonly FileEntry[], file: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as FileEntry).file < file) low = middle + 1;
    else high = middle;
  }
  return low;
}
