// The plugin for Vite's development server. It runs the watcher, serves the build, and shows the content's errors in
// Vite's overlay.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Logger, Plugin, ResolvedConfig, ViteDevServer } from "vite";
import type { WatchReport } from "../../bake/watch/result.js";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import { formatDiagnostic, printable } from "../../diagnostics/print.js";
import { type GameNews, LiveWatch } from "../live-watch.js";
import { ignoreCommentChanges } from "./generated-types.js";
import { folderOf, type PluginOptions, pathOf, RESOLVED_MODULE, readsFromDisk, resolveModule } from "./options.js";
import { buildRoute } from "./route.js";

const OVERLAY_MODULE = "virtual:gamebake/overlay";
/** The event by which a page asks to be sent the content's current error, if there is one. */
const ASK_EVENT = "gamebake:ask";
/** The event that tells pages that the content has no errors any more. */
const FIXED_EVENT = "gamebake:mended";
/**
 * The script that closes the overlay in a page. Vite closes its overlay only on a hot update, and reloads the page if
 * that update is the first, which would restart the game.
 */
const OVERLAY_CODE = `import.meta.hot?.on("${FIXED_EVENT}", () => {
  for (const overlay of document.querySelectorAll("vite-error-overlay"))
    if (overlay.shadowRoot?.textContent.includes("gamebake")) overlay.close();
});
// An error in the content causes others, such as a missing content.ts, so the page asks for it again to show it on top.
import.meta.hot?.on("vite:error", ({ err }) => err.plugin === "gamebake" || import.meta.hot.send("${ASK_EVENT}"));
import.meta.hot?.send("${ASK_EVENT}");`;
const MOST_SHOWN = 20;

export function development(options: PluginOptions): Plugin {
  const watchers = new WeakMap<ResolvedConfig, LiveWatch>();
  let base = "/";
  return {
    name: "gamebake",
    apply: "serve",
    ...ignoreCommentChanges(),
    // Vite would discover the import of `gamebake/live` late, and reload the page after bundling it.
    config: () => ({ optimizeDeps: { exclude: ["gamebake"] } }),
    async configureServer(server) {
      base = server.config.base;
      const watcher = await startWatching(options, server);
      watchers.set(server.config, watcher);
      server.middlewares.use(buildRoute(watcher, base + pathOf(options), server.config));
    },
    // On a restart, Vite makes the new server before it closes the old one, and may use this plugin object for both. So
    // each watcher is looked up by its server's config.
    async closeBundle() {
      const config = this.environment.getTopLevelConfig();
      const watcher = watchers.get(config);
      watchers.delete(config);
      await watcher?.close();
    },
    resolveId: (id) => (id === OVERLAY_MODULE ? `\0${id}` : resolveModule(id)),
    load(id) {
      if (id === `\0${OVERLAY_MODULE}`) return OVERLAY_CODE;
      if (id !== RESOLVED_MODULE) return undefined;
      const { published, addresses } = watchers.get(this.environment.getTopLevelConfig()) ?? {};
      if (!readsFromDisk(this.environment)) return virtualModuleSource(base + pathOf(options), addresses?.live);
      if (!published) return this.error("the content has had no good build yet; mend its errors");
      return virtualModuleSource(`${pathToFileURL(published.folder).href}/`, addresses?.live);
    },
    transformIndexHtml: () => [
      { tag: "script", attrs: { type: "module", src: `${base}@id/__x00__${OVERLAY_MODULE}` } },
    ],
  };
}

/** Returns the source of `virtual:gamebake`. `live` is the URL of the live link, if the watcher listens. */
function virtualModuleSource(contentUrl: string, live: string | undefined): string {
  return `import { connect as open } from "gamebake/live";
export const contentUrl = ${JSON.stringify(contentUrl)};
export async function connect(content, options) {
  const live = ${JSON.stringify(live)};
  if (!live) return undefined;
  const url = new URL(live);
  if (url.hostname !== "127.0.0.1" && globalThis.location) url.hostname = location.hostname;
  return open(content, url, options).catch((cause) => console.warn("There is no live link:", cause));
}`;
}

