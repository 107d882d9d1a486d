// A `WrittenRecord` is one record as a text editor has it. Its parts are worked out when they are asked for, since a
// question is about one record and a file may have thousands.
import type { WrittenValue } from "../../../formats/document.js";
import type { Catalog } from "../../../repo/catalog.js";
import type { RecordEntry } from "../../../repo/catalog-entries.js";
import { type ResolvedRecord, withKeyKept } from "../../../repo/inherit/resolver.js";
import { SourcePlugins } from "../../../repo/plugins/source-plugins.js";
import type { Project } from "../../../repo/project.js";
import type { Source } from "../../../repo/setup.js";
import { type Directives, takeDirectives } from "../../../repo/sources/directives.js";
import type { SelectedRecord } from "../../../repo/sources/listed.js";
import type { SourceRecord } from "../../../repo/sources/read-source.js";
import { keyFieldOf } from "../../../repo/sources/record-keys.js";
import { RecordReader } from "../../../repo/sources/record-reader.js";
import { oncePer } from "../../../runtime/format/data/once-per.js";
import { SourceMap } from "../../../schema/bind/source-map.js";
import type { AssetEntry } from "../../find.js";
import { type Ancestry, BoundText } from "./bound-text.js";
import { bindVariables } from "./variables.js";

/** Each parent in a broken file takes a few frames of the stack, so a longer chain of them gives no values. */
const MAX_OWN_ANCESTORS = 100;

function ignore(): void {}

export class WrittenRecord {
  /** The source map of `read`. */
  readonly sourceMap = new SourceMap();
  private readonly cached: { traced?: WrittenValue; read?: SourceRecord | null; bound?: BoundText | null } = {};

  /** `siblings` are all the records that the source takes from the file. */
  constructor(
    readonly project: Project,
    readonly source: Source,
    readonly selected: SelectedRecord,
    readonly siblings: readonly WrittenRecord[],
  ) {}

  get catalog(): Catalog {
    return this.project.catalogs.get(this.source.type.name) as Catalog;
  }

  get file(): string {
    return this.selected.node.source.file;
  }

  /** The record as its source's transform leaves it, or as it is written if the transform fails or drops it. */
  get traced(): WrittenValue {
    const { source, selected, file } = this;
    this.cached.traced ??=
      (source.transform &&
        new SourcePlugins(source, file, selected.node.source, this.project.recorder, ignore).transform(
          source.transform,
          selected,
        )) ??
      selected;
    return this.cached.traced;
  }

  get directives(): Directives {
    return takeDirectives(this.traced.node, this.source, ignore);
  }

  /** The record as a build reads it, which is undefined while it has no key. */
  get read(): SourceRecord | undefined {
    const { cached } = this;
    if (cached.read === undefined)
      cached.read = new RecordReader(this.source, this.file, false, ignore, this.sourceMap).read(this.traced) ?? null;
    return cached.read ?? undefined;
  }

  get keyField(): string | undefined {
    return keyFieldOf(this.source, this.traced.node)?.name;
  }

  /** The record's entry in its catalog, which it lacks while the file has a syntax error. */
  get entry(): RecordEntry | undefined {
    const { catalog, read, source, file } = this;
    const withKey = read ? [...catalog.recordsWithKey(read.key), ...catalog.replacedWithKey(read.key)] : [];
    return withKey.find(({ owner }) => owner.source === source.index && owner.file === file);
  }

  /** The asset or template that the record is, or that it patches. */
  get asset(): AssetEntry | undefined {
    const { entry, source } = this;
    return entry && { type: source.type.name, entry: source.options.overlay ? this.catalog.baseOf(entry) : entry };
  }

  /** True if the catalog lacks the file's records, so that only `siblings` has them. */
  get isUncatalogued(): boolean {
    const owner = this.catalog.files[this.source.index]?.get(this.file);
    return !!owner?.hidesKeys && owner.records.length === 0;
  }

  /** This is undefined while the type's schema has errors. */
  get bound(): BoundText | undefined {
    return this.bind(0);
  }

  private bind(depth: number): BoundText | undefined {
    const { cached, source } = this;
    const { schema } = source.type;
    if (cached.bound === undefined && schema && depth < MAX_OWN_ANCESTORS) {
      // A cycle of parents comes back to this null, and ends there.
      cached.bound = null;
      const { node } = this.directives;
      cached.bound = new BoundText(node, schema, source.binding, this.ancestry(depth), this.keyField);
      if (schema.setsVariables) bindVariables(this.project, cached.bound);
    }
    return cached.bound ?? undefined;
  }

  private ancestry(depth: number): Ancestry {
    const { parents, isAbstract } = this.directives;
    const resolver = this.project.assets.resolverOf(this.source.type.name);
    const patched = this.patched();
    const found = parents.map(({ key }) => {
      const entry = this.catalog.names.parent(key);
      if (entry) return resolver.resolve(entry);
      return this.isUncatalogued
        ? byName(this.siblings)
            .get(key)
            ?.bind(depth + 1)?.resolved
        : undefined;
    });
    const known = patched ? [patched] : found.filter((parent) => !!parent);
    return { parents: known, isOpen: isAbstract || known.length < found.length };
  }

  /** Returns the asset that the record patches, if the record is a layer. */
  private patched(): ResolvedRecord | undefined {
    const { source, catalog } = this;
    const base = source.options.overlay && this.read && catalog.get(this.read.key);
    if (!base || base.owner.source >= source.index) return undefined;
    const resolver = this.project.assets.resolverOf(source.type.name);
    const { entry } = this;
    const before = entry ? resolver.beforeLayer(entry) : resolver.resolve(base);
    return before ? withKeyKept(before) : undefined;
  }
}

/** Maps the names by which children may extend these records. An alias comes before a key. */
const byName = oncePer(
  (records: readonly WrittenRecord[]) =>
    new Map([
      ...records.map((record) => [record.read?.key, record] as const),
      ...records.map((record) => [record.read?.alias?.key, record] as const),
    ]),
);
