// The options and the result of a build, both as the package exports them and with the extra members that the command
// line and the server use.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { type Manifest, storedFiles, totalSize } from "../runtime/format/manifest.js";
import type { WriteGuard } from "./publish/write-guard.js";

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
  /** The number of assets, not counting templates. Once a build is published, only those that it ships count. */
  readonly assets: number;
  /** The number of assets whose baked bytes this run made anew. */
  readonly baked: number;
  readonly diagnostics: readonly Diagnostic[];
}

export interface RunOptions extends BuildOptions {
  /** Writes nothing at all. */
  readonly checkOnly?: boolean;
  /** The path at which to write a Make rule that lists the build's inputs. */
  readonly depfile?: string | undefined;
  /** Called once if the build has to wait for another, with a description of the process that holds the build lock. */
  readonly onWait?: (owner: string) => void;
  /** Called before the sources are read, with their paths and a function that makes one absolute. */
  readonly onStart?: (files: readonly string[], absolute: (file: string) => string) => void;
  readonly onProgress?: (done: number, total: number) => void;
  /** Called with the number of linked files that processors have finished. */
  readonly onProcess?: (done: number, total: number) => void;
  /** Ends the processors that are running. The build then fails. */
  readonly signal?: AbortSignal | undefined;
  readonly guard?: WriteGuard;
}

/** The facts about a build that do not depend on its options, so that the cache can reuse them under other options. */
export interface BuildSummary {
  /** How many assets were checked, which includes those that a target leaves out. */
  readonly assets: number;
  readonly publishedAssets: number;
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the out folder has this build. */
  readonly isPublished: boolean;
  /**
   * Whether a plugin failed to load, or a processor failed. The cause may go away with no change to a recorded file,
   * so the next build retries.
   */
  readonly hasFailedPlugin: boolean;
  /** The path of the out folder, from the project's root. */
  readonly out: string;
  /** The total size of the files that the manifest lists, or 0 if the build is not published. */
  readonly bytes: number;
}

export interface BuildRun extends BuildResult {
  readonly summary: BuildSummary;
  /** What was baked, and why. A type may be listed more than once if the build had to start over. */
  readonly reasons: readonly BakedAssets[];
  /**
   * Whether output was written. That can happen with nothing baked, as after a removal or when a failed run did the
   * baking.
   */
  readonly hasWritten?: boolean;
}

export interface BakedAssets {
  readonly type: string;
  readonly keys: readonly string[];
  /** Why each asset was evaluated, by key. It also covers assets that were evaluated and came out unchanged. */
  readonly reasons: ReadonlyMap<string, string>;
}

/** Returns why each asset was baked, by `Type:key`. */
export function explanationOf(baked: readonly BakedAssets[]): Map<string, string> {
  return new Map(
    baked.flatMap(({ type, keys, reasons }) =>
      keys.map((key) => [`${type}:${key}`, reasons.get(key) as string] as const),
    ),
  );
}

/** Turns warnings into errors if the `strict` option is set. */
export function applyStrict(diagnostics: readonly Diagnostic[], { strict }: BuildOptions): readonly Diagnostic[] {
  return strict ? diagnostics.map((diagnostic) => ({ ...diagnostic, severity: "error" })) : diagnostics;
}

export function makeRun(
  summary: BuildSummary,
  diagnostics: readonly Diagnostic[],
  reasons: BuildRun["reasons"] = [],
): BuildRun {
  const hasRepeatedType = new Set(reasons.map(({ type }) => type)).size < reasons.length;
  const baked = hasRepeatedType ? explanationOf(reasons).size : reasons.reduce((sum, { keys }) => sum + keys.length, 0);
  return { ok: !diagnostics.some(isError), assets: summary.assets, baked, diagnostics, summary, reasons };
}

/** Returns `run` as it stands once `manifest` is published. */
export function publishedRun(run: BuildRun, manifest: Manifest, hasWritten: boolean): BuildRun {
  const assets = manifest.packs.reduce((sum, { count }) => sum + count, 0);
  const bytes = totalSize(storedFiles(manifest));
  return { ...run, assets, summary: { ...run.summary, publishedAssets: assets, bytes, isPublished: true }, hasWritten };
}

/** Returns only the public members of a result, and drops the source excerpts that are meant for the terminal. */
export function publicResultOf({ ok, assets, baked, diagnostics }: BuildResult): BuildResult {
  return { ok, assets, baked, diagnostics: diagnostics.map(({ excerpt: _, ...diagnostic }) => diagnostic) };
}
