// Runs a command that lasts until a signal stops it. Node calls a signal's handler only when the main thread is idle,
// which it would never be in a plugin's endless loop. So the command runs in a worker, and the main thread only waits.
// Other commands set no handler, so a signal ends them at once.
import { once } from "node:events";
import { parentPort, SHARE_ENV, Worker, workerData } from "node:worker_threads";
import { describeInput, writeDirectly } from "../files/thread-output.js";
import { EXIT, printError } from "./terminal.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const COMMAND_THREAD = "gamebake command";
/** How long a command may take to hear that it should stop. Cutting it short is safe, as killing any bake is. */
const GRACE_MS = 4000;
/** How long it may take once it has heard. A slow disk can hold it up, and a plugin may never finish loading. */
const MAX_STOP_MS = 15_000;
/** V8 enlarges its heap for new objects as a process goes on, and never shrinks it. This is half its usual limit. */
const YOUNG_HEAP_MB = 24;

/** `command` is given a promise that resolves when it should stop. Both return the exit status. */
export async function untilSignal(command: (stopped: Promise<void>) => Promise<number>): Promise<number> {
  const port = parentPort;
  if (workerData !== COMMAND_THREAD || !port) return supervise();
  describeInput();
  writeDirectly("stdout", 1);
  writeDirectly("stderr", 2);
  const stopped = new Promise<void>((stop) => port.once("message", stop));
  port.unref();
  void stopped.then(() => port.postMessage(undefined));
  return command(stopped);
}

/** Starts this same command line again in a worker, and passes signals on to it. */
async function supervise(): Promise<number> {
  const worker = new Worker(new URL("./launch.cjs", import.meta.url), {
    argv: process.argv.slice(2),
    env: SHARE_ENV,
    workerData: COMMAND_THREAD,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  let isCutShort = false;
  const cutShort = (signal: NodeJS.Signals) => {
    isCutShort = true;
    printError("bake was still busy, perhaps in a plugin, and was stopped");
    void worker.terminate();
    // A thread cannot be ended while it waits in a system call, as for a program that a plugin has started.
    setTimeout(() => process.kill(process.pid, signal), GRACE_MS).unref();
  };
  const stop = (signal: NodeJS.Signals) => {
    // A second signal finds no handler, and ends the process at once.
    for (const each of SIGNALS) process.off(each, stop);
    worker.postMessage(undefined);
    const timer = setTimeout(cutShort, GRACE_MS, signal).unref();
    worker.once("message", () => {
      clearTimeout(timer);
      if (!isCutShort) setTimeout(cutShort, MAX_STOP_MS, signal).unref();
    });
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  const [status] = await once(worker, "exit");
  return isCutShort ? EXIT.done : status;
}
