// The index of one type's files and records, which is kept between builds. A catalog holds no values, only enough to
// tell which assets a change affects without reading their files.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import type { LinkSpec } from "../schema/finish/branch-links.js";
import type { Declarations } from "../script/declarations.js";
import type { QuestFacts } from "../script/quests/quest-graph.js";
import type { SymbolQuery } from "../script/symbol-index.js";
import { ExternalRecords, type SourceRole } from "./external-records.js";
import { type KeyRules, RecordNames } from "./record-names.js";

/** One file of one source. A file that two sources match has two entries. */
export interface FileEntry {
  readonly source: number;
  readonly file: string;
  readonly records: RecordEntry[];
  /** The diagnostics from reading and binding the file. */
  readonly diagnostics: readonly Diagnostic[];
  /** True if some record's key could not be read, so that a reference to that key must not be called broken. */
  readonly hidesKeys: boolean;
  readonly script?: ScriptFacts | undefined;
}

export interface ScriptFacts {
  readonly declarations: Declarations;
  /** The queries that compiling the script made of the symbol index. */
  queries: readonly SymbolQuery[];
  /** A hash of the queries' results. The script is compiled again when the hash changes. */
  resultsHash: string;
  /** What the checks of the whole quest graph need to know of this script's quests. */
  quests: readonly QuestFacts[];
}

export interface RecordEntry {
  readonly owner: FileEntry;
  /** The record's index in its file. */
  readonly index: number;
  readonly key: string;
  /** The name by which children may name the record, besides its key. */
  readonly alias: string | undefined;
  readonly isAbstract: boolean;
  /** The parents' names as they are written. `Catalog.names` tells which records they mean. */
  readonly parents: readonly string[];
  /** The diagnostics from inheritance, validation and links. */
  diagnostics: readonly Diagnostic[];
  references: readonly Reference[];
  files: readonly FileLink[];
  /**
   * The missing assets and files that the record's values would name if they existed. Such a value also matches another
   * branch of an `anyOf`, so it is no error, but its meaning changes when the target appears.
   */
  missingTargets: LinkTargets | undefined;
  /** The references that are no asset's exact key. What they mean, and so what is baked, changes with the keys. */
  inexactReferences: readonly InexactReference[] | undefined;
  /** True if the diagnostics depend on which other assets and files exist, so every update works them out again. */
  needsRecheck: boolean;
}

/** A reference to an asset: its key, and then the types that the asset may have. */
export type Reference = readonly [key: string, ...types: string[]];
/** A link to a file: a schema's `x-file` folder, and a path below that folder. */
export type FileLink = readonly [folder: string, name: string];

/** What the text of a reference means among the project's present keys. */
export interface ReferenceMeaning {
  readonly kind: "asset" | "external" | "ambiguous" | "unknown";
  readonly key: string;
  /** The part of the text that comes before the key. */
  readonly prefix: string;
  /** The assets that an ambiguous text could mean. */
  readonly addresses?: readonly string[];
}

export interface InexactReference extends Pick<LinkSpec, "targets" | "prefixes"> {
  readonly text: string;
  readonly meaning: ReferenceMeaning;
}

export type LinkTargets = Pick<RecordEntry, "references" | "files">;

/** What evaluating a record found, which the catalog keeps in the record's entry. */
export interface RecordResult extends Pick<RecordEntry, "diagnostics" | "references" | "files" | "needsRecheck"> {
  readonly missingTargets?: LinkTargets | undefined;
  readonly inexactReferences?: readonly InexactReference[] | undefined;
}

/** One shared empty list, which saves several allocations for each record. */
export const EMPTY: readonly never[] = [];

