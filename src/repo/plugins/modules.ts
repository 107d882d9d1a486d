// Imports a plugin's module, and imports it again when its code or a file that it read has changed. Node caches a
// module for the life of the process, so each import needs a new URL.
import { createRequire, register } from "node:module";
import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Recorder } from "../../files/recorder.js";
import { type PluginCode, realPath } from "./code.js";

/** The command's launcher defines this function, since code run from cached bytecode cannot use `import()`. */
declare const importModule: ((url: string) => Promise<unknown>) | undefined;

export interface PluginModule {
  readonly main: unknown;
  /** The hash of each path that the module has read so far. */
  readonly reads: Map<string, string | null>;
}

/** Matches the query that makes the URL of each import unique. */
export const GENERATION = /\?bake=\d+/g;

/** A resolve hook that adds a module's query to the URLs of its imports, so that they are loaded again too. */
const HOOK = `export async function resolve(name, context, next) {
  const found = await next(name, context);
  const generation = context.parentURL?.match(${GENERATION})?.[0];
  return generation && found.url.startsWith("file:") ? { ...found, url: found.url + generation } : found;
}`;

const { cache } = createRequire(import.meta.url);
const instances = new Map<string, PluginModule & { readonly version: string }>();
/** For each plugin, the CommonJS files that it may have put in Node's cache. */
const required = new Map<string, string[]>();
let generations = 0;
let isHooked = false;

export async function importPlugin(
  root: string,
  file: string,
  parts: PluginCode,
  recorder: Recorder,
): Promise<PluginModule> {
  const path = resolve(root, file);
  const kept = instances.get(path);
  const isCurrent = kept?.version === parts.version && [...kept.reads].every(([f, was]) => recorder.digest(f) === was);
  if (isCurrent) return kept;
  instances.delete(path);
  if (required.has(path)) evictModules(required.get(path) as string[]);

  const before = new Set(Object.keys(cache));
  try {
    const module = await importQuietly(`${pathToFileURL(path)}?bake=${++generations}`);
    const instance = { main: (module as { default?: unknown }).default, reads: new Map(), version: parts.version };
    instances.set(path, instance);
    return instance;
  } finally {
    const own = parts.files.flatMap((each) => realPath(resolve(root, each)) ?? []);
    required.set(path, [...own, ...Object.keys(cache).filter((each) => !before.has(each))]);
  }
}

/**
 * Imports a module. When a CommonJS import throws, Node also rejects a promise that nobody can catch, so unhandled
 * rejections are ignored for one turn of the event loop.
 */
async function importQuietly(url: string): Promise<unknown> {
  const ignore = () => {};
  try {
    return await (typeof importModule === "function" ? importModule(url) : import(/* @vite-ignore */ url));
  } catch (cause) {
    process.on("unhandledRejection", ignore);
    await nextTurn();
    process.off("unhandledRejection", ignore);
    throw cause;
  }
}

/**
 * Removes modules from the CommonJS cache, and registers the resolve hook. The hook costs a thread, so it is not
 * registered until a plugin is imported for the second time.
 */
function evictModules(paths: readonly string[]): void {
  const stale = new Set(paths);
  for (const path of stale) {
    for (const child of cache[path]?.children ?? []) stale.add(child.filename);
    // An addon cannot be loaded twice.
    if (!path.endsWith(".node")) delete cache[path];
  }
  if (!isHooked) register(`data:text/javascript,${encodeURIComponent(HOOK)}`);
  isHooked = true;
}
