// This file is the entry `gamebake/runtime` in Node, where a build may also be read from a folder.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { loadContent as loadFromUrlOrReader } from "./browser.js";
import type { Content } from "./content.js";
import { openBuild } from "./load.js";
import type { ContentSource, LoadOptions } from "./options.js";
import type { SyncReader } from "./read-files.js";

export * from "./browser.js";

/** Opens the build in a folder or at a URL, or the one that a reader gives. */
export async function loadContent<Types = Record<string, unknown>>(
  source: ContentSource,
  options?: LoadOptions,
): Promise<Content<Types>> {
  if ((typeof source !== "string" && !(source instanceof URL)) || /^https?:/i.test(String(source))) {
    return loadFromUrlOrReader(source, options);
  }
  const folder = /^file:/i.test(String(source)) ? fileURLToPath(source) : resolve(String(source));
  const read = (file: string) => readFileSync(resolve(folder, file));
  const reader = {
    read: async (file: string) => read(file),
    url: (file: string) => pathToFileURL(resolve(folder, file)).href,
  };
  const access = options?.lazy ? { syncReader: { read, sha256Of: options.verify ? await hasher() : undefined } } : {};
  return (await openBuild(reader, options, access)).content as Content<Types>;
}

/** Node's crypto takes milliseconds to load, so it is imported only for a game that verifies. */
async function hasher(): Promise<SyncReader["sha256Of"]> {
  const { createHash } = await import("node:crypto");
  return (bytes) => createHash("sha256").update(bytes).digest("hex");
}
