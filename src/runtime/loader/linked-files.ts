// `LinkedFiles` finds the files that assets name in `x-file` fields. No file is read until the game asks for it.

import { suggest } from "../format/data/nearest.js";
import { ContentError } from "../format/errors.js";
import type { FileListing, StoredFile } from "../format/manifest.js";

export class LinkedFiles {
  private byPath: Map<string, FileListing[]> | undefined;

  constructor(
    private readonly listings: readonly FileListing[],
    private readonly readStored: (stored: StoredFile) => Promise<Uint8Array>,
    private readonly urlOf: ((file: string) => string) | undefined,
  ) {}

  async read(path: string): Promise<Uint8Array> {
    return this.readStored(this.find(path));
  }

  url(path: string): string {
    const { file } = this.find(path);
    if (!this.urlOf)
      throw new ContentError("unreadable", "has no URL, since the build's reader has no `url`", { file });
    return this.urlOf(file);
  }

  data(path: string): unknown {
    // Two sprites of one name may share an atlas, and then only their data tells them apart.
    return deepFreeze(this.find(path, ({ data }) => JSON.stringify(data)).data);
  }

  /** Throws if the path could mean several listings that differ in the part that the caller wants. */
  private find(path: string, partOf: (listing: FileListing) => string | undefined = ({ file }) => file): FileListing {
    this.byPath ??= indexByPath(this.listings);
    const [first, ...others] = this.byPath.get(String(path).normalize("NFC")) ?? [];
    const quoted = JSON.stringify(path);
    if (!first) {
      const hint = suggest(
        String(path),
        this.listings.map(({ name }) => name),
      );
      const message = `no asset names the file ${quoted}, or it was missing when the build was made${hint}`;
      throw new ContentError("unknown-file", message);
    }
    const different = others.find((other) => partOf(other) !== partOf(first));
    if (!different) return first;
    const paths = [first, different].map(({ folder, name }) => JSON.stringify(folder + name));
    throw new ContentError("unknown-file", `${quoted} could be ${paths.join(" or ")}; ask for one of those`);
  }
}

/**
 * Indexes each file by the value that assets write, and by its path from bake.json. One value can name several files,
 * in different folders. A path wins over a value that happens to be the same text.
 */
function indexByPath(listings: readonly FileListing[]): Map<string, FileListing[]> {
  const byPath = new Map<string, FileListing[]>();
  for (const listing of listings) byPath.set(listing.name, [...(byPath.get(listing.name) ?? []), listing]);
  for (const listing of listings) byPath.set(listing.folder + listing.name, [listing]);
  return byPath;
}

function deepFreeze(value: unknown): unknown {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
