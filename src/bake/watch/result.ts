// The options of a watcher, and what it reports after each build.
import type { Failure } from "../../diagnostics/failure.js";
import { type BuildOptions, type BuildResult, type BuildRun, publicResultOf } from "../result.js";

export interface WatchOptions extends BuildOptions {
  /** Polls the files instead of waiting for events, for drives that send none. */
  readonly poll?: boolean;
  /** Called after each build, the first included. */
  readonly onBuild?: (result: WatchResult) => void;
  /** Called with what `bake watch` would print besides results, such as why bake.lock is not being written. */
  readonly onNotice?: (message: string) => void;
}

export interface WatchResult extends BuildResult {
  /** Why there could be no build at all: `bake.json`, the lock or the machine is at fault. */
  readonly failure?: string;
}

export interface Watcher {
  /** Waits for a build that is under way, and saves the cache. */
  close(): Promise<void>;
}

/** The full outcome of one of a watcher's builds, for the command line and the server. */
export type WatchReport = { readonly milliseconds: number } & (
  | { readonly run: BuildRun }
  | { readonly failure: Failure }
);

export function watchResultOf(report: WatchReport): WatchResult {
  if ("run" in report) return publicResultOf(report.run);
  const { diagnostics, message } = report.failure;
  return { ...publicResultOf({ ok: false, assets: 0, baked: 0, diagnostics }), failure: message };
}
