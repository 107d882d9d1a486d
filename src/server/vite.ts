// The entry of `gamebake/vite`. The plugin runs the watcher and the live link in development, and adds the baked files
// to a production build.
import type { Plugin } from "vite";
import { development } from "./vite/development.js";
import type { PluginOptions } from "./vite/options.js";
import { production } from "./vite/production.js";

export type { PluginOptions };

export function gamebake(options: PluginOptions = {}): Plugin[] {
  return [development(options), production(options)];
}

export default gamebake;
