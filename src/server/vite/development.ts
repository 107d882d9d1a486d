// Vite's server: runs the watcher, serves the build, and shows the content's errors in the overlay.
import { join } from "node:path";
import type { Logger, Plugin, ResolvedConfig, ViteDevServer } from "vite";
import type { WatchReport } from "../../bake/watch/result.js";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import { formatDiagnostic, printable } from "../../diagnostics/print.js";
import { type GameNews, LiveWatch } from "../live-watch.js";
import { serveBuildFile } from "../published.js";
import { folderOf, type PluginOptions, pathOf, RESOLVED_MODULE, resolveModule } from "./options.js";

const OVERLAY_MODULE = "virtual:gamebake/overlay";
const ASK = "gamebake:ask";
const MENDED = "gamebake:mended";
/** Vite takes its overlay down only with an update, and reloads the page if that is the first. */
const OVERLAY_CODE = `import.meta.hot?.on("${MENDED}", () => {
  for (const overlay of document.querySelectorAll("vite-error-overlay"))
    if (overlay.shadowRoot?.textContent.includes("gamebake")) overlay.close();
});
// The content's error is the cause of others, such as that content.ts is missing.
import.meta.hot?.on("vite:error", ({ err }) => err.plugin === "gamebake" || import.meta.hot.send("${ASK}"));
import.meta.hot?.send("${ASK}");`;
const MOST_SHOWN = 20;

export function development(options: PluginOptions): Plugin {
  const watchers = new WeakMap<ResolvedConfig, LiveWatch>();
  let base = "/";
  return {
    name: "gamebake",
    apply: "serve",
    // Vite would find the link late, and reload the page for it.
    config: () => ({ optimizeDeps: { exclude: ["gamebake"] } }),
    async configureServer(server) {
      base = server.config.base;
      const own = await startWatching(options, server);
      const prefix = base + pathOf(options);
      watchers.set(server.config, own);
      server.middlewares.use((request, response, next) => {
        const [path = ""] = (request.url ?? "").split("?");
        if (!path.startsWith(prefix)) return next();
        serveBuildFile(own.published, path.slice(prefix.length), request, response).catch(next);
      });
    },
    // A restart makes the new server before it closes the old, and may keep this plugin for both.
    async closeBundle() {
      const config = this.environment.getTopLevelConfig();
      const ending = watchers.get(config);
      watchers.delete(config);
      await ending?.close();
    },
    resolveId: (id) => (id === OVERLAY_MODULE ? `\0${id}` : resolveModule(id)),
    load(id) {
      if (id === `\0${OVERLAY_MODULE}`) return OVERLAY_CODE;
      if (id !== RESOLVED_MODULE) return undefined;
      return moduleOf(base + pathOf(options), watchers.get(this.environment.getTopLevelConfig())?.addresses?.live);
    },
    transformIndexHtml: () => [
      { tag: "script", attrs: { type: "module", src: `${base}@id/__x00__${OVERLAY_MODULE}` } },
    ],
  };
}

function moduleOf(contentUrl: string, live: string | undefined): string {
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
  let fault: Fault | undefined;
  let hasBeenGood = false;
  const show = () => fault && server.ws.send({ type: "error", err: { ...fault, stack: "", plugin: "gamebake" } });
  const onReport = (report: WatchReport) => {
    const hadFault = !!fault;
    fault = faultOf(report, watching.root);
    log(report, logger);
    // With no client, Vite would keep the error for the next, by when it may be mended.
    if (server.ws.clients.size > 0) show();
    // A page that has never had content has not started.
    if (hadFault && !fault && hasBeenGood) server.ws.send({ type: "custom", event: MENDED });
    else if (hadFault && !fault) {
      // Vite remembers that content.ts was missing, until it hears of a new file.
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
  server.ws.on(ASK, show);
  await watching.start();
  if (watching.addresses) logger.info(`[gamebake] the studio is at ${watching.addresses.tools}`, { timestamp: true });
  return watching;
}

interface Fault {
  readonly message: string;
  readonly frame: string;
  readonly loc?: { readonly file: string; readonly line: number; readonly column: number };
}

function diagnosticsOf(report: WatchReport): readonly Diagnostic[] {
  return "run" in report ? report.run.diagnostics : report.failure.diagnostics;
}

function faultOf(report: WatchReport, root: string): Fault | undefined {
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
  const timed = { timestamp: true };
  if (!("run" in report)) logger.error(`[gamebake] ${report.failure.message}`, timed);
  else if (!report.run.ok) logger.error(`[gamebake] ${count(errors.length, "error")}; nothing was written`, timed);
  else logger.info(`[gamebake] baked ${report.run.baked} of ${count(report.run.assets, "asset")}`, timed);
}

function logNews({ game, severity, message, details = [] }: GameNews, logger: Logger): void {
  const text = [`[${game}] ${message}`, ...details].map(printable).join("\n");
  logger[severity === "error" ? "error" : severity ? "warn" : "info"](text, { timestamp: true });
}
