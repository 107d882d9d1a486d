// A declared type's part of an update. It brings the type's catalog up to date with the files, and gives the sink each
// asset that may have changed. A clean build runs the same code, with every file new.

import { isError } from "../../diagnostics/diagnostic.js";
import { holdsInvalid } from "../../schema/path-diagnostic.js";
import type { KindUpdate, UpdateContext, UpdatePlan } from "../asset-kind.js";
import type { Catalog } from "../catalog.js";
import { EMPTY, type RecordEntry } from "../catalog-entries.js";
import { inherit, type ResolvedRecord } from "../inherit/resolver.js";
import type { DeclaredType, Source } from "../setup.js";
import { readSource } from "../sources/read-source.js";
import { keyOfFile } from "../sources/record-keys.js";
import { importerOf } from "../sources/source-of-file.js";
import { ChangedKeys } from "./changed-keys.js";
import { changedMeanings } from "./changed-meanings.js";
import { type Evaluation, evaluate, evaluateInFull, NO_ASSET } from "./evaluate.js";
import { entryOf } from "./file-entry.js";
import { areLinksQuiet, mayMeanAnotherKey } from "./link-rules.js";
import { recordsToRecheck } from "./rechecks.js";

interface QueuedFile {
  readonly source: Source;
  readonly file: string;
  readonly reason: string;
  isRead: boolean;
}

/** How many parents' files are read ahead of their turn, recursively. A longer chain waits, to spare the call stack. */
const MAX_EARLY_DEPTH = 32;

export class TypeUpdate implements KindUpdate {
  /** The files to read, each with the reason. */
  private readonly queue: QueuedFile[] = [];
  private readonly changedKeys: ChangedKeys;
  /** True if a record that was not read has a reference that now means another key. */
  private hasChangedMeanings = false;
  /** The records to evaluate once all files are read, each with the reason. */
  private readonly pending = new Map<RecordEntry, string>();
  /** The records that this update evaluated and whose links are still to be checked. */
  private readonly withUncheckedLinks: RecordEntry[] = [];
  /** The records that this update evaluated, and in which a text may come to name a key that is read later. */
  private readonly withOpenNames: RecordEntry[] = [];
  /** True if the catalog had records before this update. */
  private hadRecords = false;
  private queuedByKey: Map<string | undefined, QueuedFile> | undefined;

  constructor(
    private readonly type: DeclaredType,
    private readonly catalog: Catalog,
    private readonly context: UpdateContext,
    plan: UpdatePlan,
  ) {
    this.changedKeys = new ChangedKeys(type, catalog);
    this.dropStale(plan.listed, plan.resetReason);
  }

  get filesToRead(): string[] {
    return this.queue.map(({ file }) => file);
  }

  read(onFileRead: () => void): void {
    for (const queued of this.queue) {
      this.readFile(queued);
      onFileRead();
    }
    this.context.assets.resolverOf(this.type.name).endLoan();
  }

  /**
   * Drops the entries of changed and deleted files, and queues the changed and new files. `listed` has each source's
   * files, unless no folder has changed. `newReason` says why a file is not in the catalog.
   */
  private dropStale(listed: readonly (readonly string[])[] | undefined, newReason: string | undefined): void {
    const { catalog, context, queue } = this;
    this.hadRecords = !catalog.records().next().done;
    for (const source of this.type.sources) {
      const entries = catalog.filesOf(source.index);
      const files = listed && new Set(listed[source.index]);
      const stale = [...context.changes].flatMap((file) => entries.get(file) ?? []);
      for (const file of files ?? [])
        if (!entries.has(file)) queue.push({ source, file, reason: newReason ?? `${file} is new`, isRead: false });
      if (files)
        for (const entry of entries.values())
          if (!files.has(entry.file)) this.changedKeys.drop(entry, `${entry.file} is gone`);
      for (const entry of stale) {
        if (!entries.has(entry.file)) continue;
        this.changedKeys.drop(entry, `${entry.file} changed`);
        queue.push({ source, file: entry.file, reason: `${entry.file} changed`, isRead: false });
      }
    }
  }

