// This file prints the outcome of a build or a failure: as text for a person, as JSON, or as annotations for GitHub.

import { relative, resolve, sep } from "node:path";
import { type BuildResult, type BuildRun, explanationOf, publicResultOf } from "../bake/result.js";
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import type { Failure } from "../diagnostics/failure.js";
import { count } from "../diagnostics/phrases.js";
import { formatAnnotation } from "../diagnostics/print.js";
import { foldSharedCauses } from "../diagnostics/shared-causes.js";
import { locateProject } from "../repo/locate-project.js";
import { paintFor, print, printDiagnostics, printError, printTable } from "./terminal.js";

export interface CommonFlags {
  readonly target?: string;
  /** The folder that `-C` gives. */
  readonly folder: string;
  readonly json?: boolean;
  readonly explain?: boolean;
  readonly reporter?: "text" | "github";
  /** The address of the live link, for a watcher's JSON. */
  readonly live?: string | false;
}

export function reportRun(
  run: BuildRun,
  verb: "baked" | "checked",
  milliseconds: number,
  flags: CommonFlags,
  clock = "",
): void {
  const explanation = flags.explain ? explanationOf(run.reasons) : undefined;
  if (flags.json) {
    print(
      JSON.stringify({
        ...publicResultOf(run),
        explanation: explanation && Object.fromEntries(explanation),
        live: flags.live || undefined,
      }),
    );
    return;
  }
  printTable([...(explanation ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)));
  reportDiagnostics(run.diagnostics, flags);
  const errors = run.diagnostics.filter(isError).length;
  const warnings = run.diagnostics.length - errors;
  const paint = paintFor(run.ok ? "stdout" : "stderr");
  const warned = warnings > 0 ? `, ${paint("yellow", count(warnings, "warning"))}` : "";
  const time = milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  if (run.ok) print(`${clock}${paint("green", summaryOf(run, verb))}${warned} (${time})`);
  else
    printError(
      `${clock}${paint("red", count(errors, "error"))}${warned}${verb === "baked" ? "; nothing was written" : ""} (${time})`,
    );
}

function summaryOf({ assets, baked, summary, hasWritten }: BuildRun, verb: "baked" | "checked"): string {
  if (verb === "checked") return `checked ${count(assets, "asset")}`;
  const size =
    summary.bytes < 1e6 ? `${(summary.bytes / 1e3).toFixed(1)} kB` : `${(summary.bytes / 1e6).toFixed(1)} MB`;
  if (baked === 0 && assets > 0)
    return `${hasWritten ? `updated ${summary.out}` : `${summary.out} is up to date`}: ${count(assets, "asset")}, ${size}`;
  const share = baked >= assets ? "" : `${count(baked, "").replace(/ s?$/, "")} of `;
  return `baked ${share}${count(assets, "asset")} into ${summary.out}, ${size}`;
}

export function printWaiting(owner: string): void {
  printError(`waiting for another bake, ${owner}`);
}

/** Warns that a query's answer may be incomplete, if the content has errors. */
export function warnOfErrors(diagnostics: readonly Diagnostic[]): void {
  const errors = foldSharedCauses(diagnostics).filter(isError).length;
  if (errors > 0)
    printError(`the answer may be incomplete: the content has ${count(errors, "error")}, which \`bake check\` shows`);
}

/** `givesResult` is for the commands whose `--json` prints a build result, which they must do on a failure too. */
export function reportFailure({ message, diagnostics }: Failure, flags: CommonFlags, givesResult: boolean): void {
  if (flags.json && givesResult) {
    const result: BuildResult = { ok: false, assets: 0, baked: 0, diagnostics };
    print(JSON.stringify({ ...publicResultOf(result), failure: message, live: flags.live || undefined }));
  }
  reportDiagnostics(diagnostics, flags);
  printError(`${paintFor("stderr")("red", "bake:")} ${message}`);
}

function reportDiagnostics(diagnostics: readonly Diagnostic[], { reporter, folder }: CommonFlags): void {
  printDiagnostics(diagnostics);
  if (reporter !== "github" || diagnostics.length === 0) return;
  const root = locateProject(folder);
  const inRepository = (file: string) =>
    relative(process.env.GITHUB_WORKSPACE ?? ".", resolve(root, file)).replaceAll(sep, "/");
  for (const diagnostic of diagnostics) print(formatAnnotation(diagnostic, inRepository));
}
