// Serves the widgets and previews that bake.json names, and tells pages when one changes. No build reads these files,
// so they have a recorder of their own, which is polled while a page is open.
import type { ServerResponse } from "node:http";
import { unescape as unescapeUrl } from "node:querystring";
import { Disk } from "../../files/disk.js";
import { projectPath } from "../../files/file-system.js";
import { Recorder } from "../../files/recorder.js";
import type { StudioOptions } from "../../repo/project-file.js";
import type { Peer } from "../../rpc/peer.js";
import { sendBytes, sendText } from "../responses.js";
import type { StudioModule } from "./api.js";
import type { ModuleGraph } from "./module-graph.js";

/**
 * A file's address is this, a version, and its path. A browser never loads one address twice, and a version in the
 * folder's name gives each relative import a new address too.
 */
export const MODULES_PATH = "modules/";
const POLL_MS = 200;

interface ServedModule {
  readonly graph: ModuleGraph;
  readonly version: number;
}

export class ProjectModules {
  options: StudioOptions = {};
  private readonly recorder: Recorder;
  /** By the path that bake.json names. */
  private served = new Map<string, ServedModule>();
  private versions = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly root: string) {
    this.recorder = new Recorder(new Disk(root));
  }

  /** Sends a page the list of modules, and again after each change, until the page closes. */
  async sendTo(peer: Peer): Promise<void> {
    for (let sent = ""; !peer.isClosed; await new Promise((resume) => setTimeout(resume, POLL_MS).unref())) {
      const modules = await this.list();
      if (JSON.stringify(modules) !== sent) peer.notify("modules", modules);
      sent = JSON.stringify(modules);
    }
  }

  /** Answers from the files that were read for the list, so no request can make the server open a path. */
  respond(path: string, response: ServerResponse): void {
    const [version, ...steps] = path.slice(MODULES_PATH.length).split("/");
    const file = unescapeUrl(steps.join("/"));
    const bytes = [...this.served.values()].find((each) => String(each.version) === version)?.graph.files.get(file);
    if (bytes) sendBytes(response, file, bytes);
    else sendText(response, 404, "no widget or preview imports such a file");
  }

  /** Calls take turns, so that two pages do not give one change two versions. */
  private list(): Promise<StudioModule[]> {
    const listed = this.queue.then(() => this.update());
    this.queue = listed.catch(() => {});
    return listed;
  }

  private async update(): Promise<StudioModule[]> {
    this.recorder.refresh();
    const served = new Map<string, ServedModule>();
    const modules: StudioModule[] = [];
    for (const kind of ["widget", "preview"] as const) {
      for (const [name, written] of Object.entries(this.options[`${kind}s`] ?? {})) {
        const file = projectPath(this.root, written);
        const module = served.get(file) ?? (await this.current(file));
        served.set(file, module);
        const url = `${MODULES_PATH}${module.version}/${file.split("/").map(encodeURIComponent).join("/")}`;
        modules.push({ kind, name, file, url, error: module.graph.error });
      }
    }
    this.served = served;
    return modules;
  }

  private async current(file: string): Promise<ServedModule> {
    const known = this.served.get(file);
    if (known && !known.graph.isOutdated) return known;
    const graphs = await import("./module-graph.js");
    return { graph: await graphs.ModuleGraph.read(this.root, this.recorder, file), version: ++this.versions };
  }
}