  /** Reads a file into the catalog. A record whose ancestors are known is evaluated at once, to save memory. */
  private readFile(queued: QueuedFile, depth = 0): void {
    const { assets, recorder, sink } = this.context;
    const { type, catalog } = this;
    const { source, file: path, reason } = queued;
    if (queued.isRead) {
      recorder.skipReadAhead(path);
      return;
    }
    queued.isRead = true;
    const file = readSource(source, path, recorder);
    const entry = entryOf(source, path, file);
    catalog.add(entry);

    const resolver = assets.resolverOf(type.name);
    const isNeeded = (record: RecordEntry) => record.isAbstract || catalog.names.mayHaveChildren(record);
    if (entry.records.some(isNeeded)) resolver.keep(entry, file);
    else resolver.keepBriefly(entry, file);

    for (const record of entry.records) {
      const isShared = catalog.recordsWithKey(record.key).length + catalog.replacedWithKey(record.key).length > 1;
      if (isShared) for (const each of [resolver, assets.resolverOf(type.name, true)]) each.forgetResolved();
      // Children that this update has read are already pending, but an older child may have been missing this parent.
      if (isShared || (this.hadRecords && catalog.names.mayHaveChildren(record)))
        this.changedKeys.add(record.key, reason);
      // The second record with an alias reports it, and this record may have made another the second.
      if (this.sharesAlias(record)) this.changedKeys.add(record.key, reason);
      // An external record is evaluated only if the project patches it, and then its key is shared.
      if (source.options.external && !isShared) continue;
      const written = file.records[record.index];
      const parents = record.parents.length === 0 ? EMPTY : record.parents.map((key) => this.resolveParent(key, depth));
      const isReady = written && !isShared && !parents.includes(undefined as never);
      // Locating a diagnostic needs the file. Reading a parent's file may have taken its place.
      resolver.lend(entry, file);
      // The resolver keeps its result, so a record that children will need is merged only once.
      const kept = isReady && parents.length > 0 && isNeeded(record) ? resolver.resolveEarly(record.key) : undefined;
      const evaluation = isReady
        ? evaluate(assets, type, record, kept ?? inherit(written, parents as ResolvedRecord[]))
        : undefined;
      // A value that the sink refuses needs `evaluateInFull`, which would miss the keys of files that are still unread.
      if (evaluation && !sink.put(type.name, record.key, evaluation.value, reason)) {
        this.store(record, evaluation);
      } else {
        this.pending.set(record, reason);
        resolver.keep(entry, file);
      }
    }
  }

  /** Resolves a parent if that is possible yet. Its file is read out of turn if the key tells which file it is. */
  private resolveParent(key: string, depth: number): ResolvedRecord | undefined {
    const { catalog } = this;
    const resolver = this.context.assets.resolverOf(this.type.name);
    if (depth >= MAX_EARLY_DEPTH) return undefined;
    if (!catalog.get(key)) {
      this.queuedByKey ??= new Map(this.queue.map((each) => [keyOfFile(each.source, each.file), each]));
      const queued = this.queuedByKey.get(key);
      if (queued && !queued.isRead) this.readFile(queued, depth + 1);
    }
    return resolver.resolveEarly(key);
  }

  private notePluginReads(): void {
    const plugins = new Set<Source["transform"] | ReturnType<typeof importerOf>>();
    for (const { source, file } of this.queue) plugins.add(source.transform).add(importerOf(source, file));
    for (const plugin of plugins) for (const path of plugin?.reads.keys() ?? []) this.catalog.reads.add(path);
  }

  /** Evaluates the records that had to wait for all files, and those that depend on something that changed. */
  finish(): void {
    this.notePluginReads();
    this.markUsersOfChangedScripts();
    for (const record of recordsToRecheck(this.catalog, this.context))
      this.markPending(record, "what it names has changed");
    this.markChangedMeanings();
    this.changedKeys.follow(
      (record, reason) => this.markPending(record, reason),
      (key, reason) => this.context.sink.put(this.type.name, key, undefined, reason),
    );
    for (const [record, reason] of this.pending) this.finishRecord(record, reason);
  }

  /** Marks the records that set variables of a script whose variables have changed. */
  private markUsersOfChangedScripts(): void {
    const { changedScripts, assets } = this.context;
    if (changedScripts.size === 0 || !this.hadRecords || !this.type.schema?.setsVariables) return;
    for (const record of this.catalog.records()) {
      // A target's catalog lacks the references in what the target leaves out, so there every record is marked.
      const named = record.references.find(([key]) => changedScripts.has(key))?.[0];
      const script = named ?? (assets.setup.target && "a script");
      if (script !== undefined) this.markPending(record, `the variables of ${script} changed`);
    }
  }

