// A project for commands that ask or edit. It starts from what the last build knew, and writes no cache.
import { lastSnapshot } from "../bake/last-snapshot.js";
import { Workspace } from "../edit/workspace.js";
import { Disk } from "../files/disk.js";
import { locateProject } from "../repo/locate-project.js";

export function openWorkspace(folder: string): Promise<Workspace> {
  const disk = new Disk(locateProject(folder));
  return Workspace.open(disk, lastSnapshot(disk.root));
}
