// A project for questions and edits. It starts from what the last build knew, and writes no cache.
import { Workspace } from "../edit/workspace.js";
import { type Recollection } from "../repo/snapshot.js";
import { Disk } from "../files/disk.js";
import { locateProject } from "../repo/locate-project.js";
import { restoreCatalogs } from "../repo/stored-catalogs.js";
import type { Memory } from "./baker.js";
import { Cache } from "./cache.js";

export function recollect(root: string): Recollection | undefined {
  const cache = Cache.read(root);
  const memory = cache?.state()?.memory as Memory | undefined;
  return cache && memory && { seen: cache.summary.inputs, catalogs: restoreCatalogs(memory.catalogs) };
}
