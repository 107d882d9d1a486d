// Resolves a record by merging it over its parents and then applying its layers. A layer is a record in an `overlay`
// source that patches an earlier source's record with the same key. Each file is read when first needed, and each
// record is resolved once.

import { type Diagnostic, error, isError, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Recorder } from "../../files/recorder.js";
import type { SourceMap } from "../../schema/bind/source-map.js";
import type { Catalog } from "../catalog.js";
import { EMPTY, type FileEntry, type RecordEntry } from "../catalog-entries.js";
import type { DeclaredType, Source } from "../setup.js";
import { bindWithPositions, readSource, type SourceFile, type SourceRecord } from "../sources/read-source.js";
import type { Target } from "../target.js";
import { CycleFinder } from "./cycles.js";
import { Merger, type StepListener } from "./merge.js";
import { RecentFiles } from "./recent-files.js";

export interface ResolvedRecord {
  readonly record: SourceRecord;
  readonly value: unknown;
  readonly hasLongNumbers: boolean;
  /** True if the record is a template with operators that have no value to act on yet. */
  readonly hasWaitingPatches: boolean;
  /** True if the record or an ancestor has a layer in a package that the target leaves out. */
  readonly hasLeftOutLayers: boolean;
  /** The name of an ancestor that is only in the type's `externalKeys`, if there is one. */
  readonly externalAncestor?: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** The most ancestors that `resolveEarly` visits. Every descendant repeats the search, so it must be bounded. */
const MAX_EARLY_ANCESTORS = 64;

export class InheritanceResolver {
  readonly cycles: CycleFinder;
  private readonly files = new Map<FileEntry, SourceFile>();
  private lent: { readonly entry: FileEntry; readonly file: SourceFile } | undefined;
  private recordsWithPositions = new Map<RecordEntry, SourceRecord | undefined>();
  /** This is made when a file first has to be read again, so that a type whose parents are all marked holds none. */
  private recent: RecentFiles | undefined;
  private readonly hasAliases: boolean;
  private skipsLeftOutLayers = false;
  private targetResolver: InheritanceResolver | undefined;
  /** The result for each record. Null means that it or an ancestor is unreadable, unknown or in a cycle. */
  private readonly resolved = new Map<RecordEntry, ResolvedRecord | null>();

  /**
   * With a `sourceMap`, the resolver records where every value was written. It then takes its files from `plain`, which
   * is the type's resolver without one, and binds again only the records that it is asked for.
   */
  constructor(
    readonly type: DeclaredType,
    private readonly catalog: Catalog,
    private readonly recorder: Recorder,
    readonly sourceMap?: SourceMap,
    private readonly target?: Target,
    private readonly plain?: InheritanceResolver,
  ) {
    this.hasAliases = type.sources.some(({ options }) => options.alias !== undefined);
    this.cycles = new CycleFinder(catalog, (entry) => this.record(entry));
  }

  /** Returns a resolver of the same records that skips the layers which the target leaves out. */
  forTarget(): InheritanceResolver {
    if (!this.targetResolver) {
      this.targetResolver = new InheritanceResolver(
        this.type,
        this.catalog,
        this.recorder,
        this.sourceMap,
        this.target,
        this.plain ?? this,
      );
      this.targetResolver.recordsWithPositions = this.recordsWithPositions;
      this.targetResolver.skipsLeftOutLayers = true;
    }
    return this.targetResolver;
  }

  /** Stores a file that the caller has read, so that the resolver need not read it again. */
  keep(entry: FileEntry, file: SourceFile): void {
    this.files.set(entry, file);
  }

  /** Offers a file that the caller has read, and that a record which is read soon may turn out to need. */
  keepBriefly(entry: FileEntry, file: SourceFile): void {
    this.recent?.add(entry, file);
  }

  /** Like `keep`, but the file is held only until the next one is lent, or until `endLoan`. */
  lend(entry: FileEntry, file: SourceFile): void {
    if (this.lent?.entry !== entry) this.lent = { entry, file };
  }

  endLoan(): void {
    this.lent = undefined;
  }

  /** The file's records may have no true positions. Those that `record` returns have, if there is a `sourceMap`. */
  file(entry: FileEntry): SourceFile {
    if (this.plain) return this.plain.file(entry);
    let file = this.lent?.entry === entry ? this.lent.file : this.files.get(entry);
    if (!file) {
      this.recent ??= new RecentFiles();
      file = this.recent.get(entry) ?? readSource(this.type.sources[entry.source] as Source, entry.file, this.recorder);
      this.files.set(entry, file);
    }
    return file;
  }

