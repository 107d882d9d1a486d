// The names among which a misspelt reference or parent finds its suggestion. They are indexed for that search, so an
// edit updates them by the names that it touched, and does not list them all again.
import { setName } from "../runtime/format/data/name-index.js";
import type { Catalog } from "./catalog.js";

/** When more names than this have been touched, as by a switch of branch, listing them all again is faster. */
const MAX_TOUCHED = 20_000;

export class NameLists {
  private readonly lists = new Map<boolean, Set<string>>();
  private readonly touched = new Set<string>();

  constructor(private readonly catalog: Catalog) {}

  /** Call this while the key's records are in the catalog: after one is added, and before one is removed. */
  touch(key: string): void {
    const { catalog, touched } = this;
    if (this.lists.size === 0) return;
    touched.add(key);
    // A record that takes or gives up an alias changes the name by which the others with that alias are extended.
    for (const { alias } of catalog.allWithKey(key)) {
      if (alias !== undefined) touched.add(alias);
      for (const other of catalog.names.withAlias(alias)) touched.add(other.key);
    }
  }

  of(ofParents: boolean): ReadonlySet<string> {
    const { catalog, lists, touched } = this;
    if (touched.size > MAX_TOUCHED) lists.clear();
    for (const [isOfParents, list] of lists)
      for (const name of touched) setName(list, name, this.has(isOfParents, name));
    touched.clear();
    const nameOf = (key: string) => this.nameOf(ofParents, key) ?? [];
    const list = lists.get(ofParents) ?? new Set([...catalog.keys()].flatMap(nameOf));
    lists.set(ofParents, list);
    return list;
  }

  private has(ofParents: boolean, name: string): boolean {
    const keys = [name, this.catalog.names.aliased(name)?.key ?? name];
    return keys.some((key) => this.nameOf(ofParents, key) === name);
  }

  private nameOf(ofParents: boolean, key: string): string | undefined {
    const record = this.catalog.get(key);
    if (ofParents) return record && this.catalog.names.nameAsParent(record);
    return record?.isAbstract === false ? key : undefined;
  }
}
