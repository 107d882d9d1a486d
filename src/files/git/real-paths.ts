// Follows the symbolic links in a project's paths, since git knows a file only by its real path. Unlike `realpath`,
// this works for files that are gone, and remembers the links that it went through.
import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, parse, resolve, sep } from "node:path";
import { folderOf, inFolder } from "../file-system.js";

/**
 * Matches the project's folder, a folder above it, or a drive. Links on the way to those are no part of the project, so
 * they are not recorded in `followed`.
 */
const STARTING_FOLDER = /^(\.\/|(\.\.\/)+|[a-z]:\/)$/i;
/** The number of links to follow for one name, which ends a loop of links. Linux has the same limit. */
const MAX_LINKS = 40;

export class RealPaths {
  /** The absolute path of each link that was followed. */
  readonly followed = new Set<string>();
  private readonly known = new Map<string, string>();
  private readonly linksByFolder = new Map<string, ReadonlySet<string>>();
  private linksLeft = 0;

  constructor(private readonly root: string) {}

  /** Returns the absolute path that a file or a folder of the project leads to. */
  of(path: string): string {
    let real = this.known.get(path);
    if (real === undefined) {
      real = STARTING_FOLDER.test(path) ? realpathSync.native(resolve(this.root, path)) : this.follow(path);
      this.known.set(path, real);
    }
    return real;
  }

  /**
   * Returns a file's absolute path with its folders' links followed. If the file is itself a link, it is not followed.
   */
  ofEntry(file: string): string {
    return below(this.of(folderOf(file)), nameOf(file));
  }

  private follow(path: string): string {
    const folder = this.of(folderOf(path));
    this.linksLeft = MAX_LINKS;
    return this.step(folder, nameOf(path));
  }

  private step(folder: string, name: string): string {
    if (name === "" || name === ".") return folder;
    if (name === "..") return dirname(folder);
    const path = below(folder, name);
    if (!this.linksIn(folder).has(name) || this.linksLeft === 0) return path;
    this.linksLeft -= 1;
    this.followed.add(path);
    const target = readlinkSync(path);
    const { root } = parse(target);
    const names = target.slice(root.length).split(sep);
    return names.reduce((reached, next) => this.step(reached, next), root || folder);
  }

  /** Returns the names of the links in a folder. One listing is much cheaper than a look at each file. */
  private linksIn(folder: string): ReadonlySet<string> {
    let names = this.linksByFolder.get(folder);
    if (!names) {
      try {
        const entries = readdirSync(folder, { withFileTypes: true });
        names = new Set(entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => name));
      } catch {
        // A folder that is gone has no links, and the project reports one that it cannot read.
        names = new Set();
      }
      this.linksByFolder.set(folder, names);
    }
    return names;
  }
}

function nameOf(path: string): string {
  return path.slice(inFolder(folderOf(path), "").length, path.endsWith("/") ? -1 : undefined);
}

function below(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}
