// Decides `contentUrl` in a production build. Where it cannot be a fixed URL, it is relative to the script that holds
// it, since neither the page's address nor the working folder says where the build is.
import { posix } from "node:path";
import type { Environment } from "vite";
import { readsFromDisk } from "./options.js";

/** Stands for the URL until the bundler has chosen the folder and the format of the chunk that holds it. */
export const URL_PLACEHOLDER = "__GAMEBAKE_CONTENT_URL__";

/** Returns an expression for the URL of `path`, a folder of Vite's output, as seen from the file `chunk`. */
export function urlExpressionOf(path: string, chunk: string, format: string, environment: Environment): string {
  const { base, isWorker } = environment.config;
  const fixed = JSON.stringify(base + path);
  if (readsFromDisk(environment) ? URL.canParse(base) : base !== "./") return fixed;
  const relative = JSON.stringify(`./${posix.join(posix.relative(`/${posix.dirname(chunk)}`, `/${path}`), "./")}`);
  if (format === "es") return `new URL(${relative}, import.meta.url).href`;
  if (format === "system") return `new URL(${relative}, module.meta.url).href`;
  if (readsFromDisk(environment)) return `new URL(${relative}, require("node:url").pathToFileURL(__filename)).href`;
  // A classic script in a page has no sure way to learn its own URL, so the loader goes by the page's.
  return isWorker ? `new URL(${relative}, self.location.href).href` : fixed;
}
