// This file is the entry `gamebake/runtime` wherever there is no file system.
import type { Content } from "./content.js";
import { openBuild } from "./load.js";
import type { ContentSource, LoadOptions } from "./options.js";
import { UrlReader } from "./url-reader.js";

export { ContentError } from "../format/errors.js";
export type { Content, Key } from "./content.js";
export { decodeSave, encodeSave } from "./evolution/save.js";
export type { AssetType, TypeInfo } from "./evolution/type-info.js";
export type { ContentReader, ContentSource, LoadOptions } from "./options.js";

/** Opens the build at a URL, or the one that a reader gives. */
export async function loadContent<Types = Record<string, unknown>>(
  source: ContentSource,
  options?: LoadOptions,
): Promise<Content<Types>> {
  const reader = typeof source === "string" || source instanceof URL ? new UrlReader(source) : source;
  const access = options?.lazy ? { usableTypes: new Set<string>() } : {};
  return (await openBuild(reader, options, access)).content as Content<Types>;
}
