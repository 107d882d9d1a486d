// The index of one type's files and records, which is kept between builds. A catalog holds no values, only enough to
// tell which assets a change affects without reading their files.

import { compareUtf8 } from "../runtime/format/data/utf8.js";
import { CatalogChanges } from "./catalog-changes.js";
import {
  EMPTY,
  type FileEntry,
  type FileLink,
  inSourceOrder,
  type RecordEntry,
  type RecordResult,
} from "./catalog-entries.js";
import { ExternalRecords, type SourceRole } from "./external-records.js";
import { KeyIndex } from "./key-index.js";
import { NameLists } from "./name-lists.js";
import { type KeyRules, RecordNames } from "./record-names.js";
import { UserIndex } from "./user-index.js";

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
  /** Once a build with languages has set this, each key whose records or results change is added, for it to take. */
  touchedKeys: Set<string> | undefined;
  private readonly recordsByKey = new Map<string, RecordEntry[]>();
  private readonly nameLists = new NameLists(this);
  /** This is made when an update that lists no folder first changes a key, so a single build has none. */
  private userIndex: UserIndex | undefined;
  private changes: CatalogChanges | undefined;
  /** This is made when keys are first completed, so a build has none. */
  private keyIndex: KeyIndex | undefined;

  /** This member is set if the type has an external source. */
  readonly external: ExternalRecords<RecordEntry> | undefined;

  constructor(
    readonly fingerprint: string,
    keyRules?: KeyRules,
    roles: readonly SourceRole[] = EMPTY,
  ) {
    this.names = new RecordNames<RecordEntry>(keyRules, this, inSourceOrder);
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

  /** Returns a copy of the records with that key, followed by the replaced ones. */
  allWithKey(key: string): RecordEntry[] {
    return [...this.recordsWithKey(key), ...this.replacedWithKey(key)];
  }

  /** Returns the records that may name the key as an asset of any type, or that would if it existed. */
  possibleUsersOf(key: string): Iterable<RecordEntry> {
    this.userIndex ??= new UserIndex(this.records());
    return this.userIndex.usersOf(key);
  }

  /** Starts to note the files that are added and removed, until `stopNoting`. */
  noteChanges(): CatalogChanges {
    this.changes = new CatalogChanges(this);
    return this.changes;
  }

  stopNoting(): void {
    this.changes = undefined;
  }

  /** Returns a record's base, followed by the base's layers and duplicates. A replaced record has its own stack. */
  stackOf(record: RecordEntry): readonly RecordEntry[] {
    return this.external?.replacedStackOf(record.key, record) ?? this.recordsWithKey(record.key);
  }

  baseOf(record: RecordEntry): RecordEntry {
    return this.stackOf(record)[0] ?? record;
  }

  /** Returns all keys, including those of templates, in no particular order. */
  keys(): Iterable<string> {
    return this.recordsByKey.keys();
  }

  /** Returns the names that a parent, or else a reference, may have. `nearestIn` can keep an index of the set. */
  nameList(ofParents: boolean): ReadonlySet<string> {
    return this.nameLists.of(ofParents);
  }

  /** Returns the keys that start with the prefix in any letter case, with those of templates, in alphabetical order. */
  keysStartingWith(prefix: string): Iterable<string> {
    this.keyIndex ??= new KeyIndex(this.recordsByKey);
    return this.keyIndex.startingWith(prefix);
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
    this.changes?.note(entry);
    this.filesOf(entry.source).set(entry.file, entry);
    if (entry.diagnostics.length > 0 || entry.hidesKeys) this.entriesWithDiagnostics.add(entry);
    if (entry.hidesKeys) this.filesHidingKeys.add(entry);
    for (const record of entry.records) {
      const records = this.recordsByKey.get(record.key);
      const first = records?.[0];
      records?.splice(records.findLastIndex((each) => inSourceOrder(each, record) <= 0) + 1, 0, record);
      this.setRecords(record.key, first, records ?? [record]);
      this.names.add(record);
      this.nameLists.touch(record.key);
      this.indexResult(record, 1);
    }
  }

  remove(entry: FileEntry): void {
    this.changes?.note(entry);
    for (const { key } of entry.records) this.nameLists.touch(key);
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

  /** Tells whether some asset links to the file, to have it copied or processed. */
  linksToFile(folder: string, name: string): boolean {
    if (this.linkedFiles.has(`${folder}\0${name}`)) return true;
    for (const { link } of this.linkedFiles.values()) if (link[1] === name && link[0] === folder) return true;
    return false;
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
    record.texts = result.texts;
    this.indexResult(record, 1);
  }

  private setRecords(key: string, formerFirst: RecordEntry | undefined, given: RecordEntry[]): void {
    this.keyIndex?.touch(key);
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
    this.touchedKeys?.add(record.key);
    this.userIndex?.[change > 0 ? "add" : "delete"](record);
    if (record.diagnostics.length > 0 || record.needsRecheck)
      this.entriesWithDiagnostics[change > 0 ? "add" : "delete"](record);
    if (record.missingTargets) this.withMissingTargets[change > 0 ? "add" : "delete"](record);
    if (record.inexactReferences) this.withInexactReferences[change > 0 ? "add" : "delete"](record);
    for (let at = 0; at < record.files.length; at += 1) {
      const link = record.files[at] as FileLink;
      const id = link.join("\0");
      const linked = this.linkedFiles.get(id) ?? { link, users: 0 };
      linked.users += change;
      if (linked.users > 0) this.linkedFiles.set(id, linked);
      else this.linkedFiles.delete(id);
    }
  }
}
