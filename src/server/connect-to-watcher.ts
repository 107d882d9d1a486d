// Connects a tool, such as `bake live`, to the project's running watcher.
import { once } from "node:events";
import { WebSocket } from "ws";
import { readAddresses } from "../live/node-addresses.js";
import { Peer } from "../rpc/peer.js";

export interface ToolConnection {
  readonly peer: Peer;
  readonly url: string;
  close(): void;
}

const TIMEOUT_MS = 20_000;

/** Returns undefined if no watcher is running for this project and target. */
export async function connectToWatcher(root: string, target: string | undefined): Promise<ToolConnection | undefined> {
  const url = readAddresses(root, target)?.tools;
  if (url === undefined) return undefined;
  try {
    const socket = new WebSocket(url.replace(/^http/, "ws"), { handshakeTimeout: TIMEOUT_MS });
    socket.on("error", () => {});
    await once(socket, "open");
    return { peer: new Peer(socket, TIMEOUT_MS), url, close: () => socket.terminate() };
  } catch {
    return undefined;
  }
}
