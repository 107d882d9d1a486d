// Decides which results depend on a file that a processor read. A module may keep a table that it read in one run and
// use it in the next, so as a rule the later results of its process do too. The exception is a sidecar, a file named
// after an input as hero.json is after hero.png, which each run reads anew for its own input.
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import type { PathDigest } from "./messages.js";

export interface SortedReads {
  /** The reads on which only this run's result depends. */
  readonly own: readonly PathDigest[];
  /** The reads on which the later results of the process are taken to depend too. */
  readonly shared: readonly PathDigest[];
  /** Names the results that depend on the process's shared reads. It is undefined until there is such a read. */
  readonly group: string | undefined;
}

/** The history of one instance of a module. */
export class ReadHistory {
  /** The sidecars that earlier runs read, by what follows the input's stem in their names. */
  private readonly sidecars = new Map<string, PathDigest[]>();
  private group: string | undefined;
  /** Whether a run has read anything through its context. */
  hasReads = false;

  get hasSharedReads(): boolean {
    return this.group !== undefined;
  }

  /** Adds the reads of the next run. */
  add(inputs: readonly string[], reads: readonly PathDigest[]): SortedReads {
    const stems = new Set(inputs.map((path) => splitName(path).stem));
    const isSidecar = ([path]: PathDigest) => !path.endsWith("/") && stems.has(splitName(path).stem);
    const own = reads.filter(isSidecar);
    const suffixes = new Set(own.map(([path]) => splitName(path).suffix));
    // If this run has no sidecar of some kind, what looked like one may be a table that the module has kept.
    const kept = [...this.sidecars].filter(([suffix]) => !suffixes.has(suffix));
    for (const [suffix] of kept) this.sidecars.delete(suffix);
    for (const read of own) {
      const { suffix } = splitName(read[0]);
      if (!this.sidecars.get(suffix)?.push(read)) this.sidecars.set(suffix, [read]);
    }
    const shared = [...reads.filter((read) => !isSidecar(read)), ...kept.flatMap(([, earlier]) => earlier)];
    if (shared.length > 0) this.group ??= randomUUID();
    this.hasReads ||= reads.length > 0;
    return { own, shared, group: this.group };
  }
}

function splitName(path: string): { stem: string; suffix: string } {
  const [stem = "", ...extensions] = posix.basename(path).split(".");
  return { stem, suffix: extensions.join(".") };
}
