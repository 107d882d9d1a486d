// What a build tells its caller.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";

export interface BuildOptions {
  /** The folder with bake.json, or one below it. Default: the working folder. */
  readonly folder?: string;
  /** One of the `targets` of bake.json. Default: the whole project. */
  readonly target?: string;
  /** Makes warnings errors. */
  readonly strict?: boolean;
  /** Fails instead of changing bake.lock. */
  readonly frozen?: boolean;
}

export interface BuildResult {
  readonly ok: boolean;
  /** The assets in the project, templates aside. */
  readonly assets: number;
  /** The assets whose baked bytes this run made anew. */
  readonly baked: number;
  readonly diagnostics: readonly Diagnostic[];
}

export interface RunOptions extends BuildOptions {
  /** Writes nothing at all. */
  readonly checkOnly?: boolean;
  readonly depfile?: string | undefined;
  /** Another bake has its turn. */
  readonly onWait?: (owner: string) => void;
  readonly onProgress?: (done: number, total: number) => void;
}

/** What holds of a project's files as they were, whatever the options of the run. */
export interface Verdict {
  readonly assets: number;
  readonly diagnostics: readonly Diagnostic[];
  /** The out folder has this build. */
  readonly isPublished: boolean;
  /** A plugin could not be loaded, for a cause that may go away unseen. */
  readonly hasFailedPlugin: boolean;
  readonly out: string;
  readonly bytes: number;
}

export interface Run extends BuildResult {
  readonly verdict: Verdict;
  /** A type is there twice if a file changed under the run. */
  readonly reasons: readonly Baked[];
  /** It may have, with nothing baked: after an asset is removed, or a failed run has baked them all. */
  readonly hasWritten?: boolean;
}

export interface Baked {
  readonly type: string;
  readonly keys: readonly string[];
  /** Why, for these keys and maybe more. */
  readonly reasons: ReadonlyMap<string, string>;
}

/** Why each asset was baked, by `Type:key`. */
export function explanationOf(baked: readonly Baked[]): Map<string, string> {
  return new Map(
    baked.flatMap(({ type, keys, reasons }) =>
      keys.map((key) => [`${type}:${key}`, reasons.get(key) as string] as const),
    ),
  );
}

export function judged(diagnostics: readonly Diagnostic[], { strict }: BuildOptions): readonly Diagnostic[] {
  return strict ? diagnostics.map((diagnostic) => ({ ...diagnostic, severity: "error" })) : diagnostics;
}

export function runOf(verdict: Verdict, diagnostics: readonly Diagnostic[], reasons: Run["reasons"] = []): Run {
  const repeats = new Set(reasons.map(({ type }) => type)).size < reasons.length;
  const baked = repeats ? explanationOf(reasons).size : reasons.reduce((sum, { keys }) => sum + keys.length, 0);
  return { ok: !diagnostics.some(isError), assets: verdict.assets, baked, diagnostics, verdict, reasons };
}

/** Without what is only for the terminal. */
export function resultOf({ ok, assets, baked, diagnostics }: BuildResult): BuildResult {
  return { ok, assets, baked, diagnostics: diagnostics.map(({ excerpt: _, ...diagnostic }) => diagnostic) };
}
