// `urlReader` reads a build's files over HTTP.

import { MANIFEST_FILE } from "../format/manifest.js";
import type { ContentReader } from "./options.js";

/** A relative `folder` is resolved against the page. The query of `folder` is added to the URL of every file. */
export function urlReader(folder: string | URL): ContentReader {
  const base = new URL(folder, globalThis.document?.baseURI ?? globalThis.location?.href);
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  const urlOf = (file: string) => new URL(file + base.search, base).href;
  return {
    url: urlOf,
    async read(file) {
      const url = urlOf(file);
      // Every other file is named by its content, so only the manifest can be stale in a cache.
      const response = await fetch(url, file === MANIFEST_FILE ? { cache: "no-cache" } : {});
      if (!response.ok) throw new Error(`HTTP ${response.status} from ${url}`);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}
