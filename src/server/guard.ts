// Who may talk to the server. Any page in a browser can reach a port on this machine, and can make a name of its own
// lead there, so a request needs a known Host, a known Origin, and a token of this run.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { Failure } from "../diagnostics/failure.js";

/** A game can read the build. A tool can change things. */
export type Role = "game" | "tool";

export type Admission =
  { readonly role: Role; readonly path: string; readonly query: URLSearchParams } | { readonly refusal: string };

export class Guard {
  readonly tokens: Readonly<Record<Role, string>> = { game: newToken(), tool: newToken() };
  private readonly origins: ReadonlySet<string>;

  /** `host` is what the server listens on. */
  constructor(
    private readonly host: string,
    origins: readonly string[],
  ) {
    this.origins = new Set(origins.map(originOf));
  }

  admit({ headers, url = "" }: IncomingMessage): Admission {
    const host = hostnameOf(`http://${headers.host ?? ""}`);
    if (!host || !this.isOwnName(host)) return { refusal: "this is not a name that the server answers to" };
    const [, given = "", path = "", query] = /^\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(url) ?? [];
    const role = (["game", "tool"] as const).find((each) => isSame(given, this.tokens[each]));
    if (!role) return { refusal: "the token is wrong; each run of the watcher has a new address" };
    const { origin } = headers;
    // A tool's page is the server's own. A game's is mostly on another port of the same machine.
    const page = origin && hostnameOf(origin);
    const isGamePage = !!page && (isLoopback(page) || page === host);
    const isKnown = origin === undefined || origin === `http://${headers.host}`;
    if (isKnown || (role === "game" && (isGamePage || this.origins.has(origin))))
      return { role, path, query: new URLSearchParams(query) };
    return { refusal: `a page from ${origin} may not connect${role === "game" ? "; see --allow-origin" : ""}` };
  }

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

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function hostnameOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}

/** An app's own scheme, and the `null` of a page that is opened from a file, are taken as they are. */
function originOf(text: string): string {
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text).origin;
  if (text === "null" || /^[\w+.-]+:\/\//.test(text)) return text;
  throw new Failure(`an origin is written as in https://example.com, and not as ${text}`);
}
