// The messages between a build and a plugin's thread, and the channel that carries them. Plugins are synchronous, so
// each side can block until the other answers.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { systemCode } from "../../../diagnostics/failure.js";

/** What a call returned or threw. */
export type Outcome = { readonly value: unknown } | { readonly thrown: Thrown };

/** An error as plain data, since cloning one would drop its `code`. */
export interface Thrown {
  readonly message: string;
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
  | { readonly kind: "exit" };

export interface ThreadData {
  readonly url: string;
  readonly port: MessagePort;
  /** Counts the messages of both sides, so that either can sleep until there is another. */
  readonly counter: Int32Array;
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

  /** Blocks until there is a message. */
  receive(): Received {
    for (;;) {
      const count = Atomics.load(this.counter, 0);
      const received = receiveMessageOnPort(this.port);
      if (received) return received.message;
      Atomics.wait(this.counter, 0, count);
    }
  }
}

export function toThrown(cause: unknown): Thrown {
  if (!(cause instanceof Error)) return { message: String(cause) };
  return { message: cause.message, stack: cause.stack, code: systemCode(cause) };
}

export function toError(thrown: Thrown): Error {
  return Object.assign(new Error(thrown.message), thrown);
}
