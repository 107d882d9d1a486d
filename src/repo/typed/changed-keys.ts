// Keeps the keys that one update has changed, and finds the records that must be evaluated again because of them.
import type { Catalog } from "../catalog.js";
import { EMPTY, type FileEntry, type RecordEntry } from "../catalog-entries.js";
import type { DeclaredType } from "../setup.js";

export class ChangedKeys {
  /** The keys whose change may matter to records that were not read, each with the reason. */
  private readonly reasons = new Map<string, string>();
  /** The aliases of the records that this update dropped, by key. */
  private readonly droppedAliases = new Map<string, string[]>();

  constructor(
    private readonly type: DeclaredType,
    private readonly catalog: Catalog,
  ) {}

  get size(): number {
    return this.reasons.size;
  }

  add(key: string, reason: string): void {
    this.reasons.set(key, reason);
  }

  /** Takes a file out of the catalog, and notes its keys. */
  drop(entry: FileEntry, reason: string): void {
    for (const { key, alias } of entry.records) {
      if (alias !== undefined) this.droppedAliases.set(key, [...(this.droppedAliases.get(key) ?? EMPTY), alias]);
      this.reasons.set(key, reason);
    }
    this.catalog.remove(entry);
  }

  /** Marks the records that share or inherit from a changed key, and removes the assets that are no longer baked. */
  follow(mark: (record: RecordEntry, reason: string) => void, remove: (key: string, reason: string) => void): void {
    const { catalog, reasons } = this;
    const hasOverlays = this.type.sources.some(({ options }) => options.overlay);
    // A descendant's reason names the ancestor that changed, and not each one between them.
    const descendants = new Set<string>();
    for (const [key, reason] of reasons) {
      // A replaced record counts, since children may still name it by its alias.
      const sameKey = catalog.allWithKey(key);
      if (sameKey.length === 0 || catalog.isExternal(key)) remove(key, reason);
      // A record that now has the key to itself may have lost its layer, or the record that it patched.
      if (sameKey.length > 1 || hasOverlays || catalog.external) for (const record of sameKey) mark(record, reason);
      const aliases = [...sameKey.flatMap(({ alias }) => alias ?? []), ...(this.droppedAliases.get(key) ?? EMPTY)];
      for (const alias of aliases) for (const record of catalog.names.withAlias(alias)) mark(record, reason);
      for (const child of [key, ...aliases].flatMap((name) => [...catalog.names.childrenNaming(name)])) {
        const inherited = descendants.has(key) ? reason : `it inherits from ${key}, and ${reason}`;
        mark(child, inherited);
        if (reasons.has(child.key)) continue;
        reasons.set(child.key, inherited);
        descendants.add(child.key);
      }
    }
  }
}
