// A `Peer` is one end of a socket over which either side calls the other's methods, with plain data as JSON.
import { isMembers } from "../runtime/format/data/members.js";

/** The part of a WebSocket that a peer uses. */
export interface Channel {
  send(text: string): void;
  addEventListener(event: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(event: "close", listener: () => void): void;
}

export type Methods = Readonly<Record<string, (value: never) => unknown>>;

/**
 * A request has `call` and `method`. A response has only `call`, the request's number. A notification has only
 * `method`.
 */
interface Message {
  readonly call?: number;
  readonly method?: string;
  readonly value?: unknown;
  readonly failure?: string;
}

export class Peer {
  isClosed = false;
  private readonly methods = new Map<unknown, Methods[string]>();
  private readonly pendingRequests = new Map<unknown, (reply: Message) => void>();
  private calls = 0;

  /** A request fails if it gets no response within `timeoutMs`. Without a timeout, it waits until the socket closes. */
  constructor(
    private readonly channel: Channel,
    private readonly timeoutMs?: number,
  ) {
    channel.addEventListener("message", ({ data }) => void this.receive(data));
    this.onClose(() => {
      this.isClosed = true;
      for (const settle of this.pendingRequests.values())
        settle({ failure: "the connection was lost before an answer came" });
    });
  }

  onClose(listener: () => void): void {
    this.channel.addEventListener("close", listener);
  }

  /** Registers methods that the other side can call. */
  addMethods(methods: Methods): void {
    for (const [name, method] of Object.entries(methods)) this.methods.set(name, method);
  }

  /** Calls a method of the other side, and expects no response. */
  notify(method: string, value?: unknown): void {
    this.send({ method, value });
  }

  /** Calls a method of the other side, and resolves to its result. */
  request<T>(method: string, value?: unknown): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new Error("the connection is closed");
      const call = ++this.calls;
      this.send({ call, method, value });
      const settle = ({ value, failure }: Message) => {
        clearTimeout(timer);
        this.pendingRequests.delete(call);
        if (failure === undefined) resolve(value as T);
        else reject(new Error(String(failure)));
      };
      const timer = this.timeoutMs && setTimeout(settle, this.timeoutMs, { failure: "no answer came in time" });
      this.pendingRequests.set(call, settle);
    });
  }

  private send(message: Message): void {
    if (!this.isClosed) this.channel.send(encode(message));
  }

  /** Handles one message, and never throws. A failure is sent back if the message was a request, and dropped if not. */
  private async receive(data: unknown): Promise<void> {
    let call: number | undefined;
    try {
      const message = decode(String(data));
      if (message.method === undefined) return this.pendingRequests.get(message.call)?.(message);
      call = typeof message.call === "number" ? message.call : undefined;
      const method = this.methods.get(message.method);
      if (!method) throw new TypeError("there is no such method");
      const value = await method(message.value as never);
      if (call !== undefined) this.send({ call, value });
    } catch (cause) {
      if (call !== undefined) this.send({ call, failure: cause instanceof Error ? cause.message : String(cause) });
    }
  }
}

/**
 * A bigint, NaN, an infinity or -0, which JSON cannot hold, is sent as text that starts with this character. Real text
 * that starts with the character gets a second one.
 */
const ESCAPE = "\u0001";

function encode(message: Message): string {
  return JSON.stringify(message, (_, value: unknown) => {
    if (typeof value === "string") return value.startsWith(ESCAPE) ? ESCAPE + value : value;
    if (typeof value === "bigint") return `${ESCAPE}n${value}`;
    if (typeof value === "number" && (!Number.isFinite(value) || Object.is(value, -0)))
      return `${ESCAPE}f${value === 0 ? "-0" : value}`;
    return ArrayBuffer.isView(value) ? Array.from(value as unknown as ArrayLike<unknown>) : value;
  });
}

function decode(text: string): Message {
  const revive = (_: string, value: unknown) => {
    if (typeof value !== "string" || !value.startsWith(ESCAPE)) return value;
    return value[1] === ESCAPE ? value.slice(1) : value[1] === "n" ? BigInt(value.slice(2)) : Number(value.slice(2));
  };
  const message: unknown = JSON.parse(text, text.includes("\\u0001") ? revive : undefined);
  return isMembers(message) ? message : {};
}
