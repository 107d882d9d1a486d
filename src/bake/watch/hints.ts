// Events from the folders that a build depends on. They only say where to look: one that is lost costs time, no more.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { folderOf, inFolder, ROOT_FOLDER } from "../../files/file-system.js";

interface Watched {
  readonly watcher: FSWatcher;
  /** Tells a folder from another that has taken its place. */
  readonly identity: string;
}

export interface HintListener {
  /** Without a path, anything may have changed. */
  hint(path?: string): void;
  /** Events cannot be had, as when the system's limit on watches is reached. */
  fail(cause: unknown): void;
}

export class Hints {
  private readonly watched = new Map<string, Watched>();
  private readonly closing = new Set<Promise<void>>();
  private starting = 0;
  private wanted: ReadonlySet<string> = new Set();

  constructor(
    private readonly root: string,
    private readonly listener: HintListener,
  ) {}

  /** The folders of these paths, and those above them, which hear of a folder being replaced. */
  follow(paths: Iterable<string>): void {
    const wanted = new Set([ROOT_FOLDER]);
    for (const path of paths) {
      for (let folder = path.endsWith("/") ? path : folderOf(path); !wanted.has(folder); folder = folderOf(folder)) {
        wanted.add(folder);
        if (folder.endsWith("../")) break;
      }
    }
    this.wanted = wanted;
    this.renew();
  }

  /** Watches the folders that have appeared or been replaced. */
  renew(): void {
    for (const folder of this.watched.keys()) if (!this.wanted.has(folder)) this.drop(folder);
    for (const folder of this.wanted) {
      const identity = this.identityOf(folder);
      if (identity === this.watched.get(folder)?.identity) continue;
      this.drop(folder);
      if (identity) this.add(folder, identity);
    }
  }

  async close(): Promise<void> {
    this.wanted = new Set();
    this.renew();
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
    // Whatever changed before the watch began gave no event.
    void started.then(() => --this.starting === 0 && this.listener.hint());
    watcher.on("error", (cause) => this.listener.fail(cause));
    watcher.on("raw", (_, name) => {
      const file = name ? inFolder(folder, basename(name)) : undefined;
      const isFolder = !file || this.wanted.has(`${file}/`) || name === basename(path);
      this.listener.hint(isFolder ? undefined : file);
    });
  }

  private drop(folder: string): void {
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
