// The watcher's HTTP and WebSocket server. Every request and socket passes the guard, and then goes to the routes of
// its role.
import { once } from "node:events";
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { Failure, reasonOf, systemCode } from "../diagnostics/failure.js";
import type { WatcherAddresses } from "../live/node-addresses.js";
import { type Channel, Peer } from "../rpc/peer.js";
import { Guard, type Role } from "./guard.js";
import { sendText } from "./responses.js";

export interface ListenOptions {
  /** The address to listen on. The default is 127.0.0.1, which only this machine can reach. */
  readonly host?: string | undefined;
  /** The port to listen on. The default is the first free one from 7370. */
  readonly port?: number | undefined;
  /** The origins whose pages may connect as games, besides pages from this machine. */
  readonly origins?: readonly string[] | undefined;
}

export interface Routes {
  /** Answers an HTTP request. `path` is the part of the URL after the token. */
  request(path: string, request: IncomingMessage, response: ServerResponse, query: URLSearchParams): Promise<void>;
  connect(peer: Peer): void;
}

const DEFAULT_PORT = 7370;
const PORTS_TRIED = 20;
const MOST_MESSAGE_BYTES = 2 ** 24;
/** A client with more unsent bytes than this is dropped. When it reconnects, it is sent the current state. */
const MOST_UNSENT_BYTES = 2 ** 24;
const REPLY_TIMEOUT_MS = 10_000;
const KEEP_ALIVE_MS = 30_000;

export class Server {
  private readonly host: string;
  private readonly guard: Guard;
  private readonly http: HttpServer;
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: MOST_MESSAGE_BYTES });

  constructor(
    private readonly options: ListenOptions,
    private readonly routes: Readonly<Record<Role, Routes>>,
  ) {
    this.host = options.host ?? "127.0.0.1";
    this.guard = new Guard(this.host, options.origins ?? []);
    this.http = createServer({ keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS }, (request, response) =>
      this.respond(request, response).catch(() => response.destroy()),
    );
    this.http.on("upgrade", (request, socket, head) => this.upgrade(request, socket, head));
  }

  async listen(): Promise<WatcherAddresses> {
    const { host, http, guard } = this;
    const { port: wanted } = this.options;
    const ports =
      wanted === undefined ? [...Array.from({ length: PORTS_TRIED }, (_, i) => DEFAULT_PORT + i), 0] : [wanted];
    for (const port of ports) {
      try {
        await once(http.listen(port, host), "listening");
        break;
      } catch (cause) {
        const code = systemCode(cause) ?? "";
        if (["EADDRINUSE", "EACCES"].includes(code) && port !== ports.at(-1)) continue;
        if (code === "EADDRINUSE")
          throw new Failure(`port ${port} is in use; choose another, or none for the next free one`);
        const isForeign = ["EADDRNOTAVAIL", "ENOTFOUND", "EAI_AGAIN"].includes(code);
        throw new Failure(
          `cannot listen on ${host}: ${isForeign ? "it is no address of this machine" : reasonOf(cause)}`,
        );
      }
    }
    // A later error, such as too many open files, costs one connection and must not end the process.
    http.on("error", () => {});
    const { port } = http.address() as AddressInfo;
    const isWildcard = ["0.0.0.0", "::"].includes(host);
    const withPort = (name: string) => `${isIPv6(name) ? `[${name}]` : name}:${port}`;
    return {
      live: `ws://${withPort(isWildcard ? networkAddress() : host)}/${guard.tokens.game}`,
      tools: `http://${withPort(isWildcard ? "127.0.0.1" : host)}/${guard.tokens.tool}/`,
    };
  }

  async close(): Promise<void> {
    for (const socket of this.sockets.clients) socket.terminate();
    const closed = new Promise((done) => this.http.close(done));
    this.http.closeAllConnections();
    await closed;
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const admission = this.guard.admit(request);
    if ("refusal" in admission) return sendText(response, 403, admission.refusal);
    const { origin } = request.headers;
    if (origin !== undefined) response.setHeader("Access-Control-Allow-Origin", origin);
    response.setHeader("Vary", "Origin");
    await this.routes[admission.role].request(admission.path, request, response, admission.query);
  }

  private upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on("error", () => socket.destroy());
    const admission = this.guard.admit(request);
    if ("refusal" in admission || admission.path !== "") {
      socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n", () => socket.destroy());
      return;
    }
    this.sockets.handleUpgrade(request, socket, head, (client) =>
      this.routes[admission.role].connect(new Peer(channelOf(client), REPLY_TIMEOUT_MS)),
    );
  }
}

function channelOf(client: WebSocket): Channel {
  // ws itself closes a socket that sends a bad or oversized message. With no listener, the error would end the process.
  client.on("error", () => {});
  return {
    addEventListener: client.addEventListener.bind(client) as Channel["addEventListener"],
    send: (text) => (client.bufferedAmount > MOST_UNSENT_BYTES ? client.terminate() : client.send(text)),
  };
}

function networkAddress(): string {
  const all = Object.values(networkInterfaces()).flat();
  return all.find((each) => each?.family === "IPv4" && !each.internal)?.address ?? "127.0.0.1";
}
