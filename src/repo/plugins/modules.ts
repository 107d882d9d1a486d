// Node keeps a module for good, and a plugin may keep what it has read. This imports one afresh when either is stale.
import { createRequire, register } from "node:module";
import { resolve } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Recorder } from "../../files/recorder.js";
import { type PluginParts, realPath } from "./parts.js";

/** The command's launcher gives this, since cached bytecode cannot use `import()`. */
declare const importModule: ((url: string) => Promise<unknown>) | undefined;

export interface PluginModule {
  readonly main: unknown;
  /** What it has read so far, with the hashes. */
  readonly reads: Map<string, string | null>;
}

/** Each import gets a URL of its own. */
export const GENERATION = /\?bake=\d+/g;

/** Hands the generation on to the module's imports. */
const HOOK = `export async function resolve(name, context, next) {
  const found = await next(name, context);
  const generation = context.parentURL?.match(${GENERATION})?.[0];
  return generation && found.url.startsWith("file:") ? { ...found, url: found.url + generation } : found;
}`;

const { cache } = createRequire(import.meta.url);
const instances = new Map<string, PluginModule & { readonly version: string }>();
/** By plugin, the CommonJS files that it may have put in Node's cache. */
const required = new Map<string, string[]>();
let generations = 0;
let isHooked = false;

export async function instanceOf(
  root: string,
  file: string,
  parts: PluginParts,
  recorder: Recorder,
): Promise<PluginModule> {
  const path = resolve(root, file);
  const kept = instances.get(path);
  const isCurrent = kept?.version === parts.version && [...kept.reads].every(([f, was]) => recorder.digest(f) === was);
  if (isCurrent) return kept;
  instances.delete(path);
  if (required.has(path)) forget(required.get(path) as string[]);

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

/** When a CommonJS import throws, Node also rejects a promise that nobody can catch. */
async function importQuietly(url: string): Promise<unknown> {
  const ignore = () => {};
  try {
    return await (typeof importModule === "function" ? importModule(url) : import(/* @vite-ignore */ url));
  } catch (cause) {
    process.on("unhandledRejection", ignore);
    await breathe();
    process.off("unhandledRejection", ignore);
    throw cause;
  }
}

/** The hook costs a thread, so it waits until a plugin is imported for the second time. */
function forget(paths: readonly string[]): void {
  const stale = new Set(paths);
  for (const path of stale) {
    for (const child of cache[path]?.children ?? []) stale.add(child.filename);
    // An addon cannot be loaded twice.
    if (!path.endsWith(".node")) delete cache[path];
  }
  if (!isHooked) register(`data:text/javascript,${encodeURIComponent(HOOK)}`);
  isHooked = true;
}
