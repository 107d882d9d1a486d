// The language server: says what it can do, and connects each message of the protocol to the code that answers it.
import type * as lsp from "vscode-languageserver";
import { CodeActionKind, TextDocumentSyncKind } from "vscode-languageserver";
import { createConnection } from "vscode-languageserver/node";
import { VERSION } from "../bake/version.js";
import { codeActions, resolveCodeAction } from "./code-actions.js";
import { DiagnosticPublisher } from "./diagnostics.js";
import { listenToDocuments, pathOfUri } from "./documents.js";
import { assetAtPosition, definition, references, workspaceSymbols } from "./navigation.js";
import { prepareRename, rename } from "./rename.js";
import { type CheckedState, CheckScheduler } from "./scheduler.js";
import {
  COMPLETION_TRIGGERS,
  completion,
  documentSymbols,
  hover,
  inlayHints,
  type RequestAnswer,
  signatureHelp,
} from "./text-requests.js";

function capabilitiesFor(client: lsp.ClientCapabilities): lsp.ServerCapabilities {
  return {
    positionEncoding: "utf-16",
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    completionProvider: { triggerCharacters: COMPLETION_TRIGGERS },
    hoverProvider: true,
    signatureHelpProvider: { triggerCharacters: ["(", ","] },
    definitionProvider: true,
    referencesProvider: true,
    renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
    documentSymbolProvider: true,
    workspaceSymbolProvider: true,
    inlayHintProvider: true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix], resolveProvider: true },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

/** Serves an editor over two streams, and ends the process when the input ends. */
export function serveOver(
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
  folders: readonly string[],
): void {
  serve(createConnection(input, output), folders);
}

/** Serves an editor until it asks to shut down. `folders` are searched for projects besides the editor's own. */
export function serve(connection: lsp.Connection, folders: readonly string[] = []): void {
  let client: lsp.ClientCapabilities = {};
  let hintedRevision = 0;
  // A message to an editor that has gone is lost, and that is no reason to stop.
  const ignoreLoss = (sent: Promise<unknown>) => void sent.catch(() => {});
  const publisher = new DiagnosticPublisher((params) => ignoreLoss(connection.sendDiagnostics(params)));
  const scheduler: CheckScheduler = new CheckScheduler({
    onChecked({ views, documents }: CheckedState) {
      publisher.publish(views, documents, client);
      // A hint shows a value after inheritance, which another file may have changed.
      const isOutdated = hintedRevision !== projects.revision && documents.size > 0;
      hintedRevision = projects.revision;
      if (isOutdated && client.workspace?.inlayHint?.refreshSupport)
        ignoreLoss(connection.languages.inlayHint.refresh());
    },
    onNotice: (message) => connection.console.warn(message),
    onBug: (cause) => connection.console.error(`this is a bug in gamebake\n${(cause as Error).stack ?? cause}`),
  });
  const { projects } = scheduler;
  const pathsOf = (list: readonly { uri: string }[]) => list.flatMap(({ uri }) => pathOfUri(uri) ?? []);

  let firstFolders: string[] = [];
  connection.onInitialize(({ capabilities = {}, workspaceFolders, rootUri }) => {
    client = capabilities;
    firstFolders = [...pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])), ...folders];
    return { capabilities: capabilitiesFor(client), serverInfo: { name: "gamebake", version: VERSION } };
  });
  connection.onInitialized(() => {
    // The library's own event for this is there only if the editor has announced it, and not every editor does.
    connection.onNotification("workspace/didChangeWorkspaceFolders", ({ event }: lsp.DidChangeWorkspaceFoldersParams) =>
      projects.changeFolders(pathsOf(event.added), pathsOf(event.removed)),
    );
    projects.changeFolders(firstFolders);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const path of pathsOf(changes)) projects.lookAt(path);
    void scheduler.check();
  });
  connection.onShutdown(() => scheduler.close());
  listenToDocuments(connection, (documents) => scheduler.setDocuments(documents));

  const answer =
    <Params, Result>(find: RequestAnswer<Params, Result>) =>
    (params: Params, token: lsp.CancellationToken) =>
      scheduler.ask(token, (state) => find(params, state, client));
  connection.onCompletion(answer(completion));
  connection.onHover(answer(hover));
  connection.onSignatureHelp(answer(signatureHelp));
  connection.onDocumentSymbol(answer(documentSymbols));
  connection.languages.inlayHint.on(answer(inlayHints));
  connection.onDefinition(answer(definition));
  connection.onReferences(answer(references));
  connection.onWorkspaceSymbol(answer(workspaceSymbols));
  connection.onPrepareRename(answer(prepareRename));
  connection.onRenameRequest(answer(rename));
  connection.onCodeAction(answer(codeActions));
  connection.onRequest("codeAction/resolve", answer(resolveCodeAction));
  connection.onRequest("gamebake/assetAt", answer(assetAtPosition));
  connection.listen();
}
