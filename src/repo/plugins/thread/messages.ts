// The messages between a build and a plugin's thread, and the channel that carries them. Plugins are synchronous, so
// each side can block until the other answers.
import { inspect } from "node:util";
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { systemCode } from "../../../diagnostics/failure.js";

/** What a call returned or threw. */
export type Outcome = { readonly value: unknown } | { readonly thrown: Thrown };

/** An error as plain data, since cloning one would drop its `code`. */
export interface Thrown {
  readonly message: string;
  readonly name?: string | undefined;
  readonly stack?: string | undefined;
  readonly code?: string | undefined;
}

/** Asks for one run of the plugin. Its context is sent as the names of its functions, and its other members. */
export interface Run {
  readonly record: unknown;
  readonly functions: readonly string[];
  readonly members: Readonly<Record<string, unknown>>;
}

export type FromPlugin =
  /** Loading or a run has ended. */
  | { readonly kind: "done"; readonly outcome: Outcome; readonly isPromise?: boolean }
  /** The plugin calls a function of its context, and waits for the `Outcome`. */
  | { readonly kind: "call"; readonly name: string; readonly args: readonly unknown[] }
  | { readonly kind: "uncaught"; readonly thrown: Thrown }
  /** The thread has ended. Its supervisor sends this. */
  | { readonly kind: "exit"; readonly reason: string };

export interface ThreadData {
  readonly url: string;
  readonly port: MessagePort;
  /** Counts the messages of both sides, so that either can sleep until there is another. */
  readonly counter: Int32Array;
}

export interface SupervisorData extends ThreadData {
  readonly exitPort: MessagePort;
}

/** Only the context of an importer or a transform has a `file`. */
export function isCheckContext(context: object): boolean {
  return !("file" in context);
}

/** Tells whether an argument of a context's function is a range. */
export function isRangeArgument(context: object, name: string, index: number): boolean {
  return index === 0 && (name === "error" || name === "warning") && !isCheckContext(context);
}

export class BlockingChannel<Sent, Received> {
  constructor(
    readonly port: MessagePort,
    private readonly counter: Int32Array,
  ) {}

  send(message: Sent): void {
    this.port.postMessage(message);
    Atomics.add(this.counter, 0, 1);
    Atomics.notify(this.counter, 0);
  }

  /** Blocks until there is a message, here or else on `otherPort`, whose sender must share the counter. */
  receive(otherPort?: MessagePort): Received {
    for (;;) {
      const count = Atomics.load(this.counter, 0);
      const received = receiveMessageOnPort(this.port) ?? (otherPort && receiveMessageOnPort(otherPort));
      if (received) return received.message;
      Atomics.wait(this.counter, 0, count);
    }
  }
}

/** Returns only strings, whatever was thrown, so that the result can always be sent. */
export function toThrown(cause: unknown): Thrown {
  try {
    if (!(cause instanceof Error)) return { message: textOf(cause) };
    const stack = typeof cause.stack === "string" ? cause.stack : undefined;
    return { message: String(cause.message), name: String(cause.name), stack, code: systemCode(cause) };
  } catch {
    return { message: "it threw a value that cannot be printed" };
  }
}

function textOf(value: unknown): string {
  const text = String(value);
  return text === "[object Object]" ? inspect(value, { breakLength: Number.POSITIVE_INFINITY }) : text;
}

export function outcomeOf(work: () => unknown): Outcome {
  try {
    return { value: work() };
  } catch (cause) {
    return { thrown: toThrown(cause) };
  }
}

export function resultOf(outcome: Outcome): unknown {
  if ("thrown" in outcome) throw toError(outcome.thrown);
  return outcome.value;
}

export function toError(thrown: Thrown): Error {
  return Object.assign(new Error(thrown.message), thrown);
}
