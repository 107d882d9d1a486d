// Unsaved changes over another file system.
import {
  type FileContent,
  type FileSystem,
  folderOf,
  inFolder,
  NO_STAMP,
  ROOT_FOLDER,
  type Stamp,
} from "./file-system.js";

export class Overlay implements FileSystem {
  /** Undefined stands for a file that is deleted. */
  readonly unsaved = new Map<string, Uint8Array | undefined>();

  constructor(readonly base: FileSystem) {}

  read(file: string): FileContent | undefined {
    if (!this.unsaved.has(file)) return this.base.read(file);
    const bytes = this.unsaved.get(file);
    return bytes && { bytes, stamp: NO_STAMP };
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

  private unsavedBelow(folder: string): (readonly [string, Uint8Array | undefined])[] {
    const prefix = inFolder(folder, "");
    const below = [...this.unsaved].filter(
      ([file]) => file.startsWith(prefix) && !file.startsWith("../", prefix.length),
    );
    return below.map(([file, bytes]) => [file.slice(prefix.length), bytes] as const);
  }
}

/** A file and the folders above it: all whose content may change with it. */
export function withFolders(file: string): string[] {
  const folder = folderOf(file);
  return folder === ROOT_FOLDER ? [file, folder] : [file, ...withFolders(folder)];
}
