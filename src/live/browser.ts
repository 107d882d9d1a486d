// This file is the entry `gamebake/live` wherever there is a global `WebSocket`.
import type { AnyContent } from "../runtime/vm/api.js";
import type { Link, LinkOptions } from "./api.js";
import type { LinkAddress } from "./connection.js";
import { openLink } from "./link.js";

export type { Link, LinkOptions } from "./api.js";
export type { Change } from "./comparison.js";

/** Links the content to a watcher. Rejects if the first attempt fails. After that, the link reconnects by itself. */
export function connect(content: AnyContent, url: LinkAddress, options: LinkOptions = {}): Promise<Link> {
  return openLink(content, url, options, (address) => new WebSocket(address));
}
