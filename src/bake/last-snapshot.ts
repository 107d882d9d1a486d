import type { ProjectSnapshot } from "../repo/snapshot.js";
import { restoreCatalogs } from "../repo/stored-catalogs.js";
import type { BakerCache } from "./baker.js";
import { Cache } from "./cache.js";

export function lastSnapshot(root: string): ProjectSnapshot | undefined {
  const cache = Cache.read(root);
  const memory = cache?.state()?.memory as BakerCache | undefined;
  return cache && memory && { seen: cache.summary.inputs, catalogs: restoreCatalogs(memory.catalogs) };
}
