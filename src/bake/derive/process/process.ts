// Has the project's processors make the files that `x-process` asks for, unless their results are stored already.
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { Disk } from "../../../files/disk.js";
import type { FileLink } from "../../../repo/catalog-entries.js";
import { compareUtf8 } from "../../../runtime/format/data/utf8.js";
import type { StoredFile } from "../../../runtime/format/manifest.js";
import type { DeriveContext, DerivedFile } from "../step.js";
import { conflictErrors } from "./conflicts.js";
import { type Job, jobsFor, usesOf } from "./jobs.js";
import type { RunResult } from "./messages.js";
import { nameOfOutput } from "./outputs.js";
import { ResultStore } from "./result-store.js";

/** All of a `DerivedFile` but the names by which a game asks for it. */
export type FileVersion = Omit<DerivedFile, "folder" | "name">;

export interface ProcessedFiles {
  /** The output that stands for each input, by the input's path. */
  readonly byInput: ReadonlyMap<string, FileVersion>;
  /** The outputs that a game may ask for by their own names, sorted by those. */
  readonly outputs: readonly DerivedFile[];
  readonly diagnostics: readonly Diagnostic[];
}

/** `links` are all the links that ship, with those that only want a copy. */
export async function processFiles(links: readonly FileLink[], context: DeriveContext): Promise<ProcessedFiles> {
  const { project, checkOnly, processing: settings } = context;
  const uses = usesOf(links, project);
  const nothing = { byInput: new Map(), outputs: [], diagnostics: conflictErrors(uses, context) };
  if (nothing.diagnostics.length > 0 || !settings) return nothing;

  const jobs = jobsFor(uses, project);
  const store = new ResultStore(project.root, project.target, project.recorder, !checkOnly);
  const isAvailable = (output: StoredFile) => checkOnly || context.isPublished(output) || store.hasIntact(output);
  const results = new Map<Job, RunResult>();
  for (const job of jobs) {
    const result = store.find(job);
    if (result?.outputs.every(isAvailable)) results.set(job, result);
  }
  let errors: Diagnostic[] = [];
  if (results.size < jobs.length) {
    const { JobRunner } = await import("./job-runner.js");
    const missing = jobs.filter((job) => !results.has(job));
    const runner = new JobRunner(missing, project, store, !checkOnly, settings);
    await runner.run();
    for (const [job, result] of runner.results) results.set(job, result);
    errors = runner.errors;
  }
  project.processorReads = store.dependencies;
  // The build is going to start over.
  if (project.recorder.hasChanges) return nothing;
  if (!checkOnly) store.pruneAndSave(jobs);
  const diagnostics = [...errors, ...[...results.values()].flatMap((result) => result.diagnostics)];
  return { ...filesOf(results, new Disk(store.folder)), diagnostics };
}

function filesOf(results: ReadonlyMap<Job, RunResult>, store: Disk): Omit<ProcessedFiles, "diagnostics"> {
  const byInput = new Map<string, FileVersion>();
  const named = new Map<string, DerivedFile>();
  for (const [job, { inputs, outputs }] of results) {
    const paths = job.inputs.map(([path]) => path);
    const source = paths[0] as string;
    const versions = outputs.map((output) => ({ ...output, source, chunks: () => store.chunks(output.sha256) }));
    for (const [i, { output, data }] of inputs.entries())
      byInput.set(paths[i] as string, { ...(versions[output] as FileVersion), data });
    for (const version of versions) {
      const name = nameOfOutput(version);
      // A game can learn the name of a run's only output from nothing but data. Most such outputs need no listing.
      if (versions.length > 1 || JSON.stringify(inputs).includes(name))
        named.set(name, { ...version, folder: "", name });
    }
  }
  return { byInput, outputs: [...named.values()].sort((a, b) => compareUtf8(a.name, b.name)) };
}
