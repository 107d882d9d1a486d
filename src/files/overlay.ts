// A `FileSystem` that shows unsaved changes on top of another, so that an edit can be checked before it is written.
import { hashOfContent } from "./digest.js";
import {
  type FileContent,
  type FileHash,
  type FileSystem,
  folderOf,
  inFolder,
  NO_STAMP,
  ROOT_FOLDER,
  type Stamp,
} from "./file-system.js";

export class Overlay implements FileSystem {
  /** The unsaved content of each changed file. The value undefined marks a deleted file. */
  readonly unsaved = new Map<string, Uint8Array | undefined>();

  constructor(readonly base: FileSystem) {}

  read(file: string): FileContent | undefined {
    if (!this.unsaved.has(file)) return this.base.read(file);
    const bytes = this.unsaved.get(file);
    return bytes && { bytes, stamp: NO_STAMP };
  }

  hash(file: string): FileHash | undefined {
    return this.unsaved.has(file) ? hashOfContent(this.read(file)) : this.base.hash(file);
  }

  list(folder: string): string[] | undefined {
    const below = this.unsavedBelow(folder);
    const saved = this.base.list(folder);
    if (below.length === 0) return saved;
    const names = new Set(saved);
    for (const [path, bytes] of below) {
      if (bytes) names.add(path.replace(/\/.*/s, "/"));
      else names.delete(path);
    }
    return [...names].sort();
  }

  stamp(path: string): Stamp {
    const isChanged = path.endsWith("/") ? this.unsavedBelow(path).length > 0 : this.unsaved.has(path);
    return isChanged ? NO_STAMP : this.base.stamp(path);
  }

  /** Returns the unsaved files at any depth below a folder, with their paths from that folder. */
  private unsavedBelow(folder: string): (readonly [string, Uint8Array | undefined])[] {
    const prefix = inFolder(folder, "");
    const below = [...this.unsaved].filter(
      ([file]) => file.startsWith(prefix) && !file.startsWith("../", prefix.length),
    );
    return below.map(([file, bytes]) => [file.slice(prefix.length), bytes] as const);
  }
}

/** Returns a file and every folder above it, since creating or deleting the file may change each of their listings. */
export function withFolders(file: string): string[] {
  const folder = folderOf(file);
  return folder === ROOT_FOLDER ? [file, folder] : [file, ...withFolders(folder)];
}
