// A provider on the other side of a socket.
import { isMembers } from "../runtime/values.js";
import type { Provider } from "./provider.js";

/** What this needs of a WebSocket. */
export interface Channel {
  send(text: string): void;
  addEventListener(event: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(event: "close", listener: () => void): void;
}

const METHODS = ["index", "read", "apply", "undo", "redo"] as const;
type Method = (typeof METHODS)[number];

interface Message {
  readonly call?: number;
  readonly method?: Method;
  /** The argument, or the result. */
  readonly value?: unknown;
  readonly failure?: string;
  readonly changed?: true;
}

export function serve(provider: Provider, channel: Channel): void {
  const stop = provider.subscribe(() => channel.send(encode({ changed: true })));
  channel.addEventListener("close", stop);
  channel.addEventListener("message", async ({ data }) => {
    let call: number | undefined;
    try {
      const message = decode(data);
      call = message.call;
      const method = METHODS.find((each) => each === message.method);
      if (!method) throw new TypeError("there is no such method");
      channel.send(encode({ call, value: await provider[method](message.value as never) }));
    } catch (cause) {
      channel.send(encode({ call, failure: cause instanceof Error ? cause.message : String(cause) }));
    }
  });
}

export function remoteProvider(channel: Channel): Provider {
  const waiting = new Map<number | undefined, (reply: Message) => void>();
  const listeners = new Set<() => void>();
  let calls = 0;
  let isClosed = false;
  channel.addEventListener("message", ({ data }) => {
    const message = decode(data);
    if (message.changed) for (const listener of listeners) listener();
    else waiting.get(message.call)?.(message);
  });
  channel.addEventListener("close", () => {
    isClosed = true;
    for (const settle of waiting.values()) settle({ failure: "the connection was lost before an answer came" });
  });
  const ask = <T>(method: Method, value?: unknown) =>
    new Promise<T>((resolve, reject) => {
      if (isClosed) throw new Error("the connection is closed");
      const call = ++calls;
      waiting.set(call, ({ value, failure }) => {
        waiting.delete(call);
        if (failure === undefined) resolve(value as T);
        else reject(new Error(failure));
      });
      channel.send(encode({ call, method, value }));
    });
  return {
    index: () => ask("index"),
    read: (ids) => ask("read", ids),
    apply: (commands) => ask("apply", commands),
    undo: () => ask("undo"),
    redo: () => ask("redo"),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A number that JSON cannot hold goes as text after a mark. Text that starts with the mark gets a second. */
const MARK = "\u0001";

function encode(message: Message): string {
  return JSON.stringify(message, (_, value: unknown) => {
    if (typeof value === "string") return value.startsWith(MARK) ? MARK + value : value;
    if (typeof value === "bigint") return `${MARK}n${value}`;
    if (typeof value === "number" && (!Number.isFinite(value) || Object.is(value, -0)))
      return `${MARK}f${value === 0 ? "-0" : value}`;
    return ArrayBuffer.isView(value) ? Array.from(value as unknown as ArrayLike<unknown>) : value;
  });
}

function decode(data: unknown): Message {
  const message: unknown = JSON.parse(String(data), (_, value: unknown) => {
    if (typeof value !== "string" || !value.startsWith(MARK)) return value;
    return value[1] === MARK ? value.slice(1) : value[1] === "n" ? BigInt(value.slice(2)) : Number(value.slice(2));
  });
  return isMembers(message) ? message : {};
}
