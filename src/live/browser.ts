// `gamebake/live`, where there is a `WebSocket`.
import type { AnyContent } from "../runtime/vm/api.js";
import type { Link, LinkOptions } from "./api.js";
import type { Address } from "./connection.js";
import { openLink } from "./link.js";

export type { Link, LinkOptions } from "./api.js";
export type { Change } from "./difference.js";

/** Follows the watcher at that address. It rejects if the first attempt fails, and after that reconnects by itself. */
export function connect(content: AnyContent, url: Address, options: LinkOptions = {}): Promise<Link> {
  return openLink(content, url, options, (address) => new WebSocket(address));
}
