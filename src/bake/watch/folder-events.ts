// Listens for file system events in the folders that a build depends on. An event only tells the watcher where to look,
// and the watcher also rescans every file, so a lost event delays a build and never prevents it.
import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { FSWatcher, watch } from "chokidar";
import { folderOf, inFolder, ROOT_FOLDER } from "../../files/file-system.js";
import { importAtRunTime } from "../../files/import-module.js";
import { followLinks } from "../../files/links.js";

/**
 * These systems watch a whole tree with one handle. On Windows a handle on each folder would also keep users from
 * renaming any folder that holds another.
 */
const HAS_RECURSIVE_WATCH = process.platform === "win32" || process.platform === "darwin";

type Chokidar = { readonly watch: typeof watch };

interface WatchedFolder {
  readonly watcher: FSWatcher;
  /** The folder's inode and time of creation, which tell it from a new folder at the same path. */
  readonly identity: string;
}

export interface FolderEventListener {
  /** Called with the path of a file that may have changed, or with no path if anything may have. */
  onEvent(path?: string): void;
  /** Called if a folder cannot be watched, as when the system's limit on watches is reached. */
  onError(cause: unknown): void;
}

export class FolderEvents {
  /** The watches, by the real path of their folder. A recursive watch does not follow links. */
  private readonly watched = new Map<string, WatchedFolder>();
  private readonly closing = new Set<Promise<void>>();
  /** The number of folders whose watches are not ready yet. */
  private starting = 0;
  private wanted: ReadonlySet<string> = new Set();
  /** The wanted folders that exist, by their real path, which links may give several names. */
  private namesByPath = new Map<string, string[]>();

  private constructor(
    private readonly chokidar: Chokidar,
    private readonly root: string,
    private readonly listener: FolderEventListener,
    private readonly isRecursive: boolean,
  ) {}

  /** chokidar is imported here, since it is an ES module, which the command cannot `require` before Node 22.12. */
  static async open(
    root: string,
    listener: FolderEventListener,
    isRecursive = HAS_RECURSIVE_WATCH,
  ): Promise<FolderEvents> {
    return new FolderEvents((await importAtRunTime("chokidar")) as Chokidar, root, listener, isRecursive);
  }

  /** Watches the folders of these paths, and those above them, since only a parent hears of a folder being replaced. */
  watchFoldersOf(paths: Iterable<string>): void {
    const wanted = new Set([ROOT_FOLDER]);
    for (const path of paths) {
      for (let folder = path.endsWith("/") ? path : folderOf(path); !wanted.has(folder); folder = folderOf(folder)) {
        wanted.add(folder);
        if (folder.endsWith("../")) break;
      }
    }
    this.wanted = wanted;
    this.refresh();
  }

  /**
   * Starts to watch the wanted folders that have appeared or been replaced, and stops watching those no longer wanted.
   */
  refresh(): void {
    const before = this.namesByPath;
    const identities = new Map<string, string>();
    this.namesByPath = new Map();
    for (const folder of this.wanted) {
      const path = followLinks(resolve(this.root, folder));
      const identity = identityOf(path);
      if (!identity) continue;
      identities.set(path, identity);
      this.namesByPath.set(path, [...(this.namesByPath.get(path) ?? []), folder]);
    }
    // A folder above the project is watched alone, since its tree may be as large as the disk.
    const aboveRoot = new Set(foldersAbove(followLinks(this.root)));
    const isTree = (path: string) => this.isRecursive && this.namesByPath.has(path) && !aboveRoot.has(path);
    for (const path of identities.keys()) if (foldersAbove(path).some(isTree)) identities.delete(path);

    for (const [path, { identity }] of this.watched) if (identities.get(path) !== identity) this.remove(path);
    for (const [path, identity] of identities) if (!this.watched.has(path)) this.add(path, identity, isTree(path));
    // A tree's events were dropped for a folder that was not wanted yet.
    if (this.starting === 0 && [...this.namesByPath.keys()].some((path) => !before.has(path))) this.listener.onEvent();
  }

  async close(): Promise<void> {
    this.wanted = new Set();
    this.refresh();
    await Promise.all(this.closing);
  }

  private add(path: string, identity: string, isTree: boolean): void {
    // Raw events name a folder's files at once, ignored or not, so chokidar need not keep track of each, or wait for it
    // to settle. Given any depth, chokidar watches folder by folder whatever the backend.
    const watcher = this.chokidar.watch(path, {
      ...(isTree ? { backend: "native-recursive" } : { backend: "native", depth: 0 }),
      ignoreInitial: true,
      atomic: false,
      ignored: (each) => resolve(each) !== path,
    });
    this.watched.set(path, { watcher, identity });
    this.starting += 1;
    const started = new Promise((ready) => watcher.once("ready", () => ready(undefined)).once("error", ready));
    // A change made before a watch was ready gave no event, so a rescan is asked for once all watches are ready.
    void started.then(() => --this.starting === 0 && this.listener.onEvent());
    watcher.on("error", (cause) => this.listener.onError(cause));
    watcher.on("raw", (kind, name) => {
      if (!name || name === basename(path)) this.listener.onEvent();
      else this.onRawEvent(kind, resolve(path, isTree ? name : basename(name)));
    });
  }

  /** Passes on an event under each name of its folder. One from another folder of a tree, such as .git, is dropped. */
  private onRawEvent(kind: string, path: string): void {
    for (const folder of this.namesByPath.get(dirname(path)) ?? []) {
      const file = inFolder(folder, basename(path));
      if (!this.wanted.has(`${file}/`)) this.listener.onEvent(file);
      // Windows reports a change to a folder with each change in it, which must not cost a rescan.
      else if (kind !== "change" || !this.isRecursive) this.listener.onEvent();
    }
  }

  private remove(path: string): void {
    const closed = this.watched.get(path)?.watcher.close();
    this.watched.delete(path);
    if (closed) this.closing.add(closed);
    void closed?.finally(() => this.closing.delete(closed));
  }
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

function identityOf(folder: string): string | undefined {
  try {
    const stats = statSync(folder);
    return stats.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
