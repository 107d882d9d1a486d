// Finds the paths that a name in a plugin's import may mean, much as Node would. An installed package is represented by
// its package.json alone, and a linked one, as in an npm workspace, by its modules too.
import { realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix, resolve } from "node:path";
import { projectPath } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { pathsOfAddon, pathsOfImport } from "./imports.js";
import { namesOfAlias, namesOfFolder, namesOfSubpath } from "./package-manifest.js";

/** A computed name is not looked for in these folders, since the cache and git change theirs all the time. */
const SKIPPED_FOLDER = /(^|\/)(\.\w[^/]*|node_modules)\/$/;
const INSTALLED = /(^|\/)node_modules\//;
const PACKAGE_NAME = /^(@[\w.-]+\/)?[\w-][\w.-]*(?=\/|$)/;
/** Plugins name this package for its types. A change to its code makes the whole cache invalid anyway. */
const OWN_PACKAGE = "gamebake";

/** The paths that one name may mean, whether they exist or not. */
export interface ImportedPaths {
  readonly direct: readonly string[];
  /** The paths that the name leads to through a linked package or a folder, and the addon that it may mean. */
  readonly indirect: readonly string[];
}

export class ImportResolver {
  /** Look-ups are cached, since each asks the disk many times, and a large package repeats the same names. */
  private readonly resolved = new Map<string, ImportedPaths>();

  constructor(
    private readonly root: string,
    private readonly recorder: Recorder,
    private readonly isOutput: (path: string) => boolean,
  ) {}

  /** Returns the folder from which a module's imports start. Node looks for them beside the real file. */
  folderOf(module: string): string {
    return posix.dirname(resolveLinks(this.root, module));
  }

  pathsOf(folder: string, name: string): ImportedPaths {
    const id = `${folder}\0${name}`;
    const paths =
      this.resolved.get(id) ??
      (name.startsWith(".") ? this.pathsOfRelative(folder, name) : this.pathsInPackage(folder, name));
    this.resolved.set(id, paths);
    return paths;
  }

  /** Returns the paths of a name such as `#codecs/ogg`, and none for any other name. */
  pathsOfAlias(folder: string, name: string): ImportedPaths[] {
    const manifest = name.startsWith("#") ? findAbove(this.root, folder, "package.json") : undefined;
    if (manifest === undefined) return [];
    return namesOfAlias(name, this.textOf(manifest)).map((each) => this.pathsOf(posix.dirname(manifest), each));
  }

  /**
   * Reads an unreadable file as an empty one, since a package may name a file that it never loads, such as another
   * platform's addon that Git LFS has not fetched.
   */
  readOrEmpty(path: string): Uint8Array | undefined {
    try {
      return this.recorder.read(path);
    } catch {
      return new Uint8Array();
    }
  }

  private pathsOfRelative(folder: string, name: string): ImportedPaths {
    const path = posix.join(folder, name);
    const inFolder = isFolder(resolve(this.root, path)) ? this.entriesOfFolder(path) : [];
    return { direct: pathsOfImport(folder, name, this.list), indirect: [...pathsOfAddon(path), ...inFolder] };
  }

  private entriesOfFolder(folder: string): string[] {
    const manifest = posix.join(folder, "package.json");
    if (this.isOutput(manifest)) return [];
    const names = namesOfFolder(this.textOf(manifest));
    return [manifest, ...names.flatMap((each) => pathsOfImport(folder, each, this.list))];
  }

  private pathsInPackage(folder: string, name: string): ImportedPaths {
    const packageName = PACKAGE_NAME.exec(name)?.[0];
    if (!packageName || isBuiltin(name)) return { direct: [], indirect: [] };
    const manifest = manifestOfPackage(this.root, folder, packageName);
    const real = resolveLinks(this.root, manifest);
    if (INSTALLED.test(real) || packageName === OWN_PACKAGE) return { direct: [manifest], indirect: [] };
    const names = namesOfSubpath(`.${name.slice(packageName.length)}`, this.textOf(manifest));
    const entries = names.map((each) => this.pathsOfRelative(posix.dirname(real), each));
    return { direct: [manifest], indirect: entries.flatMap(({ direct, indirect }) => [...direct, ...indirect]) };
  }

  private readonly list = (folder: string): readonly string[] =>
    this.isOutput(folder) || SKIPPED_FOLDER.test(folder) || this.recorder.digest(folder)?.startsWith("!/")
      ? []
      : this.recorder.list(folder);

  private textOf(path: string): string {
    return Buffer.from(this.readOrEmpty(path) ?? []).toString();
  }
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

function resolveLinks(root: string, path: string): string {
  const real = realPath(resolve(root, path));
  if (!real) return path;
  const inside = projectPath(realPath(root) ?? root, real);
  return inside.startsWith("../") ? projectPath(root, real) : inside;
}

/** Returns the path of the package.json that Node would find, or else of where the project would install it. */
function manifestOfPackage(root: string, folder: string, name: string): string {
  const manifest = `node_modules/${name}/package.json`;
  return findAbove(root, folder, manifest) ?? manifest;
}

/** Returns the path of the nearest file of this name, in a folder or above it. */
function findAbove(root: string, folder: string, name: string): string | undefined {
  for (let above = resolve(root, folder); ; above = resolve(above, "..")) {
    if (realPath(resolve(above, name))) return projectPath(root, resolve(above, name));
    if (above === resolve(above, "..")) return undefined;
  }
}
