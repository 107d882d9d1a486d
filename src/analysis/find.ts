// These functions find a type or a record by the name that a person typed. An unknown name throws a `Failure` that
// suggests a similar one.
import { Failure } from "../diagnostics/failure.js";
import { quote } from "../diagnostics/phrases.js";
import type { Catalog } from "../repo/catalog.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { suggest } from "../runtime/format/data/nearest.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";

/** An asset or a template: the name of its type, and its entry in that type's catalog. */
export interface AssetEntry {
  readonly type: string;
  readonly entry: RecordEntry;
}

export function unknownType(type: string, known: readonly string[]): Failure {
  return new Failure(`bake.json has no type called ${quote(type)}${suggest(type, known)}`);
}

export function findCatalog({ catalogs }: Project, type: string): Catalog {
  const catalog = catalogs.get(type);
  if (!catalog) throw unknownType(type, [...catalogs.keys()]);
  return catalog;
}

/** Splits `Type:key`, and throws if the key is missing. */
export function splitWholeAddress(address: string): { type: string; key: string } {
  const { type, key } = splitAddress(address);
  if (key === undefined) throw new Failure(`an asset is written Type:key, and ${quote(address)} has no colon`);
  return { type, key };
}

export function findRecord(project: Project, address: string): AssetEntry {
  const { type, key } = splitWholeAddress(address);
  const catalog = findCatalog(project, type);
  const entry = catalog.names.addressed(key);
  if (!entry) throw new Failure(`no ${type} is called ${quote(key)}${suggest(key, [...catalog.keys()])}`);
  return { type, entry };
}

/** Returns the assets and templates of one type or of all types. Those of each type are sorted by key. */
export function recordsOf(project: Project, only?: string, withExternal = false): AssetEntry[] {
  return (only === undefined ? [...project.setup.kinds.keys()] : [only]).flatMap((type) => {
    const catalog = findCatalog(project, type);
    const keys = [...catalog.keys()].filter((key) => withExternal || !catalog.isExternal(key));
    return keys.sort(compareUtf8).map((key) => ({ type, entry: catalog.get(key) as RecordEntry }));
  });
}

export function addressOf({ type, entry }: AssetEntry): string {
  return `${type}:${entry.key}`;
}
