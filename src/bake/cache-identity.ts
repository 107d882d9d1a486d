// Names all the code that decides what a build makes and reports: gamebake's bundle, the libraries that are installed
// beside it, and Node.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { CODE_HASH } from "./version.js";

/** The dependencies that read sources. npm may update them while gamebake stays the same. */
const READERS = ["fast-xml-parser", "fast-xml-validator", "iconv-lite", "js-yaml"];
const { resolve } = createRequire(import.meta.url);

/** The XML packages do not export their package.json, so it is looked for in the folders that Node searches. */
function installedVersionOf(name: string): string {
  const file = (resolve.paths(name) ?? []).map((folder) => join(folder, name, "package.json")).find(existsSync);
  return file ? (JSON.parse(readFileSync(file, "utf8")) as { version: string }).version : "unknown";
}

/**
 * A cache stores this string and is used only if it matches, so the cache's format needs no version of its own. Node's
 * version is in it because its regular expressions and its tables of Unicode decide what a schema accepts.
 */
export const CACHE_IDENTITY = [CODE_HASH, process.version, ...READERS.map(installedVersionOf)].join(" ");
