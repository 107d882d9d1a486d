// `gamebake/live` in Node, where the watcher can be found through the project's folder.
import { fileURLToPath } from "node:url";
import { WebSocket } from "ws";
import type { AnyContent } from "../runtime/vm/api.js";
import type { Link, LinkOptions } from "./api.js";
import type { Address } from "./connection.js";
import { openLink } from "./link.js";
import { readAddresses } from "./node-addresses.js";

export type { Link, LinkOptions } from "./api.js";
export type { Change } from "./difference.js";

/** The watcher of the project in or above `folder`, whenever it was started. */
export interface WatcherOf {
  readonly folder: string | URL;
  readonly target?: string;
}

/** Follows a watcher. It rejects if the first attempt fails, and after that reconnects by itself. */
export function connect(content: AnyContent, url: Address | WatcherOf, options: LinkOptions = {}): Promise<Link> {
  const address = typeof url === "object" && url && "folder" in url ? () => find(url) : url;
  return openLink(content, address, options, (href) => new WebSocket(href));
}

function find({ folder, target }: WatcherOf): string {
  const path = folder instanceof URL ? fileURLToPath(folder) : folder;
  const addresses = readAddresses(path, target);
  if (addresses) return addresses.live;
  throw new Error(`no \`bake watch${target === undefined ? "" : ` --target ${target}`}\` is running for ${path}`);
}
