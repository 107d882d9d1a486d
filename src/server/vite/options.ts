// What both halves of the plugin share.
import { resolve } from "node:path";

export interface PluginOptions {
  /** The folder with bake.json, or one below it, from Vite's root. Default: that root. */
  readonly folder?: string;
  /** One of the `targets` of bake.json. Default: the whole project. */
  readonly target?: string;
  /** Makes warnings errors. */
  readonly strict?: boolean;
  /** A production build fails instead of changing bake.lock. */
  readonly frozen?: boolean;
  /** Looks at the files over and over, for drives that send no events. */
  readonly poll?: boolean;
  /** Where the build is served, below Vite's `base`. Default: `baked`. */
  readonly path?: string;
}

export const MODULE = "virtual:gamebake";
export const RESOLVED_MODULE = `\0${MODULE}`;

export function resolveModule(id: string): string | undefined {
  return id === MODULE ? RESOLVED_MODULE : undefined;
}

export function folderOf({ folder = "." }: PluginOptions, root: string): string {
  return resolve(root, folder);
}

/** With a slash at its end, and none at its start. */
export function pathOf({ path = "baked" }: PluginOptions): string {
  return `${path.replace(/^\.?\/+|\/+$/g, "")}/`;
}
