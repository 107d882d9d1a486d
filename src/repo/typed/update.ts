// Brings the catalogs up to date with the files, and hands on each asset that may have changed. A build from nothing
// is the same walk, with every file new.

import { holdsInvalid } from "../../schema/path-diagnostic.js";
import type { KindUpdate, UpdateContext, UpdatePlan } from "../asset-kind.js";
import { addRecord, type Catalog, type FileEntry, NOTHING, type RecordEntry } from "../catalog.js";
import { inherit, type Resolved } from "../inherit/lineage.js";
import type { DeclaredType, Source } from "../setup.js";
import { importerOf, keyOfFile, readSource, type SourceFile } from "../sources/read-source.js";
import { type Evaluation, evaluate, evaluateWithPositions } from "./evaluate.js";

interface Unread {
  readonly source: Source;
  readonly file: string;
  readonly reason: string;
  isRead: boolean;
}

/** Past this, a chain of parents waits until all files are read, and the stack is spared. */
const DEEPEST_EARLY = 32;

export class TypeUpdate implements KindUpdate {
  /** The files to read, each with the reason. */
  private readonly unread: Unread[] = [];
  /** The keys whose change may matter to records that were not read, each with the reason. */
  private readonly touched = new Map<string, string>();
  private readonly hadAsset = new Set<string>();
  private readonly pending = new Map<RecordEntry, string>();
  private readonly linking: RecordEntry[] = [];
  /** The catalog had records before this update. */
  private hasOlder = false;
  private unreadByKey: Map<string | undefined, Unread> | undefined;

  constructor(
    private readonly type: DeclaredType,
    private readonly catalog: Catalog,
    private readonly context: UpdateContext,
    plan: UpdatePlan,
  ) {
    this.dropStale(plan.listed, plan.resetReason);
  }

  get filesToRead(): string[] {
    return this.unread.map(({ file }) => file);
  }

  read(onFileRead: () => void): void {
    for (const unread of this.unread) {
      this.readFile(unread);
      onFileRead();
    }
  }

  /** `listed` has each source's files, unless no folder has changed. `newReason` is why a file is not in the catalog. */
  private dropStale(listed: readonly (readonly string[])[] | undefined, newReason: string | undefined): void {
    const { catalog, context, unread } = this;
    this.hasOlder = !catalog.records().next().done;
    for (const source of this.type.sources) {
      const entries = catalog.filesOf(source.index);
      const files = listed && new Set(listed[source.index]);
      const stale = [...context.changes].flatMap((file) => entries.get(file) ?? []);
      for (const file of files ?? [])
        if (!entries.has(file)) unread.push({ source, file, reason: newReason ?? `${file} is new`, isRead: false });
      if (files)
        for (const entry of entries.values()) if (!files.has(entry.file)) this.drop(entry, `${entry.file} is gone`);
      for (const entry of stale) {
        if (!entries.has(entry.file)) continue;
        this.drop(entry, `${entry.file} changed`);
        unread.push({ source, file: entry.file, reason: `${entry.file} changed`, isRead: false });
      }
    }
  }

  /** A record is finished at once if its ancestors are known, so that it need not be kept. */
  private readFile(unread: Unread, depth = 0): void {
    const { assets, recorder } = this.context;
    const { type, catalog } = this;
    const { source, file: path, reason } = unread;
    if (unread.isRead) {
      recorder.skipReadAhead(path);
      return;
    }
    unread.isRead = true;
    let file = readSource(source, path, recorder);
    const isLocated = file.diagnostics.length > 0;
    if (isLocated) file = readSource(source, path, recorder, assets.sourceMap);
    const entry = entryOf(source, path, file);
    catalog.add(entry);

    const lineage = assets.lineage(type.name, isLocated);
    const isNeeded = (record: RecordEntry) => record.isAbstract || catalog.childrenOf(record.key) !== NOTHING;
    if (isLocated || entry.records.some(isNeeded)) lineage.keep(entry, file);

    for (const record of entry.records) {
      const isShared = catalog.claimsOf(record.key).length > 1;
      if (isShared) assets.lineage(type.name).forgetResolved();
      // Children that this update has read are pending already, but older ones may have lacked it.
      if (isShared || (this.hasOlder && catalog.childrenOf(record.key) !== NOTHING))
        this.touched.set(record.key, reason);
      const written = file.records[record.index];
      const parents = record.parents.length === 0 ? NOTHING : record.parents.map((key) => this.parent(key, depth));
      const isReady = written && !isLocated && !isShared && !parents.includes(undefined as never);
      const outcome = isReady ? evaluate(assets, type, record, inherit(written, parents as Resolved[])) : undefined;
      if (outcome) {
        this.deliver(record, outcome, reason, true);
      } else {
        this.pending.set(record, reason);
        lineage.keep(entry, file);
      }
    }
  }

  /** Reads the parent's file out of turn, if its name says which that is. */
  private parent(key: string, depth: number): Resolved | undefined {
    const { catalog } = this;
    const lineage = this.context.assets.lineage(this.type.name);
    if (depth >= DEEPEST_EARLY) return undefined;
    if (!catalog.get(key)) {
      this.unreadByKey ??= new Map(this.unread.map((each) => [keyOfFile(each.source, each.file), each]));
      const unread = this.unreadByKey.get(key);
      if (unread && !unread.isRead) this.readFile(unread, depth + 1);
    }
    return lineage.resolveEarly(key);
  }

