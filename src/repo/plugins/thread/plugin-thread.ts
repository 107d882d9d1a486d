// Runs a plugin in a thread of its own, behind a function that is called as the plugin itself would be. Node never
// frees a module, but it frees a thread with all that the thread has imported, and with the timers that it has set.
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { bundledFile } from "../../../files/bundled-file.js";
import { collectNowAndThen } from "./garbage.js";
import {
  BlockingChannel,
  type FromPlugin,
  isRangeArgument,
  type Outcome,
  outcomeOf,
  type Run,
  resultOf,
  type SupervisorData,
  toError,
} from "./messages.js";
import { fromSent, toSent } from "./sent-nodes.js";
import { copyRange, fromSentValue } from "./sent-values.js";

type Context = Readonly<Record<string, unknown>>;
type Done = Extract<FromPlugin, { kind: "done" }>;

/** The one thread that each plugin has, by the plugin's id. */
const threads = new Map<string, PluginThread>();
/** Numbers the nodes that are sent, so that one which a plugin kept from an earlier run is not taken for another. */
let nodeCount = 0;

/**
 * Imports a plugin in a new thread, and ends the thread of its former version. Returns the plugin's stand-in, or
 * undefined if its default export is no function.
 */
export function importInThread(url: string, id: string): ((...args: unknown[]) => unknown) | undefined {
  collectNowAndThen();
  let thread = new PluginThread(url, id);
  const standIn = (...args: unknown[]) => {
    // The studio's project may use a former version until it has caught up, and a plugin may end its own thread.
    if (threads.get(id) !== thread) thread = new PluginThread(url, id);
    return thread.run(args.at(-2), args.at(-1) as Context);
  };
  return thread.hasFunction ? standIn : undefined;
}

class PluginThread {
  readonly hasFunction: boolean;
  /** The supervisor. Ending it ends the plugin's thread too. */
  private readonly worker: Worker;
  private readonly exitPort: MessagePort;
  private readonly channel: BlockingChannel<Run | Outcome, FromPlugin>;

  constructor(
    url: string,
    private readonly id: string,
  ) {
    threads.get(id)?.end();
    const { port1, port2 } = new MessageChannel();
    const exits = new MessageChannel();
    const counter = new Int32Array(new SharedArrayBuffer(4));
    const workerData: SupervisorData = { url, port: port2, exitPort: exits.port2, counter };
    this.channel = new BlockingChannel(port1, counter);
    this.exitPort = exits.port1;
    const argv = process.argv.slice(2);
    const file = bundledFile("plugin-worker.cjs");
    this.worker = new Worker(file, { argv, workerData, transferList: [port2, exits.port2] });
    this.worker.unref();
    for (const port of [port1, this.exitPort]) port.on("message", (news: FromPlugin) => this.onNews(news)).unref();
    threads.set(id, this);
    try {
      this.hasFunction = !!resultOf(this.waitUntilDone({}).outcome);
    } catch (cause) {
      this.end();
      throw cause;
    }
  }

  /** `record` is given only to a transform. */
  run(record: unknown, context: Context): unknown {
    const originals = new Map<number | undefined, object>();
    const sent = toSent(record, (original) => {
      originals.set(++nodeCount, original);
      return nodeCount;
    });
    const functions = Object.keys(context).filter((name) => typeof context[name] === "function");
    const members = Object.fromEntries(Object.entries(context).filter(([name]) => !functions.includes(name)));
    this.channel.send({ record: sent, functions, members });
    const { outcome, isPromise } = this.waitUntilDone(context);
    if (isPromise) return Promise.resolve();
    return fromSent(resultOf(outcome), ({ id, at }) => (originals.has(id) ? { ...originals.get(id), at } : undefined));
  }

  /** Answers the plugin's calls to its context, until its loading or its run has ended. */
  private waitUntilDone(context: Context): Done {
    for (;;) {
      const message = this.channel.receive(this.exitPort);
      if (message.kind === "done") return message;
      if (message.kind === "call") this.channel.send(outcomeOf(() => call(context, message.name, message.args)));
      else this.onNews(message);
      if (message.kind === "exit") throw new Error(message.reason);
    }
  }

  private onNews(message: FromPlugin): void {
    if (message.kind === "exit") this.end();
    // The error is left uncaught in this thread, as it would be if the plugin ran here.
    if (message.kind === "uncaught") void Promise.reject(toError(message.thrown));
  }

  private end(): void {
    if (threads.get(this.id) === this) threads.delete(this.id);
    this.channel.port.close();
    this.exitPort.close();
    void this.worker.terminate();
  }
}

function call(context: Context, name: string, sent: readonly unknown[]): unknown {
  const args = sent.map((arg, i) =>
    isRangeArgument(context, name, i) ? copyRange(arg, fromSentValue) : fromSentValue(arg),
  );
  const value = (context[name] as (...args: unknown[]) => unknown)(...args);
  // A file's bytes may be a small part of a buffer, all of which would be sent.
  return value instanceof Uint8Array ? new Uint8Array(value) : value;
}
