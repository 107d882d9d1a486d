// The connection to one `bake lsp`. A workspace may have several, so each hears only of its own projects' files.
import { basename, dirname } from "node:path";
import { type LogOutputChannel, Uri } from "vscode";
import { type InitializeParams, LanguageClient, type Middleware } from "vscode-languageclient/node";
import { type BakeCommand, folderWith, PROJECT_FILE } from "./bake.js";

export class BakeClient extends LanguageClient {
  /** `roots` are the folders of the projects that this `bake` serves, and `allRoots` those of the whole workspace. */
  constructor(
    readonly bake: BakeCommand,
    readonly roots: readonly string[],
    allRoots: readonly string[],
    outputChannel: LogOutputChannel,
  ) {
    const { command, args, env } = bake;
    const first = roots[0] as string;
    super(
      "gamebake",
      "gamebake",
      { command, args: [...args, "lsp"], options: { env } },
      {
        // Only bake.json says which files are sources, so neither a language nor an extension can choose them.
        documentSelector: [{ scheme: "file" }],
        workspaceFolder: { uri: Uri.file(first), name: basename(first), index: 0 },
        middleware: onlyOwnFiles(roots, allRoots),
        outputChannel,
      },
    );
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.workspaceFolders = this.roots.map((root) => ({ uri: Uri.file(root).toString(), name: basename(root) }));
  }
}

export function projectOf(uri: Uri): string | undefined {
  return folderWith(PROJECT_FILE, dirname(uri.fsPath));
}

/**
 * A server that is told of a file loads that file's project, with its plugins. So it never hears of another server's
 * files, nor of a project outside the workspace, which the user has not trusted. A file in no project may be shared.
 */
function onlyOwnFiles(roots: readonly string[], allRoots: readonly string[]): Middleware {
  const isOwn = (params: unknown) => {
    const uri = (params as { textDocument?: { uri: string } } | undefined)?.textDocument?.uri;
    const root = uri && projectOf(Uri.parse(uri));
    return !root || roots.includes(root);
  };
  return {
    sendNotification: async (type, next, params) => (isOwn(params) ? next(type, params) : undefined),
    // Every request about a document may be answered with null.
    sendRequest: async (type, params, token, next) => (isOwn(params) ? next(type, params, token) : (null as never)),
    handleDiagnostics(uri, diagnostics, next) {
      // A server also finds the projects below its own, which may have another `bake`.
      const root = projectOf(uri);
      next(uri, root && allRoots.includes(root) && !roots.includes(root) ? [] : diagnostics);
    },
  };
}