  private notePluginReads(): void {
    const plugins = new Set<Source["transform"] | ReturnType<typeof importerOf>>();
    for (const { source, file } of this.unread) plugins.add(source.transform).add(importerOf(source, file));
    for (const plugin of plugins) for (const path of plugin?.reads.keys() ?? []) this.catalog.reads.add(path);
  }

  /** Once every type's files are read: finishes what inherits from, or shares a key with, something that changed. */
  finish(): void {
    this.notePluginReads();
    this.markUsersOfChangedScripts();
    for (const entry of this.catalog.entriesWithDiagnostics)
      if ("key" in entry && entry.isVolatile) this.markPending(entry, "what it names has changed");
    this.followChangedKeys();
    for (const [record, reason] of this.pending) this.finishRecord(record, reason);
  }

  /** Marks the records that set variables of a script whose variables have changed. */
  private markUsersOfChangedScripts(): void {
    const { redeclared, assets } = this.context;
    if (redeclared.size === 0 || !this.hasOlder || !this.type.schema?.setsVariables) return;
    for (const record of this.catalog.records()) {
      // A target's catalog lacks the references in what the target leaves out, so there every record is marked.
      const named = record.references.find(([key]) => redeclared.has(key))?.[0];
      const script = named ?? (assets.setup.target && "a script");
      if (script !== undefined) this.markPending(record, `the variables of ${script} changed`);
    }
  }

  /** Removes the asset of each changed key that is gone, and marks the records that share or inherit from such a key. */
  private followChangedKeys(): void {
    const { catalog, touched } = this;
    const hasOverlays = this.type.sources.some(({ options }) => options.overlay);
    // A descendant names the ancestor that changed, and not each one between.
    const descendants = new Set<string>();
    for (const [key, reason] of touched) {
      const claims = catalog.claimsOf(key);
      if (claims.length === 0) this.context.sink.put(this.type.name, key, undefined, reason);
      // One that is left alone may have lost its overlay, or what it patched.
      if (claims.length > 1 || hasOverlays) for (const claim of claims) this.markPending(claim, reason);
      for (const child of catalog.childrenOf(key)) {
        const inherited = descendants.has(key) ? reason : `it inherits from ${key}, and ${reason}`;
        this.markPending(child, inherited);
        if (touched.has(child.key)) continue;
        touched.set(child.key, inherited);
        descendants.add(child.key);
      }
    }
  }

  get hasChangedValues(): boolean {
    return this.unread.length + this.touched.size > 0;
  }

  get mayBreakLinks(): boolean {
    // A key that moves to another file may move to another package, and a new one may capture a reference.
    const { packages, target } = this.context.assets.setup;
    if ((packages.areDeclared || target) && this.hasChangedValues) return true;
    for (const key of this.hadAsset) if (this.catalog.get(key)?.isAbstract !== false) return true;
    return false;
  }

  checkLinks(everywhere: boolean): void {
    const { assets } = this.context;
    for (const record of everywhere && this.hasOlder ? this.catalog.records() : this.linking) {
      if (!record.isVolatile && !assets.links.areSound(record, record.owner.file))
        this.catalog.setOutcome(record, evaluateWithPositions(assets, this.type, record));
    }
    for (const record of [...this.catalog.withOpenLinks]) {
      if (record.passedOver && assets.links.hasAny(record.passedOver))
        this.catalog.setOutcome(record, evaluateWithPositions(assets, this.type, record));
    }
  }

  private markPending(record: RecordEntry, reason: string): void {
    if (!this.pending.has(record)) this.pending.set(record, reason);
  }

  private drop(entry: FileEntry, reason: string): void {
    for (const { key } of entry.records) {
      this.touched.set(key, reason);
      if (this.catalog.get(key)?.isAbstract === false) this.hadAsset.add(key);
    }
    this.catalog.remove(entry);
  }

  private finishRecord(record: RecordEntry, reason: string): void {
    const { assets } = this.context;
    const { type } = this;
    const isSuspect = record.owner.diagnostics.length > 0 || this.catalog.claimsOf(record.key).length > 1;
    const outcome = isSuspect ? undefined : evaluate(assets, type, record, assets.lineage(type.name).resolve(record));
    this.deliver(
      record,
      outcome ?? evaluateWithPositions(assets, type, record),
      reason,
      this.catalog.get(record.key) === record,
    );
  }

  private deliver(record: RecordEntry, outcome: Evaluation, reason: string, standsForKey: boolean): void {
    const { assets, sink } = this.context;
    const { name } = this.type;
    const misfit = standsForKey ? sink.put(name, record.key, outcome.value, reason) : undefined;
    // A parent's error is reported at the parent.
    const isOwnFault = misfit && !holdsInvalid(outcome.value);
    this.catalog.setOutcome(record, isOwnFault ? evaluateWithPositions(assets, this.type, record, [misfit]) : outcome);
    if (record.references.length + record.files.length > 0) this.linking.push(record);
  }
}

function entryOf(source: Source, path: string, { records, diagnostics, hidesKeys }: SourceFile): FileEntry {
  // A file that cannot be read still holds the key that its name gives.
  const named = !hidesKeys || source.options.where ? undefined : keyOfFile(source, path);
  const written = named === undefined ? records : [{ key: named, isAbstract: false, parents: NOTHING }];
  const entry: FileEntry = {
    source: source.index,
    file: path,
    records: [],
    diagnostics: diagnostics.length > 0 ? diagnostics : NOTHING,
    hidesKeys: hidesKeys && named === undefined,
  };
  for (const { key, isAbstract, parents } of written)
    addRecord(entry, key, isAbstract, parents.length > 0 ? parents.map((parent) => parent.key) : NOTHING);
  return entry;
}
