// The interface through which a project's files are read, whether from disk, unsaved text or a git revision. Paths are
// relative to bake.json and use `/`, and a folder's path ends with `/`.
import { relative, resolve, sep } from "node:path";

/** A hash of a file's or folder's size, times and inode. While the stamp stays the same, so does the content. */
export type Stamp = number;
/**
 * The stamp of a path that is missing, unsaved, or changed too lately for its times to be trusted. It never shows that
 * content is unchanged, so such a path is always read again.
 */
export const NO_STAMP: Stamp = 0;

export interface FileContent {
  readonly bytes: Uint8Array;
  readonly stamp: Stamp;
  /** The hash of `bytes`, if the reader has worked it out already. */
  readonly digest?: string;
}

/** What is learnt of a file without keeping its bytes. */
export interface FileHash {
  readonly digest: string;
  readonly stamp: Stamp;
  readonly isLfsPointer: boolean;
}

export interface FileSystem {
  /** The folder on disk that has exactly these files, if there is one. Only then can another thread read ahead. */
  readonly root?: string;
  /** Returns undefined if there is no such file. Throws if the file exists and cannot be read. */
  read(file: string): FileContent | undefined;
  /** Hashes a file, even one that is too large for `read`. It returns undefined and throws as `read` does. */
  hash(file: string): FileHash | undefined;
  /** Returns the sorted names in a folder, with `/` after each subfolder's, or undefined if there is no such folder. */
  list(folder: string): string[] | undefined;
  stamp(path: string): Stamp;
}

export function isProvenUnchanged(files: FileSystem, path: string, stamp: Stamp): boolean {
  return stamp !== NO_STAMP && stamp === files.stamp(path);
}

export const ROOT_FOLDER = "./";

export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/", path.length - 2);
  return slash < 0 ? ROOT_FOLDER : path.slice(0, slash + 1);
}

export function inFolder(folder: string, name: string): string {
  return folder === ROOT_FOLDER ? name : folder + name;
}

/**
 * Returns a path in the project's form. A backslash separates folders on every system, so that a project written on
 * Windows reads the same elsewhere.
 */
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

/** The most that is read into memory at once. A file that is only hashed and copied has no limit. */
export const MAX_FILE_BYTES = 256 * 2 ** 20;

export const PROJECT_FILE = "bake.json";
