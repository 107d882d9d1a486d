// The program of a processor's process. It imports one processor, and runs it whenever the build asks.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { type Diagnostic, error, warning } from "../../../diagnostics/diagnostic.js";
import { reasonOf } from "../../../diagnostics/failure.js";
import { digestOf } from "../../../files/digest.js";
import { Disk } from "../../../files/disk.js";
import { projectPath } from "../../../files/file-system.js";
import { Recorder } from "../../../files/recorder.js";
import type { PluginRange, Processor, ProcessorContext } from "../../../repo/plugins/api.js";
import { PluginReader } from "../../../repo/plugins/reader.js";
import { toThrown } from "../../../repo/plugins/thread/messages.js";
import type { FromProcessor, RunOutcome, RunRequest } from "./messages.js";
import { RunOutputs } from "./outputs.js";

/**
 * A thread that ends this process and its children once the build is gone, even if the processor is in an endless loop.
 * Windows needs none, since it ends a child with its parent.
 */
const WATCHDOG = `const parent = require("node:worker_threads").workerData;
setInterval(() => process.ppid !== parent && process.kill(-process.pid, "SIGKILL"), 250);`;

const post = process.send?.bind(process);
const send = (message: FromProcessor) => process.connected && post?.(message, () => {});
let isRunning = false;

async function run(request: RunRequest): Promise<RunOutcome> {
  let main: unknown;
  try {
    main = (await import(pathToFileURL(resolve(request.root, request.module)).href)).default;
    if (typeof main !== "function") throw new TypeError("it has no function as its default export");
  } catch (cause) {
    return { kind: "unloadable", thrown: toThrown(cause) };
  }
  try {
    return await runOnInputs(main as Processor, request);
  } catch (cause) {
    return { kind: "failed", thrown: toThrown(cause) };
  }
}

async function runOnInputs(main: Processor, { root, inputs, options, target, store }: RunRequest): Promise<RunOutcome> {
  const disk = new Disk(root);
  const files: { path: string; bytes: Uint8Array }[] = [];
  for (const [path, digest] of inputs) {
    const bytes = readInput(disk, path);
    if (!bytes || digestOf(bytes) !== digest) return { kind: "changed", path };
    files.push({ path, bytes });
  }
  const paths = files.map(({ path }) => path);
  const diagnostics: Diagnostic[] = [];
  const recorder = new Recorder(disk);
  recorder.listeners.add((path) => send({ kind: "read", read: [path, recorder.digest(path)] }));
  const reader = new PluginReader(root, recorder, (diagnostic) => diagnostics.push(diagnostic));
  const reporter = (make: typeof error, name: string) => (given: PluginRange | string | undefined, message: string) => {
    const at = given ?? (paths[0] as string);
    const misuse = (what: string) => new TypeError(`it gave ${name} ${what}; call ${name}(path, message)`);
    if (message === undefined) throw misuse("no message");
    if (typeof at !== "string" && typeof at.file !== "string") throw misuse("neither a file's path nor a range");
    const range = typeof at === "string" ? projectPath(root, at) : reader.rangeAt(at);
    diagnostics.push(make("plugin", range, String(message)));
  };
  const outputs = new RunOutputs(store);
  let hasReturned = false;
  const context: ProcessorContext = {
    ...reader.files,
    files,
    options,
    target,
    emit(name, bytes) {
      if (hasReturned) throw new TypeError("it called emit after it had returned");
      return outputs.emit(name, bytes);
    },
    error: reporter(error, "error"),
    warning: reporter(warning, "warning"),
  };
  const returned = await main(context);
  hasReturned = true;
  // A processor that has reported an error may have nothing to return.
  const hasError = diagnostics.some(({ severity }) => severity === "error");
  const made = hasError ? { outputs: [], inputs: [] } : outputs.finish(returned, paths);
  // A promise that the processor left to reject is reported in this turn, while the run is still to blame.
  await new Promise(setImmediate);
  return { kind: "done", result: { ...made, diagnostics } };
}

/** Returns bytes with a buffer of their own, so that a processor may hand `bytes.buffer` to a library. */
function readInput(disk: Disk, path: string): Uint8Array | undefined {
  try {
    return disk.read(path, Buffer.allocUnsafeSlow)?.bytes;
  } catch (cause) {
    throw new Error(`${path} cannot be read: ${reasonOf(cause)}`);
  }
}

/** Waits for a slow reader of the logs, since the process drops what it has not written when it ends. */
async function flushLogs(): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((resume) => stream.write("", resume));
}

function finish(outcome: RunOutcome): void {
  isRunning = false;
  process.channel?.ref();
  send(outcome);
}

// Some libraries report to a parent if they find that there is one.
process.send = undefined;
process.on("message", (request: RunRequest) => {
  isRunning = true;
  // With the channel no longer keeping the process alive, Node tells when a run has nothing left to wait for.
  process.channel?.unref();
  void run(request).finally(flushLogs).then(finish);
});
process.on("beforeExit", () => {
  if (isRunning) finish({ kind: "crashed", thrown: { message: "it waits for something that will never happen" } });
});
for (const event of ["uncaughtException", "unhandledRejection"])
  process.on(event, (cause) => finish({ kind: "crashed", thrown: toThrown(cause) }));
process.on("disconnect", () => {
  // The build is gone in the middle of a run, so the programs that the processor started must end too.
  if (isRunning && process.platform !== "win32") process.kill(-process.pid, "SIGKILL");
  process.exit();
});
if (process.platform !== "win32") new Worker(WATCHDOG, { eval: true, workerData: process.ppid }).unref();
