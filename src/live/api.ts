// What a game sees of the live link.
import type { Change } from "./difference.js";
import type { BuildDiagnostic } from "./messages.js";

export interface LinkOptions {
  /** What the terminal and the tools call this game. */
  readonly name?: string;
  /** Called when `isConnected`, `isWaiting`, `diagnostics` or `warnings` has changed. It may call `apply`. */
  onStatus?(link: Link): void;
}

export interface Link {
  /** Swaps in a waiting build, and reloads the worlds that run on the content. Undefined if none is waiting. */
  apply(): Change | undefined;
  /** Shows an object to tools as `type:key`, and returns the way to hide it again. */
  expose(type: string, key: string, object: object): () => void;
  close(): void;
  readonly isConnected: boolean;
  /** A build has arrived, and `apply` would swap it in. */
  readonly isWaiting: boolean;
  /** Those of the watcher's latest build. While any is an error, the game keeps the last good one. */
  readonly diagnostics: readonly BuildDiagnostic[];
  /** The types that are not what the game was compiled against, and why a build cannot be taken. */
  readonly warnings: readonly string[];
}
