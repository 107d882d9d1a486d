// The program of a plugin's thread. It imports one plugin, and runs it whenever the build asks.
import { setImmediate as nextTurn } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import { writeDirectly } from "../../../files/thread-output.js";
import {
  BlockingChannel,
  type FromPlugin,
  type Outcome,
  type Run,
  type ThreadData,
  toError,
  toThrown,
} from "./messages.js";
import { fromSent, toSent } from "./sent-nodes.js";

const { url, port, counter } = workerData as ThreadData;
const channel = new BlockingChannel<FromPlugin, Outcome>(port, counter);
let isRunning = false;

function callContext(name: string, args: unknown[]): unknown {
  if (!isRunning) throw new TypeError(`it called ${name} after it had returned, and plugins cannot be async`);
  // A message may be any object that can print itself, which its copy could not.
  const isReport = name === "error" || name === "warning";
  const sent = args.map((arg, i) => (isReport && i > 0 ? String(arg) : arg));
  // As a callback, a function is also given the list that is being walked, which could be costly to copy.
  channel.send({ kind: "call", name, args: sent.slice(0, isReport ? undefined : name === "get" ? 2 : 1) });
  const outcome = channel.receive();
  // The error gets a new stack, which leads to the plugin's call.
  if ("thrown" in outcome) throw toError({ message: outcome.thrown.message, code: outcome.thrown.code });
  return outcome.value instanceof Uint8Array ? Buffer.from(outcome.value.buffer) : outcome.value;
}

async function run(main: (...args: unknown[]) => unknown, { record, functions, members }: Run): Promise<void> {
  const calls = functions.map((name) => [name, (...args: unknown[]) => callContext(name, args)]);
  const context = { ...members, ...Object.fromEntries(calls) };
  isRunning = true;
  try {
    const result = record ? main(fromSent(record), context) : main(context);
    isRunning = false;
    if (result instanceof Promise) result.catch(() => {});
    // A promise that the plugin left to reject is reported in this turn, before the build can end the thread.
    await nextTurn();
    channel.send({ kind: "done", outcome: { value: toSent(result) }, isPromise: result instanceof Promise });
  } catch (cause) {
    channel.send({ kind: "done", outcome: { thrown: toThrown(cause) } });
  } finally {
    isRunning = false;
  }
}

// What a plugin logs must not get into the results.
writeDirectly("stdout", 2);
writeDirectly("stderr", 2);
process.on("exit", () => channel.send({ kind: "exit" }));
process.on("uncaughtException", (cause) => channel.send({ kind: "uncaught", thrown: toThrown(cause) }));
import(url).then(
  ({ default: main }) => {
    port.on("message", (message: Run) => void run(main, message));
    channel.send({ kind: "done", outcome: { value: typeof main === "function" } });
  },
  (cause) => channel.send({ kind: "done", outcome: { thrown: toThrown(cause) } }),
);
