// Keeps one `ServedProject` for each bake.json that the workspace folders and the open documents lead to.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_FILE } from "../files/file-system.js";
import { followLinksAbove } from "../files/links.js";
import type { OpenDocuments } from "./documents.js";
import { ProjectSearch, projectsOfDocument } from "./find-projects.js";
import { type ProjectListener, ServedProject } from "./served-project.js";

/** The least pause between searches for new projects, and the least ratio of a pause to the time of a search. */
const SEARCH_PAUSE = { minMs: 2000, ratio: 30 };

export class ProjectSet {
  /** This number grows whenever a project is checked, opened or closed. */
  revision = 0;
  private readonly served = new Map<string, ServedProject>();
  private readonly searches = new Map<string, ProjectSearch>();
  /** The projects that the last search found in the workspace folders. */
  private found: readonly string[] = [];
  private searching: Promise<void> = Promise.resolve();
  /** What the projects were last chosen for, so that a keystroke does not choose them again. */
  private chosenFor: string | undefined;
  private documents: OpenDocuments = new Map();
  /** The last search that `update` must wait for, because the editor has said that something changed. */
  private awaited: Promise<void> = Promise.resolve();
  private readonly closing = new Set<Promise<void>>();
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly listener: ProjectListener) {}

  get all(): ServedProject[] {
    return [...this.served.values()];
  }

  changeFolders(added: readonly string[], removed: readonly string[] = []): void {
    for (const folder of removed) this.searches.delete(folder);
    for (const folder of added) this.searches.set(folder, new ProjectSearch(folder));
    this.awaited = this.search();
  }

  /** Takes the editor's word that a file has changed on disk, which may come before the system's event. */
  lookAt(path: string): void {
    for (const served of this.served.values()) served.lookAt(followLinksAbove(path));
    if (path.endsWith(PROJECT_FILE)) this.awaited = this.search();
  }

  /** Opens and closes projects as needed, and brings each up to date with the documents. */
  async update(documents: OpenDocuments): Promise<void> {
    await this.awaited;
    if (this.isClosed) return;
    this.documents = documents;
    const chosenFor = JSON.stringify([...documents.keys()].sort());
    if (chosenFor !== this.chosenFor) this.choose();
    this.chosenFor = chosenFor;
    for (const served of this.all) if (await served.update(documents)) this.revision += 1;
    // A project whose bake.json has just been deleted is no project, and not a broken one.
    if (this.all.some(({ isUsable, root }) => !isUsable && !this.isProject(root))) this.choose();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.searching;
    clearTimeout(this.timer);
    await Promise.all([...this.closing, ...this.all.map((served) => served.close())]);
  }

  private isProject(root: string): boolean {
    const path = join(root, PROJECT_FILE);
    return existsSync(path) || [...this.documents.values()].some(({ realPath }) => realPath === path);
  }

  /** Returns the editor's path for each project that should be served, by its real path. */
  private wanted(): Map<string, string> {
    const wanted = new Map<string, string>();
    for (const shown of [...this.found, ...[...this.documents.values()].flatMap(projectsOfDocument)]) {
      const root = followLinksAbove(shown);
      if (!wanted.has(root) && this.isProject(root)) wanted.set(root, shown);
    }
    return wanted;
  }

  private choose(): void {
    const wanted = this.wanted();
    for (const [root, served] of this.served) {
      if (wanted.has(root)) continue;
      this.served.delete(root);
      this.revision += 1;
      const closed: Promise<void> = served.close().then(() => void this.closing.delete(closed));
      this.closing.add(closed);
    }
    for (const [root, shown] of wanted)
      if (!this.served.has(root)) this.served.set(root, new ServedProject(root, shown, this.listener));
  }

  /** Searches the workspace folders now, and again from time to time, since no project watches all their folders. */
  private search(): Promise<void> {
    this.searching = this.searching.then(async () => {
      clearTimeout(this.timer);
      const started = performance.now();
      const found: string[] = [];
      for (const search of [...this.searches.values()]) found.push(...(await search.run()));
      this.found = found;
      if (this.isClosed) return;
      const pause = Math.max(SEARCH_PAUSE.minMs, SEARCH_PAUSE.ratio * (performance.now() - started));
      this.timer = setTimeout(() => this.search(), pause);
      if (String([...this.wanted().keys()].sort()) === String([...this.served.keys()].sort())) return;
      this.chosenFor = undefined;
      void this.listener.onDiskChange();
    });
    return this.searching;
  }
}
