// This file is the entry `gamebake/live` in Node, where the watcher can also be found through the project's folder.
import { fileURLToPath } from "node:url";
import { WebSocket } from "ws";
import type { AnyContent } from "../runtime/vm/api.js";
import type { Link, LinkOptions } from "./api.js";
import type { LinkAddress } from "./connection.js";
import { openLink } from "./link.js";
import { readAddresses } from "./node-addresses.js";

export type { Link, LinkOptions } from "./api.js";
export type { Change } from "./comparison.js";

/** Names the watcher of the project in or above `folder`. Its address is looked up again at each attempt to connect. */
export interface WatcherOf {
  readonly folder: string | URL;
  readonly target?: string;
}

/** Links the content to a watcher. Rejects if the first attempt fails. After that, the link reconnects by itself. */
export function connect(content: AnyContent, url: LinkAddress | WatcherOf, options: LinkOptions = {}): Promise<Link> {
  const address = typeof url === "object" && url && "folder" in url ? () => findAddress(url) : url;
  return openLink(content, address, options, (href) => new WebSocket(href));
}

function findAddress({ folder, target }: WatcherOf): string {
  const path = folder instanceof URL ? fileURLToPath(folder) : folder;
  const addresses = readAddresses(path, target);
  if (addresses) return addresses.live;
  throw new Error(`no \`bake watch${target === undefined ? "" : ` --target ${target}`}\` is running for ${path}`);
}
