// The page's WebSocket to the watcher. It reconnects when it is lost, and the providers that it has handed out keep
// working on the new connection.
import { Peer } from "../../rpc/peer.js";
import { remoteProvider } from "../../rpc/remote.js";
import type { Provider } from "../../tree/provider.js";

const RETRY_MS = 1000;

export class StudioSocket {
  /** The open connection, or undefined while there is none. */
  peer: Peer | undefined;
  /** Whether the first attempt to connect has ended. Until then, the page does not report a lost connection. */
  hasTried = false;
  private readonly openListeners: ((peer: Peer) => void)[] = [];

  constructor(private readonly onChange: () => void) {
    this.connect();
  }

  /** Calls `listener` for the current connection, if there is one, and for every later one. */
  onOpen(listener: (peer: Peer) => void): void {
    this.openListeners.push(listener);
    if (this.peer) listener(this.peer);
  }

  async ask<T>(method: string, value?: unknown): Promise<T> {
    return this.requirePeer().request(method, value);
  }

  provider(name: string): Provider {
    const listeners = new Set<() => void>();
    const notify = () => {
      for (const listener of listeners) listener();
    };
    let remote: Provider | undefined;
    let stop: (() => void) | undefined;
    // A subscription that is still wanted is never renewed, since a change in the gap would go unheard.
    const resubscribe = () => {
      if (listeners.size === 0) stop?.();
      stop = listeners.size > 0 ? (stop ?? remote?.subscribe(notify)) : undefined;
    };
    const current = () => this.requirePeer() && (remote as Provider);
    this.onOpen((peer) => {
      remote = remoteProvider(peer, name);
      stop = undefined;
      resubscribe();
      notify();
    });
    return {
      index: async () => current().index(),
      read: async (ids) => current().read(ids),
      apply: async (commands) => current().apply(commands),
      undo: async () => current().undo(),
      redo: async () => current().redo(),
      subscribe(listener) {
        listeners.add(listener);
        resubscribe();
        return () => listeners.delete(listener) && resubscribe();
      },
    };
  }

  private requirePeer(): Peer {
    if (this.peer) return this.peer;
    throw new Error("the connection to the watcher is lost");
  }

  private connect(): void {
    const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
    const peer = new Peer(socket);
    const setPeer = (now: Peer | undefined) => {
      this.peer = now;
      this.hasTried = true;
      for (const listener of now ? this.openListeners : []) listener(peer);
      this.onChange();
    };
    socket.addEventListener("open", () => setPeer(peer));
    socket.addEventListener("close", () => {
      setPeer(undefined);
      setTimeout(() => this.connect(), RETRY_MS);
    });
  }
}
