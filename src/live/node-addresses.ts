// A running watcher writes the addresses at which it listens to .bake/live.json. The addresses contain access tokens,
// so only the file's owner may read it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export interface WatcherAddresses {
  /** The address for games, which lets them read the build. */
  readonly live: string;
  /** The address for tools, which lets them make changes. */
  readonly tools: string;
}

export function addressFileOf(target: string | undefined): string {
  return `.bake/live${target === undefined ? "" : `-${encodeURIComponent(target)}`}.json`;
}

/**
 * Reads the addresses for the project in or above `folder`. They may be stale, because a watcher that was killed leaves
 * its file behind.
 */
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
