// Finds the folders that hold a bake.json: in the editor's workspace folders, above them, and above open documents.
import { basename, dirname, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Disk } from "../files/disk.js";
import { inFolder, isProvenUnchanged, PROJECT_FILE, ROOT_FOLDER, type Stamp } from "../files/file-system.js";
import { projectAbove } from "../repo/locate-project.js";
import type { OpenDocument } from "./documents.js";

/** The search ends here, since a workspace folder may be a whole disk. A project beyond is found by opening a file. */
const MAX_FOLDERS = 20_000;
/** How many folders are looked at between pauses. */
const STEP = 100;

interface SearchedFolder {
  readonly stamp: Stamp;
  readonly isProject: boolean;
  readonly folders: readonly string[];
}

/** Searches one workspace folder. A later search lists only the folders that have changed. */
export class ProjectSearch {
  private readonly disk: Disk;
  private searched = new Map<string, SearchedFolder>();

  constructor(private readonly folder: string) {
    this.disk = new Disk(folder);
  }

  /** Returns the projects' folders as the editor would spell them, the shallowest first. */
  async run(): Promise<string[]> {
    const searched = new Map<string, SearchedFolder>();
    const found = [projectAbove(this.folder) ?? []].flat();
    const queue = [ROOT_FOLDER];
    for (const folder of queue) {
      const known = this.searched.get(folder);
      const now = known && isProvenUnchanged(this.disk, folder, known.stamp) ? known : this.search(folder);
      searched.set(folder, now);
      if (now.isProject) found.push(resolve(this.folder, folder));
      for (const name of now.folders) if (queue.length < MAX_FOLDERS) queue.push(inFolder(folder, name));
      if (searched.size % STEP === 0) await nextTurn();
    }
    this.searched = searched;
    return found;
  }

  private search(folder: string): SearchedFolder {
    const stamp = this.disk.stamp(folder);
    const names = this.namesIn(folder);
    const folders = names.filter((name) => name.endsWith("/") && name[0] !== "." && name !== "node_modules/");
    return { stamp, isProject: names.includes(PROJECT_FILE), folders };
  }

  private namesIn(folder: string): string[] {
    try {
      return this.disk.list(folder) ?? [];
    } catch {
      // A folder that cannot be read shows no project.
      return [];
    }
  }
}

/** Returns the nearest project above a document, by each of its paths. An unsaved bake.json makes a project too. */
export function projectsOfDocument({ path, realPath }: OpenDocument): string[] {
  if (basename(path) === PROJECT_FILE) return [dirname(path)];
  return [...new Set([path, realPath])].flatMap((each) => projectAbove(dirname(each)) ?? []);
}
