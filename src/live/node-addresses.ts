// .bake/live.json: where a running watcher listens. It holds the tokens, so only its owner may read it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export interface WatcherAddresses {
  /** For games, which can read the build. */
  readonly live: string;
  /** For tools, which can change things. */
  readonly tools: string;
}

export function addressFileOf(target: string | undefined): string {
  return `.bake/live${target === undefined ? "" : `-${encodeURIComponent(target)}`}.json`;
}

/** `folder` has bake.json, or is below the one that has. A watcher that was killed leaves its addresses behind. */
export function readAddresses(folder: string, target: string | undefined): WatcherAddresses | undefined {
  let root = resolve(folder);
  while (!existsSync(join(root, "bake.json")) && dirname(root) !== root) root = dirname(root);
  try {
    const { live, tools } = JSON.parse(
      readFileSync(join(root, addressFileOf(target)), "utf8"),
    ) as Partial<WatcherAddresses>;
    return typeof live === "string" && typeof tools === "string" ? { live, tools } : undefined;
  } catch {
    return undefined;
  }
}
