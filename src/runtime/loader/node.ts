// This file is the entry `gamebake/runtime` in Node, where a build may also be read from a folder.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { loadContent as loadFromUrlOrReader } from "./browser.js";
import type { Content } from "./content.js";
import type { ContentSource, LoadOptions } from "./options.js";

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
  const read = async (file: string) => readFileSync(resolve(folder, file));
  return loadFromUrlOrReader({ read, url: (file) => pathToFileURL(resolve(folder, file)).href }, options);
}
