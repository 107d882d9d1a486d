// The second stage of a build makes the files that assets imply. A new kind of derived file is one more step.
import { deriveLanguages } from "./language-step.js";
import { deriveLinkedFiles } from "./linked-files.js";
import type { DeriveContext, DeriveResult, DeriveStep } from "./step.js";

export const DERIVE_STEPS: readonly DeriveStep[] = [deriveLinkedFiles, deriveLanguages];

/** Runs the steps in order. None runs on a project with errors, so a step may take every asset and link to be valid. */
export async function derive(context: DeriveContext): Promise<DeriveResult> {
  const results: DeriveResult[] = [];
  if (context.evaluation.isValid) for (const step of DERIVE_STEPS) results.push(await step(context));
  return {
    files: results.flatMap(({ files }) => files),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
    languages: results.find(({ languages }) => languages)?.languages,
  };
}
