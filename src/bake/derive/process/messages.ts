// The messages between a build and the process that runs a processor. Files' bytes are never among them: the process
// reads its inputs and stores its outputs itself, so the build's own memory does not grow with them.
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Thrown } from "../../../repo/plugins/thread/messages.js";
import type { Members } from "../../../runtime/format/data/members.js";
import type { StoredFile } from "../../../runtime/format/manifest.js";

/** A path in the project, and the recorder's digest of it. */
export type PathDigest = readonly [path: string, digest: string | null];

/** Asks for one run of the processor. */
export interface RunRequest {
  readonly root: string;
  readonly module: string;
  readonly inputs: readonly PathDigest[];
  readonly options: Members;
  readonly target: string | undefined;
  /** The folder in which outputs are stored, each under its hash. In a check there is none, and they are dropped. */
  readonly store: string | undefined;
}

/** What one run made. */
export interface RunResult {
  /** The outputs, each with the path that it has in a build. */
  readonly outputs: readonly StoredFile[];
  /** For each input, the index of the output that stands for it, and its data. */
  readonly inputs: readonly { readonly output: number; readonly data?: unknown }[];
  /** What the processor reported through its context. */
  readonly diagnostics: readonly Diagnostic[];
}

export type RunOutcome =
  | { readonly kind: "done"; readonly result: RunResult }
  /** The processor threw or gave nonsense, or its module could not be loaded. */
  | { readonly kind: "failed" | "unloadable"; readonly thrown: Thrown }
  /** The process cannot go on, and must be ended. */
  | { readonly kind: "crashed"; readonly thrown: Thrown }
  | { readonly kind: "timed-out" }
  /** A file is not as the build saw it. */
  | { readonly kind: "changed"; readonly path: string };

/** A read is told at once, so that the build follows that file even if the run never ends. */
export type FromProcessor = RunOutcome | { readonly kind: "read"; readonly read: PathDigest };
