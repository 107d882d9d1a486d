// Finds files and folders whose names are not UTF-8, such as Latin-1 names from an old archive. Node lists such a name
// with U+FFFD for each byte that it cannot decode, and under that name the file then seems not to exist.
import { folderOf, inFolder } from "./file-system.js";

const REPLACEMENT = "\uFFFD";

export const GARBLED_NAME_REASON = "its name is not valid UTF-8; rename it";

interface GarbledNames {
  readonly names: ReadonlySet<string>;
  readonly byOutline: ReadonlyMap<string, string>;
}

const garbledByListing = new WeakMap<readonly string[], GarbledNames>();

/** Whether a path that seems to be missing is in its folder's listing all the same, under a garbled name. */
export function isGarbled(path: string, listingOf: (folder: string) => readonly string[]): boolean {
  if (!path.includes(REPLACEMENT)) return false;
  const folder = folderOf(path);
  return garbledNamesIn(listingOf(folder)).names.has(path.slice(inFolder(folder, "").length));
}

/** Returns the name in a listing that may be `name` in another encoding. */
export function garbledSpelling(listing: readonly string[], name: string): string | undefined {
  return garbledNamesIn(listing).byOutline.get(outlineOf(name));
}

function garbledNamesIn(listing: readonly string[]): GarbledNames {
  let garbled = garbledByListing.get(listing);
  if (!garbled) {
    const names = listing.filter((name) => name.includes(REPLACEMENT));
    garbled = { names: new Set(names), byOutline: new Map(names.map((name) => [outlineOf(name), name])) };
    garbledByListing.set(listing, garbled);
  }
  return garbled;
}

/** Returns what a name has in common with its garbled form: its ASCII, and where the rest is. */
function outlineOf(name: string): string {
  return name.replace(/\P{ASCII}+/gu, REPLACEMENT);
}
