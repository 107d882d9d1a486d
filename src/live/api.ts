// These are the public types of `gamebake/live`: what a game sees of the live link.
import type { Change } from "./comparison.js";
import type { BuildDiagnostic } from "./messages.js";

export interface LinkOptions {
  /** The name by which the terminal and the tools show this game. */
  readonly name?: string;
  /** Called when `isConnected`, `isWaiting`, `diagnostics` or `warnings` has changed. The listener may call `apply`. */
  onStatus?(link: Link): void;
}

export interface Link {
  /**
   * Swaps in a waiting build, reloads the worlds that run on the content, and returns what changed. Returns undefined
   * if no build is waiting, or if the build cannot be taken now.
   */
  apply(): Change | undefined;
  /** Shows an object to tools as `type:key`, and returns a function that hides it again. */
  expose(type: string, key: string, object: object): () => void;
  close(): void;
  readonly isConnected: boolean;
  /** Whether a build has arrived that `apply` would swap in. */
  readonly isWaiting: boolean;
  /** The diagnostics of the watcher's latest build. While any is an error, the game keeps the last good build. */
  readonly diagnostics: readonly BuildDiagnostic[];
  /** A message for each type that differs from what the game was compiled against, and one if a build was refused. */
  readonly warnings: readonly string[];
}
