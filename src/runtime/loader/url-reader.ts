// A `UrlReader` reads a build's files over HTTP.

import { MANIFEST_FILE } from "../format/manifest.js";
import type { ContentReader } from "./options.js";

export class UrlReader implements ContentReader {
  private readonly base: URL;

  /** A relative `folder` is resolved against the page. The query of `folder` is added to the URL of every file. */
  constructor(folder: string | URL) {
    this.base = new URL(folder, globalThis.document?.baseURI ?? globalThis.location?.href);
    if (!this.base.pathname.endsWith("/")) this.base.pathname += "/";
  }

  url(file: string): string {
    return new URL(file + this.base.search, this.base).href;
  }

  read(file: string): Promise<Uint8Array> {
    // Every other file is named by its content, so only the manifest can be stale in a cache.
    return this.download(file, file === MANIFEST_FILE ? { cache: "no-cache" } : {});
  }

  /** Reads a file from the host, and replaces the answer that the browser has cached for it. */
  readPastCache(file: string): Promise<Uint8Array> {
    return this.download(file, { cache: "reload" });
  }

  private async download(file: string, request: RequestInit): Promise<Uint8Array> {
    const url = this.url(file);
    const response = await fetch(url, request);
    if (!response.ok) throw new Error(`HTTP ${response.status} from ${url}`);
    return new Uint8Array(await response.arrayBuffer());
  }
}
