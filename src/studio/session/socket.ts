// The page's socket to the watcher. It opens again when it is lost, and what is built on it stays good.
import { Peer } from "../../rpc/peer.js";
import { remoteProvider } from "../../rpc/remote.js";
import type { Provider } from "../../tree/provider.js";

const RETRY_MS = 1000;

export class StudioSocket {
  peer: Peer | undefined;
  /** It has been open, or has failed to open. */
  hasTried = false;
  private readonly greeters: ((peer: Peer) => void)[] = [];

  constructor(private readonly onChange: () => void) {
    this.dial();
  }

  /** For this connection and every later one. */
  onOpen(greet: (peer: Peer) => void): void {
    this.greeters.push(greet);
    if (this.peer) greet(this.peer);
  }

  async ask<T>(method: string, value?: unknown): Promise<T> {
    return this.open().ask(method, value);
  }

  provider(name: string): Provider {
    const listeners = new Set<() => void>();
    const tell = () => {
      for (const listener of listeners) listener();
    };
    let remote: Provider | undefined;
    let stop: (() => void) | undefined;
    const listen = () => {
      stop?.();
      stop = listeners.size > 0 ? remote?.subscribe(tell) : undefined;
    };
    const current = () => this.open() && (remote as Provider);
    this.onOpen((peer) => {
      remote = remoteProvider(peer, name);
      listen();
      tell();
    });
    return {
      index: async () => current().index(),
      read: async (ids) => current().read(ids),
      apply: async (commands) => current().apply(commands),
      undo: async () => current().undo(),
      redo: async () => current().redo(),
      subscribe(listener) {
        listeners.add(listener);
        listen();
        return () => listeners.delete(listener) && listen();
      },
    };
  }

  private open(): Peer {
    if (this.peer) return this.peer;
    throw new Error("the connection to the watcher is lost");
  }

  private dial(): void {
    const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
    const peer = new Peer(socket);
    const become = (now: Peer | undefined) => {
      this.peer = now;
      this.hasTried = true;
      for (const greet of now ? this.greeters : []) greet(peer);
      this.onChange();
    };
    socket.addEventListener("open", () => become(peer));
    socket.addEventListener("close", () => {
      become(undefined);
      setTimeout(() => this.dial(), RETRY_MS);
    });
  }
}
