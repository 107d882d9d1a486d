// Lets a command that does not build start from the cache of the last build, so that it reads only changed files.
import type { ProjectSnapshot } from "../repo/snapshot.js";
import { restoreCatalogs } from "../repo/stored-catalogs.js";
import { Cache } from "./cache.js";
import type { StoredLanguages } from "./derive/languages/deriver.js";
import type { StoredPlan } from "./plan.js";

export interface BuildSnapshot extends ProjectSnapshot {
  readonly plan: StoredPlan | undefined;
  readonly languages: StoredLanguages | undefined;
  /** The hash of the layout with which each type's assets were encoded. */
  readonly layoutHashes: ReadonlyMap<string, string>;
}

/** Returns undefined if the build without a target has no usable cache. */
export function lastSnapshot(root: string): BuildSnapshot | undefined {
  const cache = Cache.read(root);
  const lastRun = cache?.lastRun();
  const state = cache?.state();
  if (!lastRun || !state) return undefined;
  const layoutHashes = new Map(state.packsByType.map(([type, { layoutHash }]) => [type, layoutHash]));
  const { plan, languages } = state;
  return { seen: lastRun.inputs, catalogs: restoreCatalogs(state.catalogs), plan, languages, layoutHashes };
}
