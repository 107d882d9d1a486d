// Finds the assets that a release keeps, by following references in data and scripts from the `roots` of its target.

import { type Diagnostic, error, type Hint } from "../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../diagnostics/phrases.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { nearestNames } from "../runtime/format/data/nearest.js";
import type { Catalog } from "./catalog.js";
import type { RecordEntry } from "./catalog-entries.js";
import type { Project } from "./project.js";

function rootsOf({ setup }: Project): readonly string[] | undefined {
  const release = setup.target?.options.release;
  return typeof release === "object" ? release.roots : undefined;
}

export function rootErrors(project: Project): Diagnostic[] {
  const { setup, catalogs, assets } = project;
  const { target } = setup;
  return (rootsOf(project) ?? []).flatMap((root, i) => {
    const { type, key } = splitAddress(root);
    const range = setup.file.rangeOf("targets", target?.name ?? "", "release", "roots", i);
    const rootError = (message: string, hint?: Hint) => error("unknown-reference", range, message, hint);
    if (!catalogs.has(type))
      return rootError(`no type is called ${quote(type)}`, didYouMean(type, nearestNames(type, catalogs.keys())[0]));
    const catalog = catalogs.get(type) as Catalog;
    const entry = key === undefined ? undefined : catalog.get(key);
    if (entry && catalog.isExternal(entry.key)) return rootError(`${root} is external, so no build has it`);
    const file = entry && catalog.packageFileOf(entry);
    if (file === undefined ? !target?.hasType(type) : !target?.has(type, file))
      return rootError(`this target does not get ${root}`);
    return (key !== undefined && assets.links.referenceError([key, type], range)) || [];
  });
}

/**
 * Returns the reachable records by type and key, or undefined if the build has no roots. A type that a root names is in
 * the result even if it has no assets.
 */
export function reachableRecords(project: Project): Map<string, Map<string, RecordEntry>> | undefined {
  const { catalogs, assets, setup } = project;
  const roots = rootsOf(project);
  if (!roots) return undefined;
  const found = new Map<string, Map<string, RecordEntry>>();
  const queue: RecordEntry[] = [];
  const reach = (type: string, keys: readonly string[]) => {
    const entries = found.get(type) ?? new Map<string, RecordEntry>();
    found.set(type, entries);
    const catalog = catalogs.get(type) as Catalog;
    for (const entry of keys.flatMap((key) => (entries.has(key) ? [] : (catalog.get(key) ?? [])))) {
      if (!setup.target?.has(type, catalog.packageFileOf(entry))) continue;
      entries.set(entry.key, entry);
      queue.push(entry);
    }
  };
  for (const { type, key } of roots.map(splitAddress))
    reach(type, key === undefined ? (catalogs.get(type)?.bakedKeys() ?? []) : [key]);
  for (const kind of setup.kinds.values()) {
    for (const entry of catalogs.get(kind.type)?.records() ?? [])
      if (kind.isEntryPoint(entry)) reach(kind.type, [entry.key]);
  }
  for (const { references } of queue) {
    for (const reference of references) {
      const type = assets.links.typeOf(reference);
      if (type !== undefined && !assets.links.isExternal(reference)) reach(type, [reference[0]]);
    }
  }
  return found;
}
