// Lets a command that does not build start from the cache of the last build, so that it reads only changed files.
import type { ProjectSnapshot } from "../repo/snapshot.js";
import { restoreCatalogs } from "../repo/stored-catalogs.js";
import { Cache } from "./cache.js";

/** Returns undefined if the build without a target has no usable cache. */
export function lastSnapshot(root: string): ProjectSnapshot | undefined {
  const cache = Cache.read(root);
  const lastRun = cache?.lastRun();
  const state = cache?.state();
  return lastRun && state && { seen: lastRun.inputs, catalogs: restoreCatalogs(state.catalogs) };
}
