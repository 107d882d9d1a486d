// One end of a socket, over which either side calls the other's methods with plain data.
import { isMembers } from "../runtime/format/data/members.js";

/** What this needs of a WebSocket. */
export interface Channel {
  send(text: string): void;
  addEventListener(event: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(event: "close", listener: () => void): void;
}

export type Methods = Readonly<Record<string, (value: never) => unknown>>;

/** With `call` and `method` it is a question, with `call` alone an answer, and with `method` alone news. */
interface Message {
  readonly call?: number;
  readonly method?: string;
  readonly value?: unknown;
  readonly failure?: string;
}

export class Peer {
  isClosed = false;
  private readonly methods = new Map<unknown, Methods[string]>();
  private readonly waiting = new Map<unknown, (reply: Message) => void>();
  private calls = 0;

  /** A question fails if it has no answer in `patienceMs`. */
  constructor(
    private readonly channel: Channel,
    private readonly patienceMs?: number,
  ) {
    channel.addEventListener("message", ({ data }) => void this.receive(data));
    this.onClose(() => {
      this.isClosed = true;
      for (const settle of this.waiting.values()) settle({ failure: "the connection was lost before an answer came" });
    });
  }

  onClose(listener: () => void): void {
    this.channel.addEventListener("close", listener);
  }

  answer(methods: Methods): void {
    for (const [name, method] of Object.entries(methods)) this.methods.set(name, method);
  }

  tell(method: string, value?: unknown): void {
    this.send({ method, value });
  }

  ask<T>(method: string, value?: unknown): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new Error("the connection is closed");
      const call = ++this.calls;
      this.send({ call, method, value });
      const settle = ({ value, failure }: Message) => {
        clearTimeout(timer);
        this.waiting.delete(call);
        if (failure === undefined) resolve(value as T);
        else reject(new Error(String(failure)));
      };
      const timer = this.patienceMs && setTimeout(settle, this.patienceMs, { failure: "no answer came in time" });
      this.waiting.set(call, settle);
    });
  }

  private send(message: Message): void {
    if (!this.isClosed) this.channel.send(encode(message));
  }

  /** Nothing that arrives can throw. */
  private async receive(data: unknown): Promise<void> {
    let call: number | undefined;
    try {
      const message = decode(String(data));
      if (message.method === undefined) return this.waiting.get(message.call)?.(message);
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

function decode(text: string): Message {
  const revive = (_: string, value: unknown) => {
    if (typeof value !== "string" || !value.startsWith(MARK)) return value;
    return value[1] === MARK ? value.slice(1) : value[1] === "n" ? BigInt(value.slice(2)) : Number(value.slice(2));
  };
  const message: unknown = JSON.parse(text, text.includes("\\u0001") ? revive : undefined);
  return isMembers(message) ? message : {};
}
