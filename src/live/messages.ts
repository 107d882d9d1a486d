// These are the messages between a game and a watcher. They go over the socket, while the build's files go over HTTP,
// below the same address.

/** The version of these messages. A game and a watcher must have the same version. */
export const PROTOCOL = 1;
/** The name under which a game serves the provider of its objects. */
export const OBJECTS_PROVIDER = "objects";
/** The path, below the link's address, at which the watcher serves the build's files. */
export const FILES_PATH = "build/";

/** The game's first request, "hello". The watcher answers with a `BuildState`. */
export interface Hello {
  readonly protocol: number;
  readonly name: string;
}

/** A diagnostic, in the form that `bake build --json` prints. */
export interface BuildDiagnostic {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly notes: readonly {
    readonly message: string;
    readonly file?: string;
    readonly line?: number;
    readonly column?: number;
  }[];
}

/** The message "build", which the watcher sends after each build. */
export interface BuildState {
  /** Identifies the last good build. It is undefined if no build has succeeded. */
  readonly version: string | undefined;
  /** Whether each asset has a range of bytes to itself. In a release build it does not. */
  readonly hasBlobs: boolean;
  /** The checksum of each type, by the type's name. */
  readonly checksums: Readonly<Record<string, string>>;
  readonly diagnostics: readonly BuildDiagnostic[];
}

/** The message "notice", which a game sends for the watcher to print in the terminal. */
export interface Notice {
  readonly severity: "error" | "warning";
  readonly message: string;
  /** Lines to print below the message. Notices that differ only in their details count as the same notice. */
  readonly details?: readonly string[];
}
