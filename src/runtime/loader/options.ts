// These types are the arguments of `loadContent`: where a build comes from, and how to open it.

/** Gives the bytes of a build's file, named relative to the build with `/`. */
export interface ContentReader {
  read(file: string): Promise<Uint8Array>;
  /** Returns the URL of a file. `Content.fileUrl` needs this method. */
  url?(file: string): string;
}

/** A build's folder, its URL, or a reader of its files. */
export type ContentSource = string | URL | ContentReader;

/** Receives the number of bytes read so far, and the number to read in all. */
export type ProgressListener = (done: number, total: number) => void;

export interface LoadOptions {
  /** The packages to load, with those that they need. The default is every package. */
  readonly packages?: readonly string[];
  /** The language to start in, as for `Content.setLanguage`. The default is the source language. */
  readonly language?: string;
  /**
   * Reads no pack while opening. From a folder, a pack is then read when it is first needed. From a URL or a reader,
   * the game calls `loadTypes` before it uses a type.
   */
  readonly lazy?: boolean;
  /** Called after each file with the number of bytes read so far, and the number to read in all. */
  readonly onProgress?: ProgressListener;
  /** Checks every file against its hash in the manifest. */
  readonly verify?: boolean;
  /** The type model that the game was compiled against, as JSON. The `load` in the generated content.ts passes it. */
  readonly expected?: string;
  /** Loads content even if its enums and unions have members that the `expected` types lack. */
  readonly allowUnknownMembers?: boolean;
}
