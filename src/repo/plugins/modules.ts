// Imports a plugin's module, and imports it again when its code or a file that it read has changed. The first version
// runs in this thread, which is quickest. Node keeps a module for the life of its thread, so each later version gets a
// thread of its own, which the next one ends.
import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Disk } from "../../files/disk.js";
import { importAtRunTime } from "../../files/import-module.js";
import { followLinks } from "../../files/links.js";
import { Recorder } from "../../files/recorder.js";
import { type PluginCode, versionOf } from "./code.js";

export interface PluginModule {
  readonly main: unknown;
  /** The hash of each path that the module has read so far. */
  readonly reads: Map<string, string | null>;
}

/** Matches the query that keeps two plugins from being one module when links lead to the same file. */
export const GENERATION = /\?bake=\d+/g;

/** The last version of each plugin that has been imported. It is undefined if that version failed to load. */
const instances = new Map<string, (PluginModule & { readonly version: string }) | undefined>();
/** The hash that each file had when this thread imported it, by its real path. */
const importedHere = new Map<string, string | null>();
let generations = 0;

export async function importPlugin(
  root: string,
  file: string,
  parts: PluginCode,
  recorder: Recorder,
  mayUseThread: boolean,
): Promise<PluginModule> {
  const path = resolve(root, file);
  // A plugin may keep what it has read, so two projects in one process must not share an instance of it.
  const id = `${root}\0${path}`;
  const kept = instances.get(id);
  // Node reads the files from the disk, while the recorder may show an edit that is not saved yet.
  const saved = recorder.files.root === undefined ? new Recorder(new Disk(root)) : recorder;
  const version = saved === recorder ? parts.version : versionOf(parts.files, saved);
  const isCurrent = kept?.version === version && [...kept.reads].every(([f, was]) => recorder.digest(f) === was);
  if (isCurrent) return kept;
  const url = pathToFileURL(path).href;
  const digests = parts.files.map((each) => [followLinks(resolve(root, each)), saved.digest(each)] as const);
  // A plugin that is new may import a file of which this thread has an old version from another plugin.
  const isFresh = digests.every(([each, digest]) => !importedHere.has(each) || importedHere.get(each) === digest);
  const runsHere = !mayUseThread || (!instances.has(id) && isFresh);
  if (runsHere) for (const [each, digest] of digests) importedHere.set(each, digest);
  instances.set(id, undefined);
  const main = runsHere
    ? ((await importQuietly(`${url}?bake=${++generations}`)) as { default?: unknown }).default
    : (await import("./thread/plugin-thread.js")).importInThread(url, id);
  const instance = { main, reads: new Map(), version };
  instances.set(id, instance);
  return instance;
}

/**
 * Imports a module. When a CommonJS import throws, Node also rejects a promise that nobody can catch, so unhandled
 * rejections are ignored for one turn of the event loop.
 */
async function importQuietly(url: string): Promise<unknown> {
  const ignore = () => {};
  try {
    return await importAtRunTime(url);
  } catch (cause) {
    process.on("unhandledRejection", ignore);
    await nextTurn();
    process.off("unhandledRejection", ignore);
    throw cause;
  }
}
