// The second stage of a build makes the files that assets imply. A new kind of derived file is one more step.
import { deriveLanguages } from "./language-step.js";
import { deriveLinkedFiles } from "./linked-files.js";
import type { DeriveContext, DeriveResult, DeriveStep } from "./step.js";

export const DERIVE_STEPS: readonly DeriveStep[] = [deriveLinkedFiles, deriveLanguages];

/**
 * Runs the steps in order. A step may take every asset and link to be valid. The exception is the languages' step, which
 * checks the PO files of a project with errors too, since a translator cannot mend those errors.
 */
export async function derive(context: DeriveContext): Promise<DeriveResult> {
  const results: DeriveResult[] = [];
  if (context.evaluation.isValid) for (const step of DERIVE_STEPS) results.push(await step(context));
  else if (!context.project.recorder.hasChanges) results.push(await deriveLanguages({ ...context, checkOnly: true }));
  return {
    files: results.flatMap(({ files }) => files),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
    languages: results.find(({ languages }) => languages)?.languages,
  };
}
