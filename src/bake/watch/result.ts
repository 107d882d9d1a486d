// What a watcher is told, and tells.
import type { Failure } from "../../diagnostics/failure.js";
import { type BuildOptions, type BuildResult, type Run, resultOf } from "../result.js";

export interface WatchOptions extends BuildOptions {
  /** Looks at the files over and over, for drives that send no events. */
  readonly poll?: boolean;
  /** Called after each build, the first included. */
  readonly onBuild?: (result: WatchResult) => void;
}

export interface WatchResult extends BuildResult {
  /** Why there could be no build at all: `bake.json`, the lock or the machine is at fault. */
  readonly failure?: string;
}

export interface Watcher {
  /** Waits for a build that is under way, and saves the cache. */
  close(): Promise<void>;
}

export type WatchReport = { readonly milliseconds: number } & ({ readonly run: Run } | { readonly failure: Failure });

export function watchResultOf(report: WatchReport): WatchResult {
  if ("run" in report) return resultOf(report.run);
  const { diagnostics, message } = report.failure;
  return { ...resultOf({ ok: false, assets: 0, baked: 0, diagnostics }), failure: message };
}
