// The studio's end of the server: it serves the page's files, and answers the page's socket. The studio's workspace is
// opened on first use, so a watcher with no studio page pays nothing for it.
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { basename } from "node:path";
import type { WatchReport } from "../../bake/watch/result.js";
import type { ProjectWatcher } from "../../bake/watch/watcher.js";
import { questEdit } from "../../edit/quest-commands.js";
import { poPathsOf } from "../../repo/options/languages.js";
import type { Peer } from "../../rpc/peer.js";
import { serve } from "../../rpc/remote.js";
import type { Provider } from "../../tree/provider.js";
import { sendBytes, sendFile, sendText } from "../responses.js";
import type { ExportRequest, ImportRequest, QuestCommand, Summary, TranslateCommand } from "./api.js";
import { diagnosticsSummaryOf } from "./diagnostics.js";
import { findLinkedFile } from "./files.js";
import { MODULES_PATH, ProjectModules } from "./modules.js";
import { typeOverviewsOf } from "./queries.js";
import { StudioWorkspace } from "./workspace.js";

/** The folder of the built page, which lies beside the bundle in dist/. */
const PAGE_FOLDER = new URL("./studio/", import.meta.url);
const PAGE_FILES = new Map([
  ["", ["index.html", "text/html"]],
  ["studio.js", ["studio.js", "text/javascript"]],
  ["studio.css", ["studio.css", "text/css"]],
]);
const LOCK_CODES: readonly string[] = ["bad-lock", "frozen-lock"];
const CONTENT_SECURITY_POLICY =
  "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export class Studio {
  private opening: Promise<StudioWorkspace> | undefined;
  private report: WatchReport | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly firstReport: Promise<void>;
  private readonly modules: ProjectModules;
  private resolveFirstReport = () => {};

  constructor(private readonly watch: ProjectWatcher) {
    this.firstReport = new Promise((resolveFirstReport) => {
      this.resolveFirstReport = resolveFirstReport;
    });
    this.modules = new ProjectModules(watch.root);
  }

  /**
   * Opens the workspace and lists the assets, so that the first page need not wait. An error is ignored here, since the
   * page will meet it again and show it.
   */
  async prepare(): Promise<void> {
    await this.ask("rows", { by: "type", search: "", open: [], offset: 0, count: 0 }).catch(() => {});
  }

  /** Takes the result of each of the watcher's builds, and reloads the files that changed. */
  onReport(report: WatchReport): void {
    this.report = report;
    // While bake.json has an error, the modules that it last named stay.
    const { project } = this.watch;
    if (project.isPrepared) this.modules.options = project.setup.file.studio;
    this.resolveFirstReport();
    // An open workspace notifies pages when it has reloaded. If none is open, or the reload fails, they are notified
    // here.
    const caughtUp = this.opening?.then((opened) => opened.catchUp()) ?? Promise.reject();
    caughtUp.catch(() => this.notify());
  }

  accept(peer: Peer): void {
    serve(this.provider(), peer, "sources");
    const spreadsheets = () => import("./spreadsheets.js");
    peer.addMethods({
      editStory: async (command: QuestCommand) => (await this.open()).sources.apply([questEdit(command)]),
      translate: async (command: TranslateCommand) => {
        const opened = await this.open();
        return opened.sources.apply([(await opened.texts()).editOf(command)]);
      },
      exportTable: async (request: ExportRequest) => (await spreadsheets()).exportTable(await this.open(), request),
      previewImport: async (request: ImportRequest) => (await spreadsheets()).previewImport(await this.open(), request),
      applyImport: async (request: ImportRequest) => (await spreadsheets()).applyImport(await this.open(), request),
      followModules: () => this.firstReport.then(() => this.modules.sendTo(peer)),
      summary: () => this.summary(),
      ask: ({ name, query }: { name: string; query: unknown }) => this.ask(name, query),
    });
  }

  async respond(
    path: string,
    request: IncomingMessage,
    response: ServerResponse,
    query: URLSearchParams,
  ): Promise<void> {
    const [file, type] = PAGE_FILES.get(path) ?? [];
    if (!["GET", "HEAD"].includes(request.method ?? "")) return sendText(response, 405, "this can only be read");
    if (file !== undefined) {
      const headers = { "Content-Type": `${type}; charset=utf-8`, "Content-Security-Policy": CONTENT_SECURITY_POLICY };
      return sendBytes(response, file, await readFile(new URL(file, PAGE_FOLDER)), headers);
    }
    if (path.startsWith(MODULES_PATH)) return this.modules.respond(path, response);
    const name = query.get("name") ?? "";
    const find = ({ workspace, disk }: StudioWorkspace) => {
      const link = { name, folder: query.get("folder") ?? "", id: query.get("id") ?? "" };
      const linked = findLinkedFile(workspace.project, disk, link);
      return linked && disk.absolute(linked.path);
    };
    const found = path === "file" ? await this.withWorkspace(find) : undefined;
    return found ? sendFile(response, found) : sendText(response, 404, "no asset names such a file");
  }

  private open(): Promise<StudioWorkspace> {
    this.opening ??= this.firstReport
      .then(() => StudioWorkspace.open(this.watch))
      .then(
        (opened) => {
          opened.sources.subscribe(() => this.notify());
          return opened;
        },
        (cause) => {
          this.opening = undefined;
          throw cause;
        },
      );
    return this.opening;
  }

  /** Runs `work` between edits, so that it never sees one that is half made. */
  private async withWorkspace<T>(work: (opened: StudioWorkspace) => T): Promise<T> {
    const opened = await this.open();
    return opened.workspace.runExclusive(() => work(opened));
  }

  private ask(name: string, query: unknown): Promise<unknown> {
    return this.withWorkspace(async (opened) => {
      const queries: Readonly<Record<string, (query: never) => unknown>> = Object.hasOwn(opened.queries, name)
        ? opened.queries
        : { ...(await opened.texts()).queries };
      if (!Object.hasOwn(queries, name)) throw new TypeError("there is no such question");
      return queries[name]?.(query as never);
    });
  }

  private async summary(): Promise<Summary> {
    await this.firstReport;
    const report = this.report as WatchReport;
    const name = basename(this.watch.root);
    const failure = "failure" in report ? report.failure : undefined;
    // Only the watcher checks bake.lock and PO files. The workspace finds a run's other diagnostics itself, and sooner.
    const { project: watched } = this.watch;
    const poFiles = poPathsOf(watched.isPrepared ? watched.setup.file.languages : undefined);
    const watcherDiagnostics =
      failure?.diagnostics ??
      ("run" in report
        ? report.run.diagnostics.filter(({ code, file }) => LOCK_CODES.includes(code) || poFiles.includes(file))
        : []);
    const read = ({ workspace: { project, canUndo, canRedo } }: StudioWorkspace): Summary => ({
      ...{ name, canUndo, canRedo, failure: failure?.message },
      types: typeOverviewsOf(project),
      hasScripts: !!project.setup.scripts,
      languages: project.setup.file.languages?.others.length ? project.setup.file.languages : undefined,
      ...diagnosticsSummaryOf(project, watcherDiagnostics),
    });
    return this.withWorkspace(read).catch((cause: Error) => ({
      ...{
        name,
        types: [],
        hasScripts: false,
        canUndo: false,
        canRedo: false,
        failure: failure?.message ?? cause.message,
      },
      ...diagnosticsSummaryOf(undefined, watcherDiagnostics),
    }));
  }

  /** Returns a provider of the sources that a page can subscribe to before the workspace is open. */
  private provider(): Provider {
    const sources = async () => (await this.open()).sources;
    return {
      index: async () => (await sources()).index(),
      read: async (ids) => (await sources()).read(ids),
      apply: async (commands) => (await sources()).apply(commands),
      undo: async () => (await sources()).undo(),
      redo: async () => (await sources()).redo(),
      subscribe: (listener) => {
        this.listeners.add(listener);
        return () => this.listeners.delete(listener);
      },
    };
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}
