// Notes what one update does to a catalog. An edit takes all of a file's records out and mostly puts the same ones
// back, and then no other record needs to be looked at. `UpdateReach` joins the notes of all catalogs.
import type { Catalog } from "./catalog.js";
import type { FileEntry, RecordEntry } from "./catalog-entries.js";

export class CatalogChanges {
  /** True if a file has come or gone whose keys could not all be read, and that may so excuse a broken reference. */
  hasUnreadKeys = false;
  /** The records that each touched key had when the update began. */
  private readonly before = new Map<string, readonly RecordEntry[]>();

  constructor(private readonly catalog: Catalog) {}

  /** Call this before the file is added or removed. */
  note({ records, hidesKeys }: FileEntry): void {
    this.hasUnreadKeys ||= hidesKeys;
    for (const { key } of records) if (!this.before.has(key)) this.before.set(key, this.catalog.allWithKey(key));
  }

  /** Returns the keys that have come, gone, or changed in a way that a link to them could tell. */
  changedKeys(): string[] {
    const isSame = (a: RecordEntry, b: RecordEntry | undefined) =>
      a.owner.file === b?.owner.file &&
      a.owner.source === b.owner.source &&
      a.isAbstract === b.isAbstract &&
      a.alias === b.alias;
    return [...this.before].flatMap(([key, before]) => {
      const now = this.catalog.allWithKey(key);
      return now.length === before.length && before.every((record, i) => isSame(record, now[i])) ? [] : [key];
    });
  }
}

/** Tells which records an update may affect, besides those that it reads and their descendants. */
export class UpdateReach {
  private readonly changes: readonly CatalogChanges[];
  private keys: readonly string[] | undefined;

  /** `isEverywhere` is true if a folder, the setup or a linked file has changed, so that any link may have. */
  constructor(
    catalogs: Iterable<Catalog>,
    readonly isEverywhere: boolean,
  ) {
    this.changes = isEverywhere ? [] : Array.from(catalogs, (catalog) => catalog.noteChanges());
  }

  /** Whether any name may now be found, suggested or excused that was not before. Ask this once all files are read. */
  get hasChangedNames(): boolean {
    return this.changedKeys.length > 0 || this.changes.some(({ hasUnreadKeys }) => hasUnreadKeys);
  }

  /** Returns the records of a catalog that may name a changed key. Ask this once all files are read. */
  usersIn(catalog: Catalog): RecordEntry[] {
    return this.changedKeys.flatMap((key) => [...catalog.possibleUsersOf(key)]);
  }

  private get changedKeys(): readonly string[] {
    this.keys ??= this.changes.flatMap((each) => each.changedKeys());
    return this.keys;
  }
}
