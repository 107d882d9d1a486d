// Runs the jobs that have no stored result, side by side. Each lane has one process at a time, and takes the next job
// when it is free. No process outlasts the build, so a processor never sees what an older version of it kept.
import { availableParallelism } from "node:os";
import { type Diagnostic, isError } from "../../../diagnostics/diagnostic.js";
import { Failure } from "../../../diagnostics/failure.js";
import { PROJECT_FILE } from "../../../files/file-system.js";
import { TOO_LARGE_DIGEST } from "../../../files/recorder.js";
import type { DeclaredProcessor } from "../../../repo/plugins/processors.js";
import type { Project } from "../../../repo/project.js";
import type { ProcessSettings } from "../step.js";
import { jobError } from "./job-error.js";
import type { Job } from "./jobs.js";
import type { PathDigest, RunResult } from "./messages.js";
import { ProcessorProcess } from "./processor-process.js";
import type { ResultStore } from "./result-store.js";

/** Each lane is a process with a heap and libraries of its own, so a large machine does not get one for each core. */
const MAX_LANES = 16;
/** How often progress is reported while no job ends, and the processors' code is checked for changes. */
const TICK_MS = 500;
const TICKS_PER_SAVE = 10;
/** How often a job is run if a file differs while the job reads it, and yet is unchanged afterwards. */
const MAX_ATTEMPTS = 3;
/**
 * A module may keep what it has read, so only a new process is sure not to depend on the reads of earlier runs. A lane
 * replaces its process after each run that reads this many times, and from then on only when that costs little.
 */
const EAGER_RESTARTS = 10;

export class JobRunner {
  readonly results = new Map<Job, RunResult>();
  readonly errors: Diagnostic[] = [];
  private readonly processes = new Set<ProcessorProcess>();
  /** The processors that could not be loaded or took too long. Their other jobs would only repeat that. */
  private readonly abandoned = new Set<DeclaredProcessor>();
  private readonly code: readonly string[];
  private started = 0;
  private filesDone = 0;
  private readonly fileCount: number;

  constructor(
    private readonly jobs: readonly Job[],
    private readonly project: Project,
    private readonly store: ResultStore,
    private readonly mayWrite: boolean,
    private readonly settings: ProcessSettings,
  ) {
    this.fileCount = jobs.reduce((sum, { inputs }) => sum + inputs.length, 0);
    this.code = [...new Set(jobs.map(({ processor }) => processor))].flatMap(({ code }) => code.files);
  }

  /** Stops early if a file is found to have changed. Throws a `Failure` if the settings' signal stops it. */
  async run(): Promise<void> {
    const { signal } = this.settings;
    let ticks = 0;
    const timer = setInterval(() => this.tick(++ticks % TICKS_PER_SAVE === 0), TICK_MS);
    const laneCount = Math.min(Math.max(2, availableParallelism()), MAX_LANES, this.jobs.length);
    signal?.addEventListener("abort", this.killAll);
    this.reportProgress();
    try {
      await Promise.all(Array.from({ length: laneCount }, () => this.runLane()));
    } finally {
      clearInterval(timer);
      signal?.removeEventListener("abort", this.killAll);
      this.killAll();
    }
    this.checkCodeAndSave(true);
    if (signal?.aborted) throw new Failure("the build was stopped");
  }

  private get shouldStop(): boolean {
    return this.project.recorder.hasChanges || !!this.settings.signal?.aborted;
  }

  private readonly killAll = (): void => {
    for (const each of this.processes) each.kill();
  };

  private reportProgress(): void {
    this.settings.onProgress?.(this.filesDone, this.fileCount);
  }

  private tick(shouldSave: boolean): void {
    this.reportProgress();
    // Whoever mends a processor that hangs, or raises its limit, should not have to wait for the limit.
    if (!this.checkCodeAndSave(shouldSave)) this.killAll();
  }

  /** Returns false if bake.json or a processor's code has changed. A result may then be of either version. */
  private checkCodeAndSave(shouldSave: boolean): boolean {
    const { recorder } = this.project;
    const paths = [PROJECT_FILE, ...this.code];
    recorder.refresh(paths);
    const isSame = !paths.some((path) => recorder.changed.has(path));
    if (isSame && shouldSave && this.mayWrite) this.store.save();
    return isSame;
  }

  private async runLane(): Promise<void> {
    let current: ProcessorProcess | undefined;
    let restarts = 0;
    const endCurrent = async () => {
      await current?.end();
      if (current) this.processes.delete(current);
      current = undefined;
    };
    while (this.started < this.jobs.length && !this.shouldStop) {
      const job = this.jobs[this.started++] as Job;
      for (let attempt = 1; attempt <= MAX_ATTEMPTS && !this.abandoned.has(job.processor); attempt += 1) {
        if (current?.processor !== job.processor || !current.isUsable) {
          await endCurrent();
          if (this.shouldStop) return;
          current = new ProcessorProcess(job.processor, this.project.root);
          this.processes.add(current);
        }
        if (await this.runJob(job, current, attempt === MAX_ATTEMPTS)) break;
        current.kill();
      }
      this.filesDone += job.inputs.length;
      this.reportProgress();
      if (current && shouldRestart(current, restarts)) {
        restarts += 1;
        await endCurrent();
      }
    }
    await endCurrent();
  }

  /** Returns false if the run saw other files than the build does, and so counts for nothing. */
  private async runJob(job: Job, worker: ProcessorProcess, isLastAttempt: boolean): Promise<boolean> {
    const { root, target, recorder } = this.project;
    const { processor, inputs, options } = job;
    const store = this.mayWrite ? this.store.folder : undefined;
    const { outcome, reads } = await worker.run({ root, module: processor.file, inputs, options, target, store });
    if (this.shouldStop) return false;
    for (const [path] of reads) this.store.dependencies.add(path);
    // The build hashes a linked file of any size, so it may have a digest for a file that is too large to read.
    const differing = reads.find(([path, digest]) => recorder.digest(path) !== digest && digest !== TOO_LARGE_DIGEST);
    const changed = outcome.kind === "changed" ? outcome.path : differing?.[0];
    if (changed !== undefined) {
      // One change is seldom alone, and finding all of them now spares the build from starting over for each.
      recorder.refresh([changed]);
      recorder.refresh();
      if (isLastAttempt) this.errors.push(jobError(job, { kind: "changed", path: changed }, root));
      return false;
    }
    const seen = reads.map(([path]): PathDigest => [path, recorder.digest(path)]);
    const sorted = worker.history.add(
      inputs.map(([path]) => path),
      seen,
    );
    if (outcome.kind === "done" && !outcome.result.diagnostics.some(isError)) {
      this.results.set(job, outcome.result);
      this.store.add(job, outcome.result, sorted);
      return true;
    }
    this.store.addSharedReads(sorted);
    // An unloadable module is reported once, since each process finds it and locating a syntax error is slow.
    if (outcome.kind === "unloadable" && this.abandoned.has(processor)) return true;
    if (outcome.kind === "unloadable" || outcome.kind === "timed-out") this.abandoned.add(processor);
    this.errors.push(...(outcome.kind === "done" ? outcome.result.diagnostics : [jobError(job, outcome, root)]));
    return true;
  }
}

function shouldRestart({ history, hasPaidForStart }: ProcessorProcess, restarts: number): boolean {
  return restarts < EAGER_RESTARTS ? history.hasReads : history.hasSharedReads && hasPaidForStart;
}
