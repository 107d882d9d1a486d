// The studio's end of the server: its page, and its socket's methods. The project is opened when first asked for.
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { basename } from "node:path";
import type { WatchReport } from "../../bake/watch/result.js";
import type { Watch } from "../../bake/watch/watch.js";
import { storyRewrite } from "../../edit/story.js";
import type { Peer } from "../../rpc/peer.js";
import { serve } from "../../rpc/remote.js";
import type { Provider } from "../../tree/provider.js";
import { sendFile, sendText } from "../responses.js";
import type { StoryCommand, Summary } from "./api.js";
import { linkedPath } from "./files.js";
import { problemsOf } from "./problems.js";
import { type StudioQueries, typesOf } from "./questions.js";
import { StudioWorkspace } from "./workspace.js";

/** Beside the bundle. */
const PAGE_FOLDER = new URL("./studio/", import.meta.url);
const PAGE_FILES = new Map([
  ["", ["index.html", "text/html"]],
  ["studio.js", ["studio.js", "text/javascript"]],
  ["studio.css", ["studio.css", "text/css"]],
]);
const POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export class Studio {
  private desk: Promise<StudioWorkspace> | undefined;
  private report: WatchReport | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly firstReport: Promise<void>;
  private reported = () => {};

  constructor(private readonly watch: Watch) {
    this.firstReport = new Promise((reported) => {
      this.reported = reported;
    });
  }

  /** Does ahead what the first page would wait for. A fault is the page's to show. */
  async prepare(): Promise<void> {
    await this.ask("rows", { by: "type", search: "", open: [], offset: 0, count: 0 }).catch(() => {});
  }

  follow(report: WatchReport): void {
    this.report = report;
    this.reported();
    const caughtUp = this.desk?.then((desk) => desk.catchUp()) ?? Promise.reject();
    caughtUp.catch(() => this.tell());
  }

  accept(peer: Peer): void {
    serve(this.provider(), peer, "sources");
    peer.answer({
      editStory: async (command: StoryCommand) => (await this.open()).sources.apply([storyRewrite(command)]),
      summary: () => this.summary(),
      ask: ({ name, query }: { name: keyof StudioQueries; query: unknown }) => this.ask(name, query),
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
      const headers = { "Content-Type": `${type}; charset=utf-8`, "Content-Security-Policy": POLICY };
      return sendFile(response, file, await readFile(new URL(file, PAGE_FOLDER)), headers);
    }
    const name = query.get("name") ?? "";
    const read = ({ workspace, disk }: StudioWorkspace) => {
      const linked = linkedPath(workspace.project, query.get("folder") ?? "", name);
      return linked === undefined ? undefined : disk.read(linked)?.bytes;
    };
    const bytes = path === "file" ? await this.inTurn(read) : undefined;
    return bytes ? sendFile(response, name, bytes) : sendText(response, 404, "no asset names such a file");
  }

  private open(): Promise<StudioWorkspace> {
    this.desk ??= this.firstReport
      .then(() => StudioWorkspace.open(this.watch))
      .then(
        (desk) => {
          desk.sources.subscribe(() => this.tell());
          return desk;
        },
        (cause) => {
          this.desk = undefined;
          throw cause;
        },
      );
    return this.desk;
  }

  private async inTurn<T>(work: (desk: StudioWorkspace) => T): Promise<T> {
    const desk = await this.open();
    return desk.workspace.inTurn(() => work(desk));
  }

  private ask(name: keyof StudioQueries, query: unknown): Promise<unknown> {
    return this.inTurn(({ questions }) => {
      if (!Object.hasOwn(questions, name)) throw new TypeError("there is no such question");
      return questions[name](query as never);
    });
  }

  private async summary(): Promise<Summary> {
    await this.firstReport;
    const report = this.report as WatchReport;
    const name = basename(this.watch.root);
    const failure = "failure" in report ? report.failure : undefined;
    // The workspace has the others already, and sooner.
    const more =
      failure?.diagnostics ??
      ("run" in report ? report.run.diagnostics.filter(({ code }) => code.endsWith("-lock")) : []);
    const read = ({ workspace: { project, canUndo, canRedo } }: StudioWorkspace): Summary => ({
      ...{ name, canUndo, canRedo, failure: failure?.message },
      types: typesOf(project),
      hasScripts: !!project.setup.scripts,
      ...problemsOf(project, more),
    });
    return this.inTurn(read).catch((cause: Error) => ({
      ...{
        name,
        types: [],
        hasScripts: false,
        canUndo: false,
        canRedo: false,
        failure: failure?.message ?? cause.message,
      },
      ...problemsOf(undefined, more),
    }));
  }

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

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}