export class Catalog {
  /** The file entries, by the index of their source and then by path. */
  readonly files: Map<string, FileEntry>[] = [];
  /** The entries that have diagnostics, hide keys or need a recheck, so that an update need not visit the rest. */
  readonly entriesWithDiagnostics = new Set<FileEntry | RecordEntry>();
  /** The files that have `hidesKeys`. */
  readonly filesHidingKeys = new Set<FileEntry>();
  /** The records that have `missingTargets`, whose links a new asset or file may change. */
  readonly withMissingTargets = new Set<RecordEntry>();
  readonly withInexactReferences = new Set<RecordEntry>();
  readonly names: RecordNames<RecordEntry>;
  /** The paths that the type's plugins have read. A change to one of them rebuilds the whole type. */
  readonly reads = new Set<string>();
  /** How many records use each linked file, by folder and name. */
  readonly linkedFiles = new Map<string, { readonly link: FileLink; users: number }>();
  assetCount = 0;
  private readonly recordsByKey = new Map<string, RecordEntry[]>();
  /** The lists that `nameList` has given since the keys last changed. */
  private nameLists: { parents?: string[]; assets?: string[] } | undefined;

  /** This member is set if the type has an external source. */
  readonly external: ExternalRecords<RecordEntry> | undefined;

  constructor(
    readonly fingerprint: string,
    keyRules?: KeyRules,
    roles: readonly SourceRole[] = EMPTY,
  ) {
    this.names = new RecordNames(keyRules, (key) => this.get(key), inSourceOrder);
    this.external = roles.some(({ external }) => external) ? new ExternalRecords(roles, inSourceOrder) : undefined;
  }

  /** Tells whether only external sources have the key, so that it can be named and extended, and is not baked. */
  isExternal(key: string): boolean {
    return !!this.external?.unbakedKeys.has(key);
  }

  /** Tells whether an external source has the key, even if the project replaces or patches that record. */
  hasExternalRecord(key: string): boolean {
    const { external } = this;
    return !!external && (external.replaced.has(key) || this.recordsWithKey(key).some((each) => external.has(each)));
  }

  /** Returns the external records with that key which another record has replaced. */
  replacedWithKey(key: string): readonly RecordEntry[] {
    return this.external?.replaced.get(key) ?? EMPTY;
  }

  /** Returns the file that decides an asset's package. For a patched external asset, that is the patch's file. */
  packageFileOf(record: RecordEntry): string {
    const { external } = this;
    const patch = external?.has(record) && this.recordsWithKey(record.key).find((each) => !external.has(each));
    return (patch || record).owner.file;
  }

  /** Returns the record with that key. If several have the key, the first is the asset. */
  get(key: string): RecordEntry | undefined {
    return this.recordsByKey.get(key)?.[0];
  }

  /** Returns every record with that key, in the order of the sources. The later ones are layers or duplicates. */
  recordsWithKey(key: string): readonly RecordEntry[] {
    return this.recordsByKey.get(key) ?? EMPTY;
  }

  /** Returns all keys, including those of templates, in no particular order. */
  keys(): Iterable<string> {
    return this.recordsByKey.keys();
  }

  /**
   * Returns the names that a parent, or else a reference, may have, in no particular order. The list is the same object
   * until a key changes, so it can be indexed.
   */
  nameList(ofParents: boolean): readonly string[] {
    this.nameLists ??= {};
    const which = ofParents ? "parents" : "assets";
    this.nameLists[which] ??= ofParents
      ? [...new Set([...this.keys()].map((key) => this.get(key)?.alias ?? key))]
      : [...this.keys()].filter((key) => !this.get(key)?.isAbstract);
    return this.nameLists[which];
  }

  /** Returns the sorted keys of the assets, without those of templates. */
  assetKeys(): string[] {
    return [...this.recordsByKey.keys()].filter((key) => !this.get(key)?.isAbstract).sort(compareUtf8);
  }

  /** Returns the sorted keys of the assets that are not external. */
  bakedKeys(): string[] {
    return this.assetKeys().filter((key) => !this.isExternal(key));
  }

  *entries(): Generator<FileEntry> {
    for (const files of this.files) if (files) yield* files.values();
  }

  *records(): Generator<RecordEntry> {
    for (const entry of this.entries()) yield* entry.records;
  }

  filesOf(source: number): Map<string, FileEntry> {
    this.files[source] ??= new Map();
    return this.files[source];
  }