async function startWatching(options: PluginOptions, server: ViteDevServer): Promise<LiveWatch> {
  const { root, logger, server: settings } = server.config;
  const { target, strict, poll } = options;
  const host =
    settings.host === true ? "0.0.0.0" : settings.host === "localhost" ? undefined : settings.host || undefined;
  let overlayError: OverlayError | undefined;
  let hasBeenGood = false;
  const show = () =>
    overlayError && server.ws.send({ type: "error", err: { ...overlayError, stack: "", plugin: "gamebake" } });
  const onReport = (report: WatchReport) => {
    const hadError = !!overlayError;
    overlayError = overlayErrorOf(report, watching.root);
    log(report, logger);
    // With no page connected, Vite would keep the error for the next page, by which time it may have been fixed.
    if (server.ws.clients.size > 0) show();
    // A running game only needs its overlay closed. If no build has ever been good, the game has not started, and its
    // page is reloaded.
    if (hadError && !overlayError && hasBeenGood) server.ws.send({ type: "custom", event: FIXED_EVENT });
    else if (hadError && !overlayError) {
      // Vite remembers that content.ts was missing until its file watcher reports a new file.
      server.watcher.emit("add", join(watching.root, "content.ts"));
      server.ws.send({ type: "full-reload" });
    }
    hasBeenGood ||= !!watching.published;
  };
  const onNotice = (message: string) => logger.warn(`[gamebake] ${message}`);
  const watching = new LiveWatch(
    { folder: folderOf(options, root), target, strict, poll, listen: { host }, onNotice },
    { onReport, onGameNews: (news) => logNews(news, logger) },
  );
  server.ws.on(ASK_EVENT, show);
  await watching.start();
  if (watching.addresses) logger.info(`[gamebake] the studio is at ${watching.addresses.tools}`, { timestamp: true });
  return watching;
}

interface OverlayError {
  readonly message: string;
  readonly frame: string;
  readonly loc?: { readonly file: string; readonly line: number; readonly column: number };
}

function diagnosticsOf(report: WatchReport): readonly Diagnostic[] {
  return "run" in report ? report.run.diagnostics : report.failure.diagnostics;
}

function overlayErrorOf(report: WatchReport, root: string): OverlayError | undefined {
  if ("run" in report && report.run.ok) return undefined;
  const errors = diagnosticsOf(report).filter(isError);
  const [first] = errors;
  return {
    message:
      "run" in report
        ? `The content has ${count(errors.length, "error")}. The game keeps the last good version.`
        : report.failure.message,
    frame: errors
      .slice(0, MOST_SHOWN)
      .map((each) => formatDiagnostic(each))
      .join("\n\n"),
    loc: first && { file: join(root, first.file), line: first.line, column: first.column },
  };
}

function log(report: WatchReport, logger: Logger): void {
  const diagnostics = diagnosticsOf(report);
  const errors = diagnostics.filter(isError);
  for (const each of diagnostics.filter((one) => !isError(one)).slice(0, MOST_SHOWN))
    logger.warn(formatDiagnostic(each));
  for (const each of errors.slice(0, MOST_SHOWN)) logger.error(formatDiagnostic(each));
  const withTimestamp = { timestamp: true };
  if (!("run" in report)) logger.error(`[gamebake] ${report.failure.message}`, withTimestamp);
  else if (!report.run.ok)
    logger.error(`[gamebake] ${count(errors.length, "error")}; nothing was written`, withTimestamp);
  else logger.info(`[gamebake] baked ${report.run.baked} of ${count(report.run.assets, "asset")}`, withTimestamp);
}

function logNews({ game, severity, message, details = [] }: GameNews, logger: Logger): void {
  const text = [`[${game}] ${message}`, ...details].map(printable).join("\n");
  logger[severity === "error" ? "error" : severity ? "warn" : "info"](text, { timestamp: true });
}
