// The Vite plugin's options, and the names and paths that its development and production halves share.
import { resolve } from "node:path";
import type { Environment } from "vite";

export interface PluginOptions {
  /** The folder that has bake.json, or a folder below it, relative to Vite's root. The default is that root. */
  readonly folder?: string;
  /** One of the `targets` of bake.json. The default is the whole project. */
  readonly target?: string;
  /** Treats warnings as errors. */
  readonly strict?: boolean;
  /** Makes a production build fail instead of changing bake.lock. */
  readonly frozen?: boolean;
  /** Polls the files for changes, for drives that send no events. */
  readonly poll?: boolean;
  /** The path at which the build is served, below Vite's `base`. The default is `baked`. */
  readonly path?: string;
}

export const MODULE = "virtual:gamebake";
/** By Vite's convention, a leading NUL tells other plugins that the module is not a file. */
export const RESOLVED_MODULE = `\0${MODULE}`;

export function resolveModule(id: string): string | undefined {
  return id === MODULE ? RESOLVED_MODULE : undefined;
}

/** Tells whether the code is for a server that has a disk, and so reads the build from a folder. */
export function readsFromDisk({ config }: Environment): boolean {
  return config.consumer === "server" && config.ssr.target !== "webworker";
}

export function folderOf({ folder = "." }: PluginOptions, root: string): string {
  return resolve(root, folder);
}

/** Returns the `path` option with a slash at its end, and none at its start. */
export function pathOf({ path = "baked" }: PluginOptions): string {
  return `${path.replace(/^\.?\/+|\/+$/g, "")}/`;
}