  add(entry: FileEntry): void {
    this.filesOf(entry.source).set(entry.file, entry);
    if (entry.diagnostics.length > 0 || entry.hidesKeys) this.entriesWithDiagnostics.add(entry);
    if (entry.hidesKeys) this.filesHidingKeys.add(entry);
    for (const record of entry.records) {
      const records = this.recordsByKey.get(record.key);
      const [first] = records ?? EMPTY;
      records?.splice(records.findLastIndex((each) => inSourceOrder(each, record) <= 0) + 1, 0, record);
      this.setRecords(record.key, first, records ?? [record]);
      this.names.add(record);
      this.indexResult(record, 1);
    }
  }

  remove(entry: FileEntry): void {
    this.filesOf(entry.source).delete(entry.file);
    this.entriesWithDiagnostics.delete(entry);
    this.filesHidingKeys.delete(entry);
    for (const record of entry.records) {
      const records = this.recordsWithKey(record.key);
      this.setRecords(
        record.key,
        records[0],
        records.filter((each) => each.owner !== entry),
      );
      this.names.remove(record);
      this.indexResult(record, -1);
    }
  }

  /** Stores what evaluating a record found. */
  setResult(record: RecordEntry, result: RecordResult): void {
    this.indexResult(record, -1);
    record.diagnostics = result.diagnostics;
    record.references = result.references;
    record.files = result.files;
    record.missingTargets = result.missingTargets;
    record.inexactReferences = result.inexactReferences;
    record.needsRecheck = result.needsRecheck;
    this.indexResult(record, 1);
  }

  private setRecords(key: string, formerFirst: RecordEntry | undefined, given: RecordEntry[]): void {
    this.nameLists = undefined;
    const wasBaked = formerFirst?.isAbstract === false && !this.isExternal(key);
    const records = this.external?.settle(key, [...given, ...this.replacedInFiles(key)]) ?? given;
    this.assetCount += Number(records[0]?.isAbstract === false && !this.isExternal(key)) - Number(wasBaked);
    if (records.length > 0) this.recordsByKey.set(key, records);
    else this.recordsByKey.delete(key);
  }

  /** Returns the replaced records with that key, less those whose file has just been removed. */
  private replacedInFiles(key: string): RecordEntry[] {
    return this.replacedWithKey(key).filter(({ owner }) => this.filesOf(owner.source).get(owner.file) === owner);
  }

  /** Adds a record's result to the indexes that are derived from results, or takes it out of them. */
  private indexResult(record: RecordEntry, change: 1 | -1): void {
    if (record.diagnostics.length > 0 || record.needsRecheck)
      this.entriesWithDiagnostics[change > 0 ? "add" : "delete"](record);
    if (record.missingTargets) this.withMissingTargets[change > 0 ? "add" : "delete"](record);
    if (record.inexactReferences) this.withInexactReferences[change > 0 ? "add" : "delete"](record);
    for (const link of record.files) {
      const id = link.join("\0");
      const linked = this.linkedFiles.get(id) ?? { link, users: 0 };
      linked.users += change;
      if (linked.users > 0) this.linkedFiles.set(id, linked);
      else this.linkedFiles.delete(id);
    }
  }
}

/** Appends the entry of a record that is not yet evaluated. Call this before the file is added to a catalog. */
export function addRecord(
  owner: FileEntry,
  key: string,
  isAbstract: boolean,
  parents: readonly string[],
  alias?: string,
): RecordEntry {
  const record: RecordEntry = {
    owner,
    index: owner.records.length,
    key,
    alias,
    isAbstract,
    parents,
    diagnostics: EMPTY,
    references: EMPTY,
    files: EMPTY,
    missingTargets: undefined,
    inexactReferences: undefined,
    needsRecheck: false,
  };
  owner.records.push(record);
  return record;
}

function inSourceOrder(a: RecordEntry, b: RecordEntry): number {
  const byFile = a.owner.file === b.owner.file ? 0 : a.owner.file < b.owner.file ? -1 : 1;
  return a.owner.source - b.owner.source || byFile || a.index - b.index;
}
