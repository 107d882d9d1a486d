// Commands that query or edit sources open the project here. The project starts from the last build's snapshot, so that
// unchanged files are not read again, and it writes no cache.
import { lastSnapshot } from "../bake/last-snapshot.js";
import { Workspace } from "../edit/workspace.js";
import { Disk } from "../files/disk.js";
import { locateProject } from "../repo/locate-project.js";

export function openWorkspace(folder: string): Promise<Workspace> {
  const disk = new Disk(locateProject(folder));
  return Workspace.open(disk, lastSnapshot(disk.root));
}
