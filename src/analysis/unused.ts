// This file finds the assets and templates that nothing refers to or extends.
import type { Project } from "../repo/project.js";
import { type AssetEntry, addressOf, recordsOf } from "./find.js";

/** Without `type`, the assets of a type that no schema refers to are left out, since the game itself must use them. */
export function unusedOf(project: Project, type: string | undefined): AssetEntry[] {
  const used = new Set<string>();
  for (const user of recordsOf(project)) {
    const named = user.entry.references.map((reference) => `${project.assets.links.typeOf(reference)}:${reference[0]}`);
    const parents = project.catalogs.get(user.type)?.names.parentsOf(user.entry) ?? [];
    for (const address of [...named, ...parents.map(({ key }) => `${user.type}:${key}`)])
      if (address !== addressOf(user)) used.add(address);
  }
  const nodes = [...project.setup.types.values()].flatMap(({ schema }) => schema?.nodes ?? []);
  const targets = new Set(nodes.flatMap(({ keywords }) => keywords["x-ref"]));
  return recordsOf(project, type).filter(
    (assetEntry) =>
      !project.assets.kindOf(assetEntry.type).isEntryPoint(assetEntry.entry) &&
      // The base game uses an asset that replaces or patches one of its own.
      !project.catalogs.get(assetEntry.type)?.hasExternalRecord(assetEntry.entry.key) &&
      !used.has(addressOf(assetEntry)) &&
      (type || assetEntry.entry.isAbstract || targets.has(assetEntry.type)),
  );
}