  /** Returns undefined if the file is unreadable or has changed since it was indexed. The recorder notes a change. */
  record(entry: RecordEntry): SourceRecord | undefined {
    const { owner, index } = entry;
    const file = this.file(owner);
    const record = file.records[index];
    if (record?.key !== entry.key || record.parents.length !== entry.parents.length) return undefined;
    if (!this.sourceMap) return record;
    if (!this.recordsWithPositions.has(entry)) {
      const source = this.type.sources[owner.source] as Source;
      this.recordsWithPositions.set(entry, bindWithPositions(source, owner.file, file, index, this.sourceMap));
    }
    return this.recordsWithPositions.get(entry);
  }

  /**
   * Resolves a key while files are still being read. Returns undefined unless all its ancestors are known by their
   * exact keys, since a later file may have a better match for any other name.
   */
  resolveEarly(key: string): ResolvedRecord | undefined {
    // An alias comes before a key, so where records have aliases, not even an exact key is certain yet.
    const start = this.hasAliases ? undefined : this.catalog.get(key);
    const known = start && this.resolved.get(start);
    if (!start || known !== undefined) return known ?? undefined;
    const ancestors = new Set([start]);
    for (const { parents } of ancestors) {
      for (const parent of parents.map((each) => this.catalog.get(each))) {
        if (!parent || ancestors.size > MAX_EARLY_ANCESTORS) return undefined;
        if (!this.resolved.has(parent)) ancestors.add(parent);
      }
    }
    return this.resolve(start) ?? undefined;
  }

  /** Drops all results, which is needed when a second record turns up with a key that may have been resolved. */
  forgetResolved(): void {
    this.resolved.clear();
  }

  /** Resolves a record, ancestors first. A chain of parents may be too long for recursion, so this uses a stack. */
  resolve(start: RecordEntry): ResolvedRecord | null {
    const started = new Set<RecordEntry>();
    for (const stack = [start]; stack.length > 0; ) {
      const entry = stack.at(-1) as RecordEntry;
      if (this.resolved.has(entry)) {
        stack.pop();
      } else if (started.has(entry)) {
        const parents = this.neededParents(entry).map((parent) => parent && this.resolved.get(parent));
        const record = parents.every((parent) => !!parent) ? this.record(entry) : undefined;
        this.resolved.set(
          entry,
          record ? this.applyLayers(entry, this.inherit(record, parents as ResolvedRecord[])) : null,
        );
      } else {
        started.add(entry);
        for (const parent of this.neededParents(entry)) if (parent && !started.has(parent)) stack.push(parent);
      }
    }
    return this.resolved.get(start) ?? null;
  }

  /** Tells whether the record patches one of an earlier source. A second record in the same source is a duplicate. */
  isLayer(entry: RecordEntry): boolean {
    if (!this.type.sources[entry.owner.source]?.options.overlay) return false;
    const sameKey = this.catalog.stackOf(entry);
    const previous = sameKey[sameKey.indexOf(entry) - 1];
    return !!previous && previous.owner.source !== entry.owner.source;
  }

  /** Returns the layers that patch the record, in order. */
  layersOf(entry: RecordEntry): readonly RecordEntry[] {
    const sameKey = this.catalog.stackOf(entry);
    return sameKey.length > 1 && sameKey[0] === entry ? sameKey.filter((each) => this.isLayer(each)) : EMPTY;
  }

  layerErrors(layer: RecordEntry): Diagnostic[] {
    const record = this.record(layer);
    const changesKind = layer.isAbstract && !this.catalog.get(layer.key)?.isAbstract;
    if (record?.alias && layer.alias !== this.catalog.get(layer.key)?.alias)
      return [
        error("bad-operator", record.alias.node, `this patches ${quote(layer.key)}, so it cannot give it an alias`),
      ];
    if (!record || (layer.parents.length === 0 && !changesKind)) return [];
    const message = `this patches ${quote(layer.key)}, so it cannot ${changesKind ? "make it a template" : "give it parents"}`;
    return [error("bad-operator", record.parents[0]?.node ?? record.keyRange, message)];
  }

  /** Returns the asset as it is just before the given layer is applied. */
  beforeLayer(layer: RecordEntry): ResolvedRecord | null {
    const base = this.catalog.get(layer.key) as RecordEntry;
    const parents = this.neededParents(base).map((parent) => parent && this.resolve(parent));
    const record = parents.every((parent) => !!parent) ? this.record(base) : undefined;
    const resolved =
      record && this.applyLayers(base, inherit(record, parents as ResolvedRecord[], this.sourceMap), layer);
    return resolved ? withKeyKept(resolved) : null;
  }

