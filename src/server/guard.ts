// Decides who may talk to the server. Listening on loopback is not enough: any web page can reach a port on this
// machine, and can point a DNS name of its own at it. So a request needs a known Host, a known Origin, and one of the
// tokens that were made for this run.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { Failure } from "../diagnostics/failure.js";

/** What a token allows. A game can only read the build, while a tool can also edit sources and games' objects. */
export type Role = "game" | "tool";

export type Admission =
  { readonly role: Role; readonly path: string; readonly query: URLSearchParams } | { readonly refusal: string };

export class Guard {
  readonly tokens: Readonly<Record<Role, string>> = { game: newToken(), tool: newToken() };
  private readonly origins: ReadonlySet<string>;

  /** `host` is the address that the server listens on, and `origins` are further pages that may connect as games. */
  constructor(
    private readonly host: string,
    origins: readonly string[],
  ) {
    this.origins = new Set(origins.map(normalizeOrigin));
  }

  admit({ headers, url = "" }: IncomingMessage): Admission {
    const host = hostnameOf(`http://${headers.host ?? ""}`);
    if (!host || !this.isOwnName(host)) return { refusal: "this is not a name that the server answers to" };
    const [, givenToken = "", path = "", query] = /^\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(url) ?? [];
    const role = (["game", "tool"] as const).find((each) => isSameToken(givenToken, this.tokens[each]));
    if (!role) return { refusal: "the token is wrong; each run of the watcher has a new address" };
    const { origin } = headers;
    // A tool's page comes from this server. A game's page usually comes from another port of the same machine.
    const pageHost = origin && hostnameOf(origin);
    const isGamePage = !!pageHost && (isLoopback(pageHost) || pageHost === host);
    const isSameOrigin = origin === undefined || origin === `http://${headers.host}`;
    if (isSameOrigin || (role === "game" && (isGamePage || this.origins.has(origin))))
      return { role, path, query: new URLSearchParams(query) };
    return { refusal: `a page from ${origin} may not connect${role === "game" ? "; see --allow-origin" : ""}` };
  }

  /** Accepts loopback names and the listening address, and any IP address if the server listens beyond loopback. */
  private isOwnName(name: string): boolean {
    const bare = name.replace(/^\[|\]$/g, "");
    return isLoopback(name) || bare === this.host.toLowerCase() || (!isLoopback(this.host) && isIP(bare) !== 0);
  }
}

export function isLoopback(name: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(name);
}

function newToken(): string {
  return randomBytes(16).toString("hex");
}

function isSameToken(givenToken: string, token: string): boolean {
  const [a, b] = [Buffer.from(givenToken), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function hostnameOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}

/** Normalizes an allowed origin. An app's own scheme, and the `null` of a page opened from a file, stay as they are. */
function normalizeOrigin(text: string): string {
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text).origin;
  if (text === "null" || /^[\w+.-]+:\/\//.test(text)) return text;
  throw new Failure(`an origin is written as in https://example.com, and not as ${text}`);
}
