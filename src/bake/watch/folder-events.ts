// Listens for file system events in the folders that a build depends on. An event only tells the watcher where to look,
// and the watcher also rescans every file, so a lost event delays a build and never prevents it.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { folderOf, inFolder, ROOT_FOLDER } from "../../files/file-system.js";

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
  private readonly watched = new Map<string, WatchedFolder>();
  private readonly closing = new Set<Promise<void>>();
  /** The number of folders whose watches are not ready yet. */
  private starting = 0;
  private wanted: ReadonlySet<string> = new Set();

  constructor(
    private readonly root: string,
    private readonly listener: FolderEventListener,
  ) {}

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
    for (const folder of this.watched.keys()) if (!this.wanted.has(folder)) this.remove(folder);
    for (const folder of this.wanted) {
      const identity = this.identityOf(folder);
      if (identity === this.watched.get(folder)?.identity) continue;
      this.remove(folder);
      if (identity) this.add(folder, identity);
    }
  }

  async close(): Promise<void> {
    this.wanted = new Set();
    this.refresh();
    await Promise.all(this.closing);
  }

  private add(folder: string, identity: string): void {
    const path = resolve(this.root, folder);
    // Raw events name a folder's files at once, so chokidar need not keep track of each, or wait for it to settle.
    const watcher = watch(path, {
      depth: 0,
      ignoreInitial: true,
      atomic: false,
      backend: "native",
      ignored: (each) => resolve(each) !== path,
    });
    this.watched.set(folder, { watcher, identity });
    this.starting += 1;
    const started = new Promise((ready) => watcher.once("ready", () => ready(undefined)).once("error", ready));
    // A change made before a watch was ready gave no event, so a rescan is asked for once all watches are ready.
    void started.then(() => --this.starting === 0 && this.listener.onEvent());
    watcher.on("error", (cause) => this.listener.onError(cause));
    watcher.on("raw", (_, name) => {
      const file = name ? inFolder(folder, basename(name)) : undefined;
      const isFolder = !file || this.wanted.has(`${file}/`) || name === basename(path);
      this.listener.onEvent(isFolder ? undefined : file);
    });
  }

  private remove(folder: string): void {
    const closed = this.watched.get(folder)?.watcher.close();
    this.watched.delete(folder);
    if (closed) this.closing.add(closed);
    void closed?.finally(() => this.closing.delete(closed));
  }

  private identityOf(folder: string): string | undefined {
    try {
      const stats = statSync(resolve(this.root, folder));
      return stats.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
    } catch {
      return undefined;
    }
  }
}
