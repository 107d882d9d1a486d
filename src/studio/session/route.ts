// Reads and writes the route, which is the URL's hash: `#/asset/Weapon:axe?with=Weapon:bow`. Whatever a user may want
// to link to is kept in the route.
import { useSyncExternalStore } from "react";

export interface Route {
  readonly page: string;
  /** What the page shows, such as an asset's id, a type or a quest's name. */
  readonly subject: string;
  readonly query: URLSearchParams;
}

export function useRoute(): Route {
  return routeOf(useSyncExternalStore(subscribe, () => location.hash));
}

export function isOnPage(page: string): boolean {
  return routeOf(location.hash).page === page;
}

function routeOf(hash: string): Route {
  const [, page = "asset", subject = "", query] = /^#\/([^/?]+)\/?([^?]*)\??(.*)$/.exec(hash) ?? [];
  return { page, subject: decoded(subject), query: new URLSearchParams(query) };
}

export function hrefOf(page: string, subject = "", query: [string, string][] = []): string {
  const readable = encodeURIComponent(subject).replace(/%3A|%2F/g, decodeURIComponent);
  return `#/${page}/${readable}${query.length > 0 ? `?${new URLSearchParams(query)}` : ""}`;
}

export function hrefOfAssets(ids: readonly string[]): string {
  const [first, ...others] = ids;
  return hrefOf(
    "asset",
    first,
    others.map((id) => ["with", id]),
  );
}

export function selectionOf({ page, subject, query }: Route): string[] {
  return page === "asset" && subject ? [...new Set([subject, ...query.getAll("with")])] : [];
}

export function navigate(href: string): void {
  location.hash = href;
}

function subscribe(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
