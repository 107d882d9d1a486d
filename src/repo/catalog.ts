// What is remembered of a type's files between builds: enough to tell what a change touches without reading them.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import type { Declarations } from "../script/declarations.js";
import type { QuestFacts } from "../script/quests/quest-graph.js";
import type { SymbolQuery } from "../script/symbol-index.js";

/** One file, under one of the type's sources. */
export interface FileEntry {
  readonly source: number;
  readonly file: string;
  readonly records: RecordEntry[];
  /** From reading and binding. */
  readonly diagnostics: readonly Diagnostic[];
  /** Some record's key is unknown, so a reference to it must not be called broken. */
  readonly hidesKeys: boolean;
  readonly script?: ScriptFacts | undefined;
}

export interface ScriptFacts {
  readonly declarations: Declarations;
  /** What compiling it asked of the project, and a hash of the answers. */
  questions: readonly SymbolQuery[];
  answers: string;
  /** What the checks of the whole story need. */
  quests: readonly QuestFacts[];
}

export interface RecordEntry {
  readonly owner: FileEntry;
  /** Its place among the file's records. */
  readonly index: number;
  readonly key: string;
  readonly isAbstract: boolean;
  readonly parents: readonly string[];
  /** From inheritance, validation and links. */
  diagnostics: readonly Diagnostic[];
  references: readonly Reference[];
  files: readonly FileLink[];
  /** What its values would name, if it existed. They match another branch of an `anyOf` too. */
  passedOver: LinkTargets | undefined;
  /** Its diagnostics depend on which other assets and files exist, so every build works them out again. */
  isVolatile: boolean;
}

/** The key, and then the types that it may have. */
export type Reference = readonly [key: string, ...types: string[]];
/** A schema's `x-file` folder, and a path below it. */
export type FileLink = readonly [folder: string, name: string];

export type LinkTargets = Pick<RecordEntry, "references" | "files">;

/** What evaluating a record found, which the catalog keeps in the record's entry. */
export interface RecordResult extends Pick<RecordEntry, "diagnostics" | "references" | "files" | "isVolatile"> {
  readonly passedOver?: LinkTargets | undefined;
}

export const NOTHING: readonly never[] = [];

export class Catalog {
  /** By the index of the source, then by path. */
  readonly files: Map<string, FileEntry>[] = [];
  /** The entries that have something to say, so that a build need not visit the rest. */
  readonly entriesWithDiagnostics = new Set<FileEntry | RecordEntry>();
  /** The records that have `passedOver`, which a new asset or file may change. */
  readonly withOpenLinks = new Set<RecordEntry>();
  /** What the plugins that ran for it had read. */
  readonly reads = new Set<string>();
  /** How many records use each linked file, by folder and name. */
  readonly linkedFiles = new Map<string, { readonly link: FileLink; users: number }>();
  assetCount = 0;
  private readonly claims = new Map<string, RecordEntry[]>();
  private readonly children = new Map<string, Set<RecordEntry>>();

  constructor(readonly fingerprint: string) {}

  /** The record that stands for a key. If several claim it, that is an error, and the first does. */
  get(key: string): RecordEntry | undefined {
    return this.claims.get(key)?.[0];
  }

  claimsOf(key: string): readonly RecordEntry[] {
    return this.claims.get(key) ?? NOTHING;
  }

  childrenOf(key: string): Iterable<RecordEntry> {
    return this.children.get(key) ?? NOTHING;
  }

  /** With templates, in no order. */
  keys(): Iterable<string> {
    return this.claims.keys();
  }

  /** Without templates, sorted. */
  assetKeys(): string[] {
    return [...this.claims.keys()].filter((key) => !this.get(key)?.isAbstract).sort(compareUtf8);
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
    for (const record of entry.records) {
      const claims = this.claims.get(record.key);
      this.setClaims(record.key, claims, claims ? [...claims, record].sort(inSourceOrder) : [record]);
      for (const parent of record.parents)
        if (!this.children.get(parent)?.add(record)) this.children.set(parent, new Set([record]));
      this.count(record, 1);
    }
  }

  remove(entry: FileEntry): void {
    this.filesOf(entry.source).delete(entry.file);
    this.entriesWithDiagnostics.delete(entry);
    for (const record of entry.records) {
      const claims = this.claimsOf(record.key);
      this.setClaims(
        record.key,
        claims,
        claims.filter((claim) => claim !== record),
      );
      for (const parent of record.parents) {
        const siblings = this.children.get(parent);
        if (siblings?.delete(record) && siblings.size === 0) this.children.delete(parent);
      }
      this.count(record, -1);
    }
  }

  /** Stores what evaluating a record found. */
  setOutcome(record: RecordEntry, outcome: RecordResult): void {
    this.count(record, -1);
    record.diagnostics = outcome.diagnostics;
    record.references = outcome.references;
    record.files = outcome.files;
    record.passedOver = outcome.passedOver;
    record.isVolatile = outcome.isVolatile;
    this.count(record, 1);
  }

  private setClaims(key: string, before: readonly RecordEntry[] | undefined, claims: RecordEntry[]): void {
    this.assetCount += Number(claims[0]?.isAbstract === false) - Number(before?.[0]?.isAbstract === false);
    if (claims.length > 0) this.claims.set(key, claims);
    else this.claims.delete(key);
  }

  private count(record: RecordEntry, change: 1 | -1): void {
    if (record.diagnostics.length > 0 || record.isVolatile)
      this.entriesWithDiagnostics[change > 0 ? "add" : "delete"](record);
    if (record.passedOver) this.withOpenLinks[change > 0 ? "add" : "delete"](record);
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
export function addRecord(owner: FileEntry, key: string, isAbstract: boolean, parents: readonly string[]): RecordEntry {
  const record: RecordEntry = {
    owner,
    index: owner.records.length,
    key,
    isAbstract,
    parents,
    diagnostics: NOTHING,
    references: NOTHING,
    files: NOTHING,
    passedOver: undefined,
    isVolatile: false,
  };
  owner.records.push(record);
  return record;
}

function inSourceOrder(a: RecordEntry, b: RecordEntry): number {
  const byFile = a.owner.file === b.owner.file ? 0 : a.owner.file < b.owner.file ? -1 : 1;
  return a.owner.source - b.owner.source || byFile || a.index - b.index;
}
