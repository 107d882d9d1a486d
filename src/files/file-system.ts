// Where a project's files come from. Paths are relative to bake.json and use `/`; a folder's ends with one.
import { relative, resolve, sep } from "node:path";

/** A summary of size, times and inode. While it stays the same, so does the content. */
export type Stamp = number;
/** The stamp that proves nothing: of what is missing, or changed too lately for its time to tell. */
export const NO_STAMP: Stamp = 0;

export interface FileContent {
  readonly bytes: Uint8Array;
  readonly stamp: Stamp;
  /** Where it is known already. */
  readonly digest?: string;
}

export interface FileSystem {
  /** Set if the files are those of this folder on disk, so that another thread can read them. */
  readonly root?: string;
  /** Undefined if there is no such file. Throws if there is one, and it cannot be read. */
  read(file: string): FileContent | undefined;
  /** Sorted, with `/` after each folder's name; undefined if there is no such folder. */
  list(folder: string): string[] | undefined;
  stamp(path: string): Stamp;
}

export const ROOT_FOLDER = "./";

export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/", path.length - 2);
  return slash < 0 ? ROOT_FOLDER : path.slice(0, slash + 1);
}

export function inFolder(folder: string, name: string): string {
  return folder === ROOT_FOLDER ? name : folder + name;
}

/** Any path as the project knows it. Backslashes separate on every system, so that a project reads the same on all. */
export function projectPath(root: string, path: string): string {
  return relative(root, resolve(root, path.replaceAll("\\", "/"))).replaceAll(sep, "/");
}

export function projectFolder(root: string, path: string): string {
  return `${projectPath(root, path) || "."}/`;
}

export class FileTooLarge extends Error {
  constructor() {
    super(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  }
}

export const MAX_FILE_BYTES = 256 * 2 ** 20;

export const PROJECT_FILE = "bake.json";