  /**
   * Marks the records with a reference that now means something else. Those that this update evaluated are among them,
   * since they went to the sink before all keys were known.
   */
  private markChangedMeanings(): void {
    const candidates = this.withinReach(this.catalog.withInexactReferences, this.withOpenNames);
    for (const [record, text] of changedMeanings(this.catalog, candidates, this.context.assets.catalogs)) {
      this.markPending(record, `what ${text} means has changed`);
      this.hasChangedMeanings = true;
    }
  }

  get hasChangedValues(): boolean {
    return this.queue.length + this.changedKeys.size > 0 || this.hasChangedMeanings;
  }

  /** Returns the records that this update may have affected, given `all` of some sort and those that it `evaluated`. */
  private withinReach(all: Iterable<RecordEntry>, evaluated: readonly RecordEntry[]): Iterable<RecordEntry> {
    const { reach } = this.context;
    return reach.isEverywhere ? [...all] : new Set([...evaluated, ...reach.usersIn(this.catalog)]);
  }

  checkLinks(): void {
    const { assets } = this.context;
    const { withUncheckedLinks } = this;
    const records = this.hadRecords
      ? this.withinReach(this.catalog.records(), withUncheckedLinks)
      : [...withUncheckedLinks];
    for (const record of records) {
      if (record.needsRecheck) continue;
      const isQuiet = areLinksQuiet(assets, this.type, record, this.catalog.packageFileOf(record));
      if (!isQuiet || mayMeanAnotherKey(assets, this.type, record)) this.checkAgain(record);
    }
    for (const record of this.withinReach(this.catalog.withMissingTargets, this.withOpenNames)) {
      if (record.missingTargets && assets.links.hasAny(record.missingTargets)) this.checkAgain(record);
    }
  }

  /** Evaluates a record whose link broke or found a target. If the link now means another key, the value changes. */
  private checkAgain(record: RecordEntry): void {
    const evaluation = evaluateInFull(this.context.assets, this.type, record);
    // An earlier error may be the encoder's, which only the sink can give again.
    if (!evaluation.inexactReferences && !record.diagnostics.some(isError)) {
      this.catalog.setResult(record, evaluation);
      return;
    }
    if (evaluation.inexactReferences) this.hasChangedMeanings = true;
    this.deliver(record, evaluation, "what it names has changed", this.catalog.get(record.key) === record);
  }

  private sharesAlias({ alias }: RecordEntry): boolean {
    return this.catalog.names.withAlias(alias).length > 1;
  }

  private markPending(record: RecordEntry, reason: string): void {
    if (!this.pending.has(record)) this.pending.set(record, reason);
  }

  private finishRecord(record: RecordEntry, reason: string): void {
    const { assets } = this.context;
    const { type, catalog } = this;
    if (catalog.external?.has(record) && (catalog.isExternal(record.key) || catalog.get(record.key) !== record)) {
      catalog.setResult(record, NO_ASSET);
      return;
    }
    const isShared = this.catalog.recordsWithKey(record.key).length > 1 || this.sharesAlias(record);
    const evaluation = isShared
      ? undefined
      : evaluate(assets, type, record, assets.resolverOf(type.name).resolve(record));
    this.deliver(
      record,
      evaluation ?? evaluateInFull(assets, type, record),
      reason,
      this.catalog.get(record.key) === record,
    );
  }

  /** Stores a record's result and, if it is the first record with its key, gives its value to the sink. */
  private deliver(record: RecordEntry, evaluation: Evaluation, reason: string, isFirstWithKey: boolean): void {
    const { assets, sink } = this.context;
    const { name } = this.type;
    const encoderError = isFirstWithKey ? sink.put(name, record.key, evaluation.value, reason) : undefined;
    // An `INVALID` value comes from an error that is already reported, perhaps at a parent.
    const isNewError = encoderError && !holdsInvalid(evaluation.value);
    this.store(record, isNewError ? evaluateInFull(assets, this.type, record, [encoderError]) : evaluation);
  }

  private store(record: RecordEntry, evaluation: Evaluation): void {
    this.catalog.setResult(record, evaluation);
    if (record.references.length + record.files.length > 0) this.withUncheckedLinks.push(record);
    if (record.inexactReferences || record.missingTargets) this.withOpenNames.push(record);
  }
}
