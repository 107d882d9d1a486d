// Keeps one language server for each installed `bake` that the workspace's projects use.
import { dirname } from "node:path";
import { type LogOutputChannel, type Uri, window, workspace } from "vscode";
import { commandFor, findScript, PROJECT_FILE } from "./bake.js";
import { BakeClient, projectOf } from "./client.js";

export class Servers {
  private clients: BakeClient[] = [];
  /** What the servers were last started for. Saving bake.json can look like making it, and must not restart them. */
  private startedFor: string | undefined;
  private last: Promise<void> = Promise.resolve();

  constructor(private readonly output: LogOutputChannel) {}

  /** Starts the servers anew if the projects or their scripts have changed. */
  update(): Promise<void> {
    return this.inTurn(() => this.start());
  }

  restart(): Promise<void> {
    return this.inTurn(() => {
      this.startedFor = undefined;
      return this.start();
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.stop());
  }

  /** Returns the servers that may know a file: its project's, or all of them for a file in no project. */
  async clientsOf(uri: Uri | undefined): Promise<BakeClient[]> {
    await this.last;
    const root = uri && projectOf(uri);
    return this.clients.filter(({ roots }) => !root || roots.includes(root));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.last = this.last.then(work).catch((cause) => this.warn(cause));
    return this.last;
  }

  private async start(): Promise<void> {
    // A project's `bake` and its plugins are the workspace's own code.
    if (!workspace.isTrusted) return;
    const files = await workspace.findFiles(`**/${PROJECT_FILE}`, "{**/node_modules/**,**/.*/**}");
    const projects = files
      .filter(({ scheme }) => scheme === "file")
      .sort((a, b) => (a.fsPath < b.fsPath ? -1 : 1))
      .map(describeProject);
    const description = JSON.stringify(projects);
    if (description === this.startedFor) return;
    this.startedFor = description;
    await this.stop();
    // One message is enough to act on, and the log has the others.
    const [first, ...others] = projects.flatMap(({ fault }) => fault ?? []);
    if (first) this.warn(first);
    for (const fault of others) this.output.warn(fault.message);

    const allRoots = projects.map(({ root }) => root);
    const starts = [...new Set(projects.flatMap(({ script }) => script ?? []))].map(async (script) => {
      const roots = projects.filter((project) => project.script === script).map(({ root }) => root);
      const client = new BakeClient(await commandFor(script), roots, allRoots, this.output);
      await client.start();
      this.clients.push(client);
      this.output.info(`${script} serves ${roots.join(", ")}`);
    });
    await Promise.all(starts.map((started) => started.catch((cause) => this.warn(cause))));
  }

  private async stop(): Promise<void> {
    // A server that does not stop in time is killed by its client, which then rejects.
    await Promise.allSettled(this.clients.map((client) => client.dispose()));
    this.clients = [];
  }

  private warn({ message }: Error): void {
    this.output.warn(message);
    void window.showWarningMessage(message, "Try Again").then((choice) => choice && this.restart());
  }
}

function describeProject(file: Uri): { root: string; script?: string; fault?: Error } {
  const root = dirname(file.fsPath);
  try {
    return { root, script: findScript(root, workspace.getConfiguration("gamebake", file).get<string>("bakePath")) };
  } catch (cause) {
    return { root, fault: cause as Error };
  }
}
