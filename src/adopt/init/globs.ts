// Writes the `files` of a proposed source: a few globs that match the given files, no others, and new files beside them.
import { posix } from "node:path";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { extensionOf } from "./not-content.js";
import { belowFolder, commonFolder } from "./proposed-type.js";

export class GlobWriter {
  /** Every file of the project, under each folder that holds it at any depth. */
  private readonly filesBelow = new Map<string, string[]>();

  constructor(all: readonly string[]) {
    for (const file of all)
      for (const folder of foldersOf(file))
        if (!this.filesBelow.get(folder)?.push(file)) this.filesBelow.set(folder, [file]);
  }

  /** Returns the fewest globs. A folder's files are matched by a wildcard wherever that takes no more of them. */
  shortest(files: readonly string[]): string[] {
    const own = new OwnFiles(files);
    const write = (some: readonly string[]): string[] => {
      if (files.length === 1) return files.map(escaped);
      const folder = commonFolder(some);
      const parts = groupBy(some, (file) => belowFolder(folder, file).replace(/^[^/]*$|\/.*/s, ""));
      const apart = parts.size === 1 ? some.map(escaped) : [...parts.values()].flatMap(write);
      // A wildcard over the whole project would take whatever a tool writes there next.
      const together =
        folder === "." ? undefined : this.wildcard(some, folder, own, some.length === 1 && own.names.size > 1);
      return together && together.length <= apart.length ? together : apart;
    };
    return exclusionsLast(write(files));
  }

  /** Returns globs that start at `folder`, so that the key of each file is its path from there. */
  from(folder: string, files: readonly string[]): string[] {
    return exclusionsLast(this.wildcard(files, folder, new OwnFiles(files)));
  }

  /** Returns globs for each folder, so that the key of each file is its bare name. */
  byFolder(files: readonly string[]): string[] {
    const own = new OwnFiles(files);
    const folders = groupBy(files, (file) => posix.dirname(file));
    return exclusionsLast([...folders].flatMap(([folder, some]) => this.wildcard(some, folder, own, true)));
  }

  private wildcard(files: readonly string[], folder: string, own: OwnFiles, anyName = files.length === 1): string[] {
    const isDeep = files.some((file) => posix.dirname(file) !== folder);
    const names = new Set(files.map((file) => posix.basename(file)));
    const extensions = [...new Set(files.map(extensionOf))].sort();
    const [name] = names.size === 1 && !anyName ? names : [];
    // Where each mod has a folder of one name, the glob names it, as in `*/enemies/**`.
    const secondStepOf = (file: string) => /^[^/]+\/([^/]+)\//.exec(belowFolder(folder, file))?.[1];
    const seconds = new Set(files.map(secondStepOf));
    const [second] = seconds.size === 1 ? seconds : [];
    const isMatched = (file: string) =>
      (isDeep || posix.dirname(file) === folder) &&
      (second === undefined || secondStepOf(file) === second) &&
      (name === undefined ? extensions.includes(extensionOf(file)) : posix.basename(file) === name);
    const unwanted = (this.filesBelow.get(folder) ?? []).filter((file) => !own.files.has(file) && isMatched(file));
    const endings = extensions.map(escaped);
    const tail = name === undefined ? `*.${endings.length > 1 ? `{${endings}}` : endings[0]}` : escaped(name);
    const prefix = folder === "." ? "" : `${escaped(folder)}/`;
    return [
      `${prefix}${second === undefined ? "" : `*/${escaped(second)}/`}${isDeep ? "**/" : ""}${tail}`,
      ...exclusionsOf(unwanted, prefix, own),
    ];
  }
}

/** The files that a source must match, with the folders and names that an exclusion must therefore spare. */
class OwnFiles {
  readonly files: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
  readonly names: ReadonlySet<string>;

  constructor(files: readonly string[]) {
    this.files = new Set(files);
    this.folders = new Set(files.flatMap(foldersOf));
    this.names = new Set(files.map((file) => posix.basename(file)));
  }
}

function exclusionsOf(unwanted: readonly string[], prefix: string, own: OwnFiles): string[] {
  const byName = groupBy(unwanted, (file) => posix.basename(file));
  const patterns = unwanted.map((file) => {
    const name = posix.basename(file);
    if (!own.names.has(name) && (byName.get(name) as string[]).length > 1) return `${prefix}**/${escaped(name)}`;
    const folder = foldersOf(file).findLast((each) => !own.folders.has(each));
    return folder === undefined ? escaped(file) : `${escaped(folder)}/**`;
  });
  return [...new Set(patterns)].map((pattern) => `!${pattern}`);
}

function exclusionsLast(globs: readonly string[]): string[] {
  return [...new Set(globs)].sort((a, b) => Number(a.startsWith("!")) - Number(b.startsWith("!")));
}

/** Returns the folders that hold a file, from its own out to the project's. */
function foldersOf(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === "." ? [folder] : [folder, ...foldersOf(folder)];
}

export function escaped(path: string): string {
  return path.replace(/[[\]{}()*?!|"]/g, "\\$&");
}
