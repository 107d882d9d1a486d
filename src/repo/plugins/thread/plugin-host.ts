// The work of a plugin's thread. It imports one plugin, and runs it whenever the build asks.
import { setImmediate as nextTurn } from "node:timers/promises";
import { describeInput, writeDirectly } from "../../../files/thread-output.js";
import {
  BlockingChannel,
  type FromPlugin,
  isCheckContext,
  isRangeArgument,
  type Outcome,
  type Run,
  type ThreadData,
  toError,
  toThrown,
} from "./messages.js";
import { fromSent, toSent } from "./sent-nodes.js";
import { copyRange, toSentValue } from "./sent-values.js";

type Channel = BlockingChannel<FromPlugin, Outcome>;

let isRunning = false;

function callContext(channel: Channel, members: object, name: string, args: unknown[]): unknown {
  if (!isRunning) throw new TypeError(`it called ${name} after it had returned, and plugins cannot be async`);
  const isReport = name === "error" || name === "warning";
  const count = isReport ? (isCheckContext(members) ? 4 : 2) : name === "get" ? 2 : 1;
  // As a callback, a function is also given the list that is being walked, which could be costly to copy.
  const sent = args
    .slice(0, count)
    .map((arg, i) => (isRangeArgument(members, name, i) ? copyRange(arg, toSentValue) : toSentValue(arg)));
  channel.send({ kind: "call", name, args: sent });
  const outcome = channel.receive();
  // The error gets a new stack, which leads to the plugin's call.
  if ("thrown" in outcome) {
    const { stack: _, ...thrown } = outcome.thrown;
    throw toError(thrown);
  }
  return outcome.value instanceof Uint8Array ? Buffer.from(outcome.value.buffer) : outcome.value;
}

async function run(
  channel: Channel,
  main: (...args: unknown[]) => unknown,
  { record, functions, members }: Run,
): Promise<void> {
  const calls = functions.map((name) => [name, (...args: unknown[]) => callContext(channel, members, name, args)]);
  const context = { ...members, ...Object.fromEntries(calls) };
  isRunning = true;
  try {
    const result = record ? main(fromSent(record), context) : main(context);
    // A result may call the context as it is read, as a generator of children does.
    const value = isCheckContext(members) ? undefined : toSent(result);
    isRunning = false;
    if (result instanceof Promise) result.catch(() => {});
    // A promise that the plugin left to reject is reported in this turn, before the build can end the thread.
    await nextTurn();
    channel.send({ kind: "done", outcome: { value }, isPromise: result instanceof Promise });
  } catch (cause) {
    channel.send({ kind: "done", outcome: { thrown: toThrown(cause) } });
  } finally {
    isRunning = false;
  }
}

export function hostPlugin({ url, port, counter }: ThreadData): void {
  const channel: Channel = new BlockingChannel(port, counter);
  describeInput();
  // What a plugin logs must not get into the results.
  writeDirectly("stdout", 2);
  writeDirectly("stderr", 2);
  process.on("uncaughtException", (cause) => channel.send({ kind: "uncaught", thrown: toThrown(cause) }));
  import(url).then(
    ({ default: main }) => {
      port.on("message", (message: Run) => void run(channel, main, message));
      channel.send({ kind: "done", outcome: { value: typeof main === "function" } });
    },
    (cause) => channel.send({ kind: "done", outcome: { thrown: toThrown(cause) } }),
  );
}
