// A child process in which one processor runs, one run at a time. A thread would not do: it cannot be ended while it
// is inside a native library or waits for a program, and a crash in such a library would end the watcher too.
import { type ChildProcess, fork } from "node:child_process";
import { reasonOf } from "../../../diagnostics/failure.js";
import { bundledFile } from "../../../files/bundled-file.js";
import type { DeclaredProcessor } from "../../../repo/plugins/processors.js";
import type { FromProcessor, PathDigest, RunOutcome, RunRequest } from "./messages.js";
import { ReadHistory } from "./read-history.js";

/** A process that is told to exit is killed after this long. */
const EXIT_GRACE_MS = 1000;
/** A process has paid for its start once its later runs have taken this many times as long as its first. */
const PAYBACK_FACTOR = 4;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

export class ProcessorProcess {
  readonly history = new ReadHistory();
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private readonly startTime = performance.now();
  /** How long the process took to start, load the module and do one run. */
  private firstRunMs: number | undefined;
  private hasEnded = false;
  private onMessage: (message: FromProcessor) => void = () => {};

  constructor(
    readonly processor: DeclaredProcessor,
    root: string,
  ) {
    this.child = fork(bundledFile("processor-host.cjs"), [], {
      cwd: root,
      execArgv: [],
      // What a processor logs must not get into the results.
      stdio: ["ignore", 2, 2, "ipc"],
      // In a group of its own, the process can be killed together with the programs that it has started.
      detached: HAS_PROCESS_GROUPS,
    });
    this.child.on("message", (message: FromProcessor) => this.onMessage(message));
    this.ended = new Promise((resolve) => {
      const onEnd = (message: string) => {
        this.hasEnded = true;
        // The process's last messages may be waiting in this same turn.
        setImmediate(() => this.onMessage({ kind: "crashed", thrown: { message } }));
        resolve();
      };
      this.child.on("error", (cause) => onEnd(`its process could not be started: ${reasonOf(cause)}`));
      this.child.on("exit", (status, signal) =>
        onEnd(signal ? `its process was ended by ${signal}` : `it exited with status ${status}`),
      );
    });
  }

  get isUsable(): boolean {
    return !this.hasEnded;
  }

  /** Whether the process has worked for so long that replacing it adds little to the build's time. */
  get hasPaidForStart(): boolean {
    return performance.now() - this.startTime > (1 + PAYBACK_FACTOR) * (this.firstRunMs ?? Number.POSITIVE_INFINITY);
  }

  /** Never rejects. `reads` are the paths that the processor read through its context, however the run ended. */
  run(request: RunRequest): Promise<{ outcome: RunOutcome; reads: PathDigest[] }> {
    const reads: PathDigest[] = [];
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.onMessage({ kind: "timed-out" }), this.processor.timeout * 1000);
      this.onMessage = (message) => {
        if (message.kind === "read") return void reads.push(message.read);
        clearTimeout(timer);
        this.firstRunMs ??= performance.now() - this.startTime;
        // An error between two runs leaves the process in an unknown state too.
        this.onMessage = ({ kind }) => kind === "crashed" && this.kill();
        if (message.kind === "crashed" || message.kind === "timed-out") this.kill();
        resolve({ outcome: message, reads });
      };
      // A request that cannot be sent means that the process has ended, which its own event reports.
      if (this.child.connected) this.child.send(request, () => {});
    });
  }

  /** Lets the process exit by itself, so that the processor's libraries can remove their temporary files. */
  async end(): Promise<void> {
    const timer = setTimeout(() => this.kill(), EXIT_GRACE_MS);
    if (this.child.connected) this.child.disconnect();
    await this.ended;
    clearTimeout(timer);
  }

  kill(): void {
    const { child } = this;
    this.hasEnded = true;
    try {
      if (HAS_PROCESS_GROUPS && child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    } catch {
      // All of the group has ended already.
    }
    child.kill("SIGKILL");
  }
}