  /** Returns the parents that give values, with undefined for each unknown one. An external key gives none. */
  private neededParents({ parents }: RecordEntry): (RecordEntry | undefined)[] {
    const { names } = this.catalog;
    return parents.filter((name) => !names.isExternalParent(name)).map((name) => names.parent(name));
  }

  /** Tells why an operator may have found no value, if an ancestor of the record is an external key. */
  private withExternalAncestor(resolved: ResolvedRecord, parents: readonly ResolvedRecord[]): ResolvedRecord {
    if (!this.type.keyRules) return resolved;
    const externalAncestor =
      resolved.record.parents.find(({ key }) => this.catalog.names.isExternalParent(key))?.key ??
      parents.find((parent) => parent.externalAncestor !== undefined)?.externalAncestor;
    if (externalAncestor === undefined) return resolved;
    const why = { message: `${quote(externalAncestor)} is only in "externalKeys", so it gives no values` };
    const diagnostics = resolved.diagnostics.map((each) =>
      each.code === "bad-operator" ? { ...each, notes: [...each.notes, why] } : each,
    );
    return { ...resolved, externalAncestor, diagnostics };
  }

  private inherit(record: SourceRecord, parents: readonly ResolvedRecord[]): ResolvedRecord {
    const resolved = this.withExternalAncestor(inherit(record, parents, this.sourceMap), parents);
    if (!this.skipsLeftOutLayers) return resolved;
    // A template or a left-out asset is checked only with all its layers, so its children report the errors that arise
    // without them.
    const inherited = parents.flatMap(({ diagnostics }) => diagnostics.filter(isError));
    return { ...resolved, diagnostics: [...new Set([...inherited, ...resolved.diagnostics])] };
  }

  private applyLayers(entry: RecordEntry, base: ResolvedRecord, until?: RecordEntry): ResolvedRecord | null {
    let resolved = base;
    for (const layer of this.layersOf(entry)) {
      if (layer === until) break;
      const isLeftOut = this.target?.hasFile(layer.owner.file) === false;
      if (isLeftOut && this.skipsLeftOutLayers) continue;
      const record = this.record(layer);
      if (!record) return null;
      const next = inherit({ ...record, isAbstract: entry.isAbstract }, [withKeyKept(resolved)], this.sourceMap);
      const hasLeftOutLayers = isLeftOut || next.hasLeftOutLayers;
      resolved = {
        ...next,
        record: base.record,
        hasLeftOutLayers,
        diagnostics: [...resolved.diagnostics, ...next.diagnostics],
      };
    }
    return resolved;
  }
}

/** A child does not inherit the key field, but a layer does. */
export function withKeyKept(resolved: ResolvedRecord): ResolvedRecord {
  return { ...resolved, record: { ...resolved.record, keyField: undefined } };
}

/** Merges a record over its resolved parents, of which the later ones win. */
export function inherit(
  record: SourceRecord,
  parents: readonly ResolvedRecord[],
  sourceMap?: SourceMap,
  onStep?: StepListener,
): ResolvedRecord {
  const { hasPatches, hasLongNumbers } = record;
  if (parents.length === 0 && !hasPatches) {
    return {
      record,
      value: record.value,
      hasLongNumbers,
      hasWaitingPatches: false,
      hasLeftOutLayers: false,
      diagnostics: EMPTY,
    };
  }
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const merger = new Merger(report, sourceMap, record.mergeShape, onStep);
  let value: unknown;
  for (const parent of parents) {
    value = merger.merge(value, merger.without(parent.value, parent.record.keyField), parent.hasWaitingPatches);
  }
  value = merger.merge(value, record.value, hasPatches);
  // An operator in an item that meets no inherited item is left waiting.
  const waits =
    merger.hasWaitingPatches || record.hasPatchesInLists || parents.some((parent) => parent.hasWaitingPatches);
  if (waits && !record.isAbstract) value = merger.runWaiting(value);
  return {
    record,
    value,
    hasLongNumbers: hasLongNumbers || merger.hasLongNumbers || parents.some((parent) => parent.hasLongNumbers),
    hasWaitingPatches: waits && record.isAbstract,
    hasLeftOutLayers: parents.some((parent) => parent.hasLeftOutLayers),
    diagnostics,
  };
}
