// Finds the diagnostics that `bake check` gives, again and again as files change. It runs the stages of a build that
// can report something, and leaves out packing and publishing, so it keeps no blobs and writes nothing. It runs no
// processor either, since one may take minutes.
import { type Diagnostic, error, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { asFailure, type Failure } from "../diagnostics/failure.js";
import { foldSharedCauses } from "../diagnostics/shared-causes.js";
import type { AssetSink } from "../repo/asset-kind.js";
import type { Project } from "../repo/project.js";
import type { Setup } from "../repo/setup.js";
import { LOCK_FILE } from "../schema/layout/lock.js";
import { derive } from "./derive/derive.js";
import { LanguageCache } from "./derive/language-step.js";
import { evaluate } from "./evaluate.js";
import type { BuildSnapshot } from "./last-snapshot.js";
import { encodingError } from "./pack/asset-encoder.js";
import { type BuildPlan, makePlan, type StoredPlan } from "./plan.js";

/** A file that keeps changing while it is read is left for the next check. */
const MAX_ATTEMPTS = 10;

export class Checker {
  /** The diagnostics of the last check that ended. */
  diagnostics: readonly Diagnostic[] = [];
  private readonly languageCache: LanguageCache;
  private plan: BuildPlan | undefined;
  private readonly storedPlan: StoredPlan | undefined;
  /** The layouts with which the assets in the project's catalogs were encoded. */
  private layoutHashes: ReadonlyMap<string, string>;

  /** `known` must be the snapshot from which the project starts. */
  constructor(known?: BuildSnapshot) {
    this.languageCache = new LanguageCache(known?.languages);
    this.storedPlan = known?.plan;
    this.layoutHashes = known?.layoutHashes ?? new Map();
  }

  /** Brings the project up to date, even if its lock is broken. Throws a `Failure` if its setup cannot be loaded. */
  async check(project: Project): Promise<void> {
    for (let attempt = 0; attempt === 0 || (project.recorder.hasChanges && attempt < MAX_ATTEMPTS); attempt += 1) {
      const lockErrors = this.updatePlan(project, await project.prepare());
      const { plan, languageCache } = this;
      const evaluation = evaluate(project, sinkFor(plan));
      const derived = await derive({
        project,
        evaluation,
        fileSizes: new Map(),
        languageCache,
        isPublished: () => false,
        checkOnly: true,
      });
      const found = plan ? [...plan.diagnostics, ...evaluation.diagnostics, ...derived.diagnostics] : lockErrors;
      this.diagnostics = foldSharedCauses(sortDiagnostics(found));
    }
  }

  /** Returns the errors that keep a plan from being made. */
  private updatePlan(project: Project, setup: Setup): readonly Diagnostic[] {
    const { recorder } = project;
    if (this.plan?.setup === setup && this.plan.lockDigest === recorder.digest(LOCK_FILE)) return [];
    const before = this.layoutHashes;
    [this.plan, this.layoutHashes] = [undefined, new Map()];
    try {
      this.plan = makePlan(setup, recorder, this.storedPlan);
    } catch (cause) {
      const failure = asFailure(cause);
      if (!failure) throw cause;
      return diagnosticsOfFailure(failure, "bad-lock", LOCK_FILE);
    }
    this.layoutHashes = this.plan.layoutHashes;
    for (const [type, hash] of this.layoutHashes)
      if (before.get(type) !== hash) project.reset(type, "its layout changed");
    return [];
  }
}

/** A failure that points nowhere is reported at the top of `file`. */
export function diagnosticsOfFailure(
  { message, diagnostics }: Failure,
  code: "bad-lock" | "bad-project",
  file: string,
): readonly Diagnostic[] {
  return diagnostics.length > 0 ? diagnostics : [error(code, file, message)];
}

/** Returns a sink that encodes each asset only to learn whether it can be baked. */
function sinkFor(plan: BuildPlan | undefined): AssetSink {
  const entries = new Map(plan?.model.types.map(({ name, entry }) => [name, entry]));
  return {
    put(type, key, value) {
      const entry = entries.get(type);
      try {
        if (entry !== undefined && value !== undefined) plan?.encoder.encode(entry, key, value);
        return undefined;
      } catch (cause) {
        return encodingError(cause);
      }
    },
  };
}
