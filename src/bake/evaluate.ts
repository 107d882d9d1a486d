// The first stage of a build turns changed sources into assets and diagnostics. `Project` does the work: it writes
// nothing, and knows nothing of packs.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import type { AssetSink } from "../repo/asset-kind.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import { reachableRecords } from "../repo/reachable.js";

export interface EvaluateResult {
  /** The diagnostics of the whole project, and not only of what changed. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether later stages can rely on the assets: there is no error, and no file changed while it was read. */
  readonly isValid: boolean;
  /** The assets that a release's roots lead to, by type and key. Without roots it is undefined, and all assets ship. */
  readonly reachable?: ReadonlyMap<string, ReadonlyMap<string, RecordEntry>> | undefined;
}

/**
 * Updates the project. Each changed asset goes to `sink` as soon as it is finished, so that no value has to be kept.
 */
export function evaluate(project: Project, sink: AssetSink): EvaluateResult {
  const { recorder } = project;
  project.update(sink);
  if (recorder.hasChanges) return { diagnostics: [], isValid: false };
  // Collecting diagnostics runs the project's checks, which read files too and so may find a change.
  const diagnostics = project.diagnostics();
  if (recorder.hasChanges || diagnostics.some(isError)) return { diagnostics, isValid: false };
  return { diagnostics, isValid: true, reachable: reachableRecords(project) };
}
