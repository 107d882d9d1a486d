// Translates between a project's paths and real ones. A text editor may open a file by any path that leads to it, and
// symbolic links may give the project several paths for one file. Only folders and links are indexed.
import { readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { folderOf, inFolder, projectPath, ROOT_FOLDER } from "./file-system.js";
import { followLinksAbove } from "./links.js";

interface IndexedFolder {
  readonly realPath: string;
  /** The real path of each link in the folder, by the link's name. */
  readonly links: ReadonlyMap<string, string>;
}

export class PathIndex {
  private readonly indexed = new Map<string, IndexedFolder>();
  /** The folders that are new to the index, or whose listing has changed. */
  private readonly due = new Set([ROOT_FOLDER]);
  private pathsByRealPath = new Map<string, string[]>();

  /** `root` is a real path. */
  constructor(private readonly root: string) {}

  get folders(): Iterable<string> {
    return this.indexed.keys();
  }

  /** Notes that the project has read a path, or that the path has changed. */
  note(path: string): void {
    if (path.endsWith("/")) this.due.add(path);
    for (let below = path; below !== ROOT_FOLDER && !below.endsWith("../"); below = folderOf(below)) {
      const folder = folderOf(below);
      if (this.indexed.has(folder) || this.due.has(folder)) return;
      this.due.add(folder);
    }
  }

  /** Has `update` index everything again if a link leads elsewhere now, which no listing shows. */
  checkLinks(): void {
    const hasMoved = ({ realPath, links }: IndexedFolder) =>
      [...links].some(([name, target]) => followLinksAbove(join(realPath, name)) !== target);
    if ([...this.indexed.values()].some(hasMoved)) for (const folder of this.folders) this.due.add(folder);
  }

  /** Indexes the folders that were noted, and returns whether the index has changed. */
  update(): boolean {
    let hasChanged = false;
    for (const folder of this.due) {
      const before = this.indexed.get(folder);
      const realPath = followLinksAbove(resolve(this.root, folder));
      const links = linksIn(realPath);
      hasChanged ||= before?.realPath !== realPath || String([...before.links]) !== String([...links]);
      this.indexed.set(folder, { realPath, links });
    }
    this.due.clear();
    if (!hasChanged) return false;
    const paths = new Map<string, string[]>();
    const add = (realPath: string, path: string) => paths.set(realPath, [...(paths.get(realPath) ?? []), path]);
    for (const [folder, { realPath, links }] of this.indexed) {
      add(realPath, folder);
      for (const [name, target] of links)
        if (!this.indexed.has(inFolder(folder, `${name}/`))) add(target, inFolder(folder, name));
    }
    this.pathsByRealPath = paths;
    return true;
  }

  realPathOf(file: string): string {
    const folder = this.indexed.get(folderOf(file));
    if (!folder) return followLinksAbove(resolve(this.root, file));
    return folder.links.get(basename(file)) ?? join(folder.realPath, basename(file));
  }

  /** Returns each path by which the project could read the file, which need not exist. */
  pathsOf(realPath: string): string[] {
    const links = this.pathsByRealPath.get(realPath) ?? [];
    for (let above = dirname(realPath); above !== dirname(above); above = dirname(above)) {
      const folders = this.pathsByRealPath.get(above)?.filter((path) => path.endsWith("/"));
      const rest = relative(above, realPath).replaceAll(sep, "/");
      if (folders?.length) return [...folders.map((folder) => inFolder(folder, rest)), ...links];
    }
    return [projectPath(this.root, realPath), ...links];
  }
}

function linksIn(folder: string): Map<string, string> {
  try {
    const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
    return new Map(links.map(({ name }) => [name, followLinksAbove(join(folder, name))]));
  } catch {
    // The build reports a folder that it needs and cannot read.
    return new Map();
  }
}
