// These functions find where assets refer to or extend each other, across every kind of asset.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { KeyUse } from "../repo/asset-kind.js";
import type { Project } from "../repo/project.js";
import { type AssetEntry, findCatalog } from "./find.js";

export interface AssetUse extends KeyUse {
  readonly user: AssetEntry;
}

/** Returns the asset that a use leads to, or undefined if there is none. */
export function targetOf(project: Project, { reference, isParent }: AssetUse): AssetEntry | undefined {
  const type = isParent ? reference[1] : project.assets.links.typeOf(reference);
  const entry = type === undefined ? undefined : project.catalogs.get(type)?.get(reference[0]);
  return entry && { type: type as string, entry };
}

export function usesBy({ assets }: Project, user: AssetEntry): AssetUse[] {
  return assets
    .kindOf(user.type)
    .keysUsedBy(assets, user.entry)
    .map((use) => ({ ...use, user }));
}

/** Returns every use of a key that could mean this type, even if it leads to another type today. */
export function usesOfKey(project: Project, type: string, key: string): AssetUse[] {
  return usesOfKeys(project, type, new Set([key]));
}

/** Returns the uses of many keys of one type, in one search of the project. */
export function usesOfKeys(project: Project, type: string, keys: ReadonlySet<string>): AssetUse[] {
  return [...project.setup.kinds.values()].flatMap((kind) => {
    const users = kind.possibleUsers(project.assets, findCatalog(project, kind.type), type, keys);
    const uses = users.flatMap((entry) => usesBy(project, { type: kind.type, entry }));
    return uses.filter(({ reference }) => keys.has(reference[0]) && reference.includes(type, 1));
  });
}

export function usesOf(project: Project, { type, entry }: AssetEntry): AssetUse[] {
  return usesOfKey(project, type, entry.key).filter((use) => targetOf(project, use)?.type === type);
}

/** Returns the errors of files that hold the key's text, and cannot be read far enough to tell if that is a use. */
export function errorsHidingUses(project: Project, { type, entry }: AssetEntry): Diagnostic[] {
  return errorsHidingKeys(project, type, new Set([entry.key]));
}

export function errorsHidingKeys(project: Project, type: string, keys: ReadonlySet<string>): Diagnostic[] {
  return [...project.setup.kinds.values()].flatMap((kind) =>
    kind.errorsHidingUses(project.assets, findCatalog(project, kind.type), type, keys),
  );
}
