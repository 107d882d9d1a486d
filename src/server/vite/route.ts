// The route at which Vite's development server serves the build.
import { isHostAllowed } from "host-validation-middleware";
import type { Connect, ResolvedConfig } from "vite";
import type { LiveWatch } from "../live-watch.js";
import { serveBuildFile } from "../published-build.js";
import { sendText } from "../responses.js";

export function buildRoute(watcher: LiveWatch, prefix: string, config: ResolvedConfig): Connect.NextHandleFunction {
  return (request, response, next) => {
    const [path = ""] = (request.url ?? "").split("?");
    if (!path.startsWith(prefix)) return next();
    if (!acceptsHost(config, request.headers.host))
      return sendText(response, 403, "this host is not in Vite's server.allowedHosts");
    serveBuildFile(watcher.published, path.slice(prefix.length), request, response).catch(next);
  };
}

/**
 * Makes Vite's own check of the Host header, which keeps other sites from reading the server through a DNS name of
 * theirs. Vite 6 makes it only after the routes of plugins, and lists the names from its other options apart.
 */
function acceptsHost(
  config: ResolvedConfig & { additionalAllowedHosts?: string[] },
  host: string | undefined,
): boolean {
  const { allowedHosts = [], https } = config.server;
  if (allowedHosts === true || https) return true;
  return isHostAllowed(host, [...allowedHosts, ...(config.additionalAllowedHosts ?? [])]);
}
