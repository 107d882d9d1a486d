// The extension's entry: connects VS Code's events and commands to the language servers and the studio.
import {
  commands,
  type ExtensionContext,
  type LogOutputChannel,
  ProgressLocation,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import { PROJECT_FILE } from "./bake.js";
import { type BakeClient, projectOf } from "./client.js";
import { Servers } from "./servers.js";
import { Studios } from "./studios.js";

interface StudioPage {
  readonly client: BakeClient;
  readonly root: string;
  readonly id?: string;
}

let close: (() => Promise<unknown>) | undefined;

export function activate({ subscriptions }: ExtensionContext): void {
  const output = window.createOutputChannel("gamebake", { log: true });
  const servers = new Servers(output);
  const studios = new Studios();
  close = () => Promise.all([servers.close(), studios.close()]);
  const update = () => servers.update();
  const projectFiles = workspace.createFileSystemWatcher(`**/${PROJECT_FILE}`, false, true);
  subscriptions.push(
    output,
    projectFiles,
    projectFiles.onDidCreate(update),
    projectFiles.onDidDelete(update),
    workspace.onDidChangeWorkspaceFolders(update),
    workspace.onDidGrantWorkspaceTrust(update),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("gamebake") && update()),
    commands.registerCommand("gamebake.restartServer", () => servers.restart()),
    commands.registerCommand("gamebake.openInStudio", () => openInStudio(servers, studios, output)),
  );
  void update();
}

export async function deactivate(): Promise<void> {
  await close?.();
}

async function openInStudio(servers: Servers, studios: Studios, output: LogOutputChannel): Promise<void> {
  const editor = window.activeTextEditor?.document.uri.scheme === "file" ? window.activeTextEditor : undefined;
  const clients = await servers.clientsOf(editor?.document.uri);
  const page = (editor && (await assetAtCursor(editor, clients))) ?? firstPage(editor, clients);
  if (!page) {
    void window.showWarningMessage("Open a file of a project whose gamebake is installed, and try again.");
    return;
  }
  const progress = { location: ProgressLocation.Window, title: "Opening the studio" };
  const address = await window.withProgress(progress, () => studios.addressOf(page.client.bake, page.root, page.id));
  output.info(`the studio is at ${address}`);
  // `env.openExternal` takes a `Uri`, which would decode the escapes of a key in the address.
  await commands.executeCommand("vscode.open", address);
}

async function assetAtCursor(editor: TextEditor, clients: readonly BakeClient[]): Promise<StudioPage | undefined> {
  for (const client of clients) {
    const params = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    const asset = await client.sendRequest<{ root: string; id: string } | null>("gamebake/assetAt", params);
    if (asset) return { client, ...asset };
  }
  return undefined;
}

/** Returns the first page of the file's project, or else of the workspace's only project. */
function firstPage(editor: TextEditor | undefined, clients: readonly BakeClient[]): StudioPage | undefined {
  const own = editor && projectOf(editor.document.uri);
  const all = clients.flatMap((client) => client.roots.map((root) => ({ client, root })));
  const pages = all.filter(({ root }) => !own || root === own);
  return pages.length === 1 ? pages[0] : undefined;
}
