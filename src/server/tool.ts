// A tool's connection to the project's running watcher.
import { once } from "node:events";
import { WebSocket } from "ws";
import { readAddresses } from "../live/node-addresses.js";
import { Peer } from "../rpc/peer.js";

export interface ToolConnection {
  readonly peer: Peer;
  readonly url: string;
  close(): void;
}

const PATIENCE_MS = 20_000;

/** Undefined if none is running. */
export async function connectToWatcher(root: string, target: string | undefined): Promise<ToolConnection | undefined> {
  const url = readAddresses(root, target)?.tools;
  if (url === undefined) return undefined;
  try {
    const socket = new WebSocket(url.replace(/^http/, "ws"), { handshakeTimeout: PATIENCE_MS });
    socket.on("error", () => {});
    await once(socket, "open");
    return { peer: new Peer(socket, PATIENCE_MS), url, close: () => socket.terminate() };
  } catch {
    return undefined;
  }
}
