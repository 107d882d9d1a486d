// This file reads files from disk by their exact names, since some systems would open a file of another letter case.
import { type FileSystem, folderOf } from "../files/file-system.js";

/** The function lists each folder once, since an edit may change thousands of files in one. */
export function savedBytesReader(files: FileSystem): (file: string) => Uint8Array | undefined {
  const listings = new Map<string, Set<string>>();
  return (file) => {
    const folder = folderOf(file);
    const names = listings.get(folder) ?? new Set(files.list(folder));
    listings.set(folder, names);
    return names.has(file.slice(file.lastIndexOf("/") + 1)) ? files.read(file)?.bytes : undefined;
  };
}
