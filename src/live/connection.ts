// A `Connection` is a game's socket to a watcher. After it has opened once, it reconnects whenever it is lost.
import { type Channel, Peer } from "../rpc/peer.js";

export interface Socket extends Channel {
  addEventListener(event: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(event: "open" | "close" | "error", listener: () => void): void;
  close(): void;
}

/** A watcher's address. A function is called again for each attempt, since a restarted watcher has a new address. */
export type LinkAddress = string | URL | (() => string | URL | Promise<string | URL>);

export interface ConnectionListener {
  /** Performs the handshake. The connection counts as made only once the promise resolves. */
  opened(peer: Peer, url: URL): Promise<void>;
  lost(): void;
}

const TIMEOUT_MS = 30_000;
/** The interval between pings. They are needed because a network connection can die without any event. */
const PING_MS = 10_000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;

export class Connection {
  peer: Peer | undefined;
  private socket: Socket | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isClosed = false;

  constructor(
    private readonly address: LinkAddress,
    private readonly openSocket: (url: string) => Socket,
    private readonly listener: ConnectionListener,
  ) {}

  async open(): Promise<void> {
    const url = socketUrlOf(typeof this.address === "function" ? await this.address() : this.address);
    if (this.isClosed) return;
    const socket = this.openSocket(url.href);
    const peer = new Peer(socket, TIMEOUT_MS);
    this.socket = socket;
    try {
      await new Promise<void>((opened, failed) => {
        const hint = "is `bake watch` running there, and is this the address that it gave in this run?";
        socket.addEventListener("open", opened);
        socket.addEventListener("error", () => failed(new Error(`cannot connect to ${url.host}; ${hint}`)));
        this.schedule(TIMEOUT_MS, () => failed(new Error(`${url.host} does not answer`)));
      });
      await this.listener.opened(peer, url);
      if (peer.isClosed) throw new Error(`${url.host} closed the connection`);
    } catch (cause) {
      clearTimeout(this.timer);
      socket.close();
      throw cause;
    }
    this.peer = peer;
    peer.onClose(() => this.onLost(peer));
    this.schedulePing(peer);
  }

  close(): void {
    this.isClosed = true;
    this.peer = undefined;
    clearTimeout(this.timer);
    this.socket?.close();
  }

  private schedulePing(peer: Peer): void {
    const answered = () => peer === this.peer && this.schedulePing(peer);
    this.schedule(PING_MS, () => peer.request("ping").then(answered, () => this.onLost(peer)));
  }

  private onLost(peer: Peer): void {
    if (peer !== this.peer) return;
    this.peer = undefined;
    this.socket?.close();
    this.retry(FIRST_RETRY_MS);
    this.listener.lost();
  }

  private retry(ms: number): void {
    this.schedule(ms, () => this.open().catch(() => this.retry(Math.min(2 * ms, LONGEST_RETRY_MS))));
  }

  /** Sets the one timer, and so cancels whichever timeout, ping or retry was pending. */
  private schedule(ms: number, work: () => unknown): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = setTimeout(work, ms);
  }
}

function socketUrlOf(address: string | URL): URL {
  if (/^wss?:\/\//i.test(String(address))) return new URL(address);
  throw new TypeError(`the address of a live link starts with ws://, as \`bake watch\` prints it; this is ${address}`);
}
