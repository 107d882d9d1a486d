// What a game and a watcher say to each other over the socket. Files go over HTTP, below the same address.

/** Both ends must have the same. */
export const PROTOCOL = 1;
/** The name under which a game serves its objects. */
export const OBJECTS = "objects";
export const FILES = "build/";

/** The game asks it first, and is answered with a `BuildState`. */
export interface Hello {
  readonly protocol: number;
  readonly name: string;
}

/** As `bake build --json` prints it. */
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

/** The watcher tells it after each build. */
export interface BuildState {
  /** Changes with the last good build. Undefined if there has been none. */
  readonly version: string | undefined;
  /** Each asset lies in a stretch of bytes of its own, as it does unless the build is a release. */
  readonly hasBlobs: boolean;
  /** By type. */
  readonly checksums: Readonly<Record<string, string>>;
  readonly diagnostics: readonly BuildDiagnostic[];
}

/** The game tells it, for the terminal. */
export interface Notice {
  readonly severity: "error" | "warning";
  readonly message: string;
  /** The lines below it. Notices that differ only in these are one. */
  readonly details?: readonly string[];
}
